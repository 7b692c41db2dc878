"""Models and measures against several sets of human data."""
