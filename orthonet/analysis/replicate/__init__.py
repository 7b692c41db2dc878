"""The first paper in one go, beside its published figures."""
