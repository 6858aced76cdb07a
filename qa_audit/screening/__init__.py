"""What a machine can find wrong with a benchmark's items. Pure: parts in, findings out."""
