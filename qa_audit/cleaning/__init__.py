"""Writing a mended copy of a benchmark, with its patch, its change list and what is left."""
