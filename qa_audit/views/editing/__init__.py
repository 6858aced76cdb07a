"""Showing an item as boxes of text to edit, and turning the edited boxes back into an item."""
