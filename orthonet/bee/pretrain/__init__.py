"""Whether a language model gains from embeddings that already spell."""
