"""Rules as frozen values, and the circuits that they compile to. No OpenGL."""
