"""Reading and comparing the text in users' cells."""
