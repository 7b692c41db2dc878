"""Files as tables of text, and tables out. It knows formats, and nothing of ratings."""
