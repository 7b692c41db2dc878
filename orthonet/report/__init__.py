"""A document as text or as a page, and the figures' style."""
