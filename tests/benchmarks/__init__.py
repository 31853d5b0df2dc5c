"""Reach and speed, beside other tools in the same run: `python -m tests.benchmarks --help`."""
