"""Ranking a benchmark's items by how strongly a signal speaks against them."""
