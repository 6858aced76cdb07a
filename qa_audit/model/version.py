"""The release, and the version of the files that it stores."""

__version__ = "0.1.0"

FORMAT = 1
