"""Practice items that newcomers must pass before they are given real work."""
