"""Tokens and their vectors, from language models and text files."""
