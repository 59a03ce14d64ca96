"""Golly's .rule, .table and .tree files, and where they are found."""
