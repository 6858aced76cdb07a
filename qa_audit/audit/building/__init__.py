"""A benchmark that is being built: its settings, its texts, and what people have made of them."""
