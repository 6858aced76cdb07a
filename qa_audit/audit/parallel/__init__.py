"""Drawing the same items from versions of one benchmark in several languages."""
