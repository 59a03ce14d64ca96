"""The GLSL files, as a package so that `importlib.resources` finds them once installed."""
