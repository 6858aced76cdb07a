"""What kind of item a benchmark holds, and how a person should see it."""
