"""Running models, here or behind an endpoint. No other package imports torch or transformers.

They are imported only when a model is loaded, so everything else works without them.
"""
