"""How networks learn: recipes, the one loop, optimisers and checkpoints."""
