"""Turns a numpy function of the whole grid into a circuit, by calling it on stand-ins.

Start with trace.py. arrays.py has the stand-in for an array, and fields.py what it holds.
"""
