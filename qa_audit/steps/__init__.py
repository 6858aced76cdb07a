"""One function per command. The package root exports the public ones."""
