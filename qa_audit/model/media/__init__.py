"""The pictures and sounds in a benchmark's items."""
