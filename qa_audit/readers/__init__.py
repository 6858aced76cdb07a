"""Files and hub datasets, read into benchmark rows and ratings."""
