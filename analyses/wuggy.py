"""Wuggy's pseudowords beside ours, by the same code: python analyses/wuggy.py WUGGY ELP

WUGGY has the columns word and pseudoword, ten rows a word. ELP is the English Lexicon Project's
word table, which is the lexicon for both. Real words are judged by Debian's wamerican-huge, which
the screen does not use. Ours are the mean, the least and the most over five seeds.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from result_files import publish

from orthonet.lexicon.corpora import load_corpus
from orthonet.measures.registry import Measurer
from orthonet.stimuli.match.balance import ld1nn
from orthonet.stimuli.match.run import match_words
from orthonet.stimuli.screens.obscenities import obscenity_pattern

MEASURES = ("old20", "n", "ngram", "bigram")
DICTIONARY = Path("/usr/share/dict/american-english-huge")


def judge(pairs: pd.DataFrame, measurer: Measurer, real: set[str]) -> dict[str, float]:
    words, made = list(pairs["word"]), list(pairs["pseudoword"])
    theirs, ours = measurer(words, MEASURES), measurer(made, MEASURES)
    gaps = {name: ours[name] - theirs[name] for name in MEASURES}
    edits = np.array(list(map(Levenshtein.distance, words, made)))
    distances = cdist(made, measurer.lexicon.words, scorer=Levenshtein.distance, dtype=np.uint8)
    own = np.isin(words, measurer.lexicon.words)
    rivals = (distances <= edits[:, None]).sum(axis=1) - own
    obscene = obscenity_pattern(["en"], measurer.corpus)[0]
    first = pairs.drop_duplicates("word")
    shown = list(first["word"]), list(first["pseudoword"])
    return {
        "pseudowords": len(made),
        "real_words_percent": 100 * np.mean([string in real for string in made]),
        "obscenity_inside_percent": 100 * np.mean([bool(obscene.search(s)) for s in made]),
        "old20_absolute_difference": np.abs(gaps["old20"]).mean(),
        "old20_difference": gaps["old20"].mean(),
        "n_absolute_difference": np.abs(gaps["n"]).mean(),
        "n_difference": gaps["n"].mean(),
        "ngram_difference": gaps["ngram"].mean(),
        "bigram_difference": gaps["bigram"].mean(),
        "edits": edits.mean(),
        "source_is_sole_nearest_percent": 100 * np.mean(rivals == 0),
        "ld1nn_z_apart": ld1nn(*shown, apart=True, seed=1).z,
        "ld1nn_z_together": ld1nn(*shown, apart=False, seed=1).z,
    }


if __name__ == "__main__":
    wuggy = pd.read_csv(sys.argv[1], keep_default_na=False)
    corpus = load_corpus()
    measurer = Measurer(corpus, sys.argv[2])
    real = set(DICTIONARY.read_text("utf-8").lower().split())
    words, lexicon = wuggy["word"].unique(), measurer.lexicon.words
    columns = {"wuggy": judge(wuggy, measurer, real)}
    for name, allow in (("match", ()), ("match_allow_all", "all")):
        made = (match_words(words, lexicon=lexicon, allow=allow, seed=seed) for seed in range(1, 6))
        runs = pd.DataFrame(judge(matches.table, measurer, real) for matches in made)
        columns |= {name: runs.mean(), f"{name}_least": runs.min(), f"{name}_most": runs.max()}
    table = pd.DataFrame(columns).round(3)
    publish("wuggy", table.reset_index(names="measure"))
