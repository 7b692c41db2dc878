"""``power``: the chance that the default model of ``analyse`` finds an effect."""
