"""Shows results in a notebook: as DataFrames, as figures and as HTML."""
