"""Figures for a paper's column, drawn with seaborn."""
