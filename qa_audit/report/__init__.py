"""Views of the results record."""
