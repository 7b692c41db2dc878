"""The paper's comparison of a model with people's ratings."""
