"""Drafting rows of the catalogue from a paper (after Uppadhyay et al.), for people to check."""
