"""Having flawed items corrected by one speaker, and verified by another."""
