"""What every room stands on: notes and errors, settings, documents, and safe writing."""
