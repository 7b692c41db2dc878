"""From participants' files to trials. Every row is kept, with its role."""
