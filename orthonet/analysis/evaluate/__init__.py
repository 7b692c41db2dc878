"""How many words and nonwords a model reproduces exactly."""
