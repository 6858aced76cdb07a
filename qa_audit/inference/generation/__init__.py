"""Asking a model for text, here or through an OpenAI-compatible endpoint."""
