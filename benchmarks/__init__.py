"""Benchmarks beside other programs. Run `python -m benchmarks` from the checkout."""
