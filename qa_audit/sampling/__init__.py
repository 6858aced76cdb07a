"""Which rows count, how many are drawn, and which."""
