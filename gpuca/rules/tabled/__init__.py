"""Golly's rule tables and rule trees. Start with rule.py."""
