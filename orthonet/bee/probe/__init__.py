"""How well tokens can be spelled from their vectors."""
