"""The window of `gpuca view`. Only window.py needs a display."""
