"""What can be said of a string, and how alike two strings are."""
