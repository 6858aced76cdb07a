"""What a model can tell about a benchmark: the methods of the commands under `qa-audit model`."""
