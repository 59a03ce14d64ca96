"""Bytes to cells and back, one module a format. No OpenGL."""
