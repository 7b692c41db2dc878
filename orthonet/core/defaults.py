"""Defaults and limits that several layers share. Light enough for ``--help`` to import."""

SEED = 1
CORPUS = "cmu_wsj"
MODEL_FILE = "orthonet-model.safetensors"
MAX_LETTERS = 64
ENCODERS = ("srn", "bee", "elman", "slots-left", "slots-right")
RECIPES = ("fast", "paper")
EMBEDDINGS = "FacebookAI/roberta-base"
NONWORDS_TESTED = 5000
MEASURES = ("correct", "output", "P", "wordlikeness", "ngram", "old20", "n", "length", "bigram")
CODES = ("bridge", "slot", "open-bigram", "spatial")
