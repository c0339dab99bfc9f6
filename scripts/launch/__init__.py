"""The parts of `scripts/run.py`. They use only the standard library."""
