"""Models held against people's responses, and against the paper."""
