"""Each built-in corpus's size, alphabet and hash, and two checks on English nonwords.

Writes results/corpora.csv and results/nonword_checks.csv. The checks are how often the syllable
estimate equals CMUdict's count, and how many nonwords are in Debian's wamerican-huge.
"""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
from result_files import publish

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.syllables import count_syllables, estimator
from orthonet.stimuli.nonwords.run import make_nonwords

DICTIONARY = Path("/usr/share/dict/american-english-huge")
NAMES = ("cmu_wsj", "cmu", *(f"wordfreq:{code}" for code in ("fr", "de", "es", "nl", "ru")))


def describe(name: str) -> dict[str, object]:
    corpus = load_corpus(name)
    return {
        "corpus": name,
        "words": len(corpus.words),
        "mean_length": round(np.mean([len(word) for word in corpus.words]), 2),
        "letters": "".join(corpus.alphabet.letters),
        "sha256": hashlib.sha256("".join(f"{w}\n" for w in corpus.words).encode()).hexdigest(),
    }


def checks() -> dict[str, float]:
    corpus = load_corpus()
    found = {}
    for name in ("cmu_wsj", "common_english"):
        words = dictionaries.shipped(name)
        estimates = list(map(estimator(corpus.alphabet), words))
        found[f"syllables right, {name}"] = np.mean(count_syllables(words, corpus) == estimates)
    real = set(DICTIONARY.read_text("utf-8").lower().split())
    for rounds in (1, 5):
        made = make_nonwords(iterations=rounds, per_length=1500)["nonword"]
        found[f"real words, --iterations {rounds}"] = made.isin(real).mean()
    return found


if __name__ == "__main__":
    publish("corpora", pd.DataFrame(map(describe, NAMES)))
    percent = (100 * pd.Series(checks())).round(2)
    publish("nonword_checks", percent.rename_axis("check").reset_index(name="percent"))
