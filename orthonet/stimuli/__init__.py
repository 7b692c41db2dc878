"""Making the items of an experiment, and its lists."""
