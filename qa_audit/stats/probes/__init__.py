"""The statistics of what was measured with models."""
