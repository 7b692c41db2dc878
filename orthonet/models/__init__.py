"""The networks as the papers draw them, and the model file."""
