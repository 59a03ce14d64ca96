"""The unbounded plane as a quadtree, in which a square that comes many times is held once."""
