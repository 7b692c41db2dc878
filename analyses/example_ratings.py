"""Writes stimuli/example_ratings_simulated.csv: nine simulated raters for the 600-item design.

The raters follow a letter 4-gram, never P, so the example cannot favour the model by construction.
"""

from pathlib import Path

from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.ngrams import NgramModel
from orthonet.stats.simulation import simulate_ratings
from orthonet.tables.word_lists import read_strings
from orthonet.tables.writing import write_table

STIMULI = Path(__file__).parents[1] / "stimuli"

if __name__ == "__main__":
    items = read_strings(STIMULI / "paper_design.csv", item="nonword").items
    ratings = simulate_ratings(items, NgramModel(load_corpus()).per_letter(items))
    write_table(ratings, STIMULI / "example_ratings_simulated.csv")
