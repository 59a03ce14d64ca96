// What the planes of a sand world mean. They spell the VGA index:
//
//            PALE  (copy)  FILLED  GREY
//   empty      0     0       0      0
//   brown      0     1       1      0     6
//   wall       0     1       1      1     7
//   yellow     1     1       1      0    14
//   white      1     1       1      1    15
#include "bits.glsl"

const int GREY = 0, FILLED = 1, FILLED_COPY = 2, PALE = 3;

uint grains_in(uint filled, uint grey, uint pale) { return filled & (pale | ~grey); }
