"""Handing out the work on a benchmark that is being built."""
