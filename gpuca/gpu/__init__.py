"""Contexts, planes and passes: the only package that holds OpenGL state."""
