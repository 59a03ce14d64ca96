"""Says what patterns are: their periods, their lifespans, and the objects that they hold."""
