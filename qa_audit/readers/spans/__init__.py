"""Reading files in which several annotators have marked spans."""
