"""The window of `gpuca view`. Only window.py, events.py and gui/ import the window libraries."""
