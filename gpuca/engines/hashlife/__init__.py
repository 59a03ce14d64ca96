"""HashLife, which steps each square of a quadtree once, however often it comes."""
