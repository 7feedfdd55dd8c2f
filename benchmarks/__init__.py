"""Measures builds and live edits. Run `python -m benchmarks --help`."""
