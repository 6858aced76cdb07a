"""The commands under `qa-audit model`."""
