import math
from functools import cache
from random import Random

import numpy as np
import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.neighbours import load_lexicon, neighbourhood
from orthonet.lexicon.ngrams import BigramCounts, NgramModel


@cache
def edits(a, b):
    if not a or not b:
        return len(a + b)
    return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))


@pytest.mark.parametrize("size", [21, 60, 400])
def test_neighbours_equal_brute_force(size):
    random = Random(size)
    drawn = ("".join(random.choices("abet", k=random.randint(1, 7))) for _ in range(2000))
    words = list(dict.fromkeys(drawn))[:size]
    items = [*words[:15], "a", "zzz", "abetabetabetabet", "teeta", words[0]]
    old20, n = neighbourhood(items, load_lexicon(load_corpus(words, minimum=1)))
    for item, got_old20, got_n in zip(items, old20, n, strict=True):
        others = [word for word in words if word != item]
        assert got_old20 == sum(sorted(edits(item, word) for word in others)[:20]) / 20
        assert got_n == sum(len(word) == len(item) and edits(item, word) == 1 for word in others)


def test_neighbours_equal_the_english_lexicon_projects(shared_data):
    path = shared_data / "human-data" / "elp_words.csv"
    table = pd.read_csv(path, keep_default_na=False, na_values="#")
    sample = table.dropna(subset=["OLD", "Ortho_N"]).sample(400, random_state=1)
    old20, n = neighbourhood(list(sample["Word"]), load_lexicon(load_corpus(), table["Word"]))
    assert list(n) == list(sample["Ortho_N"])
    assert np.corrcoef(old20, sample["OLD"])[0, 1] > 0.998


def test_the_english_lexicon_has_homographs_and_lacks_names():
    words = set(load_lexicon(load_corpus()).words)
    assert {"the", "read", "her", "i"} <= words
    assert not {"obama", "williams", "paris", "mr", "q"} & words


def test_a_letter_with_two_accents_is_one_edit():
    words = [f"{first}ẹ́{last}" for first in "bdfgl" for last in "kmnrs"]
    lexicon = load_lexicon(load_corpus([*words, "bak"], minimum=1))
    assert list(neighbourhood(["bak"], lexicon)[1]) == [1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["cat", "dog"], "more than 20"), ([f"дом{'а' * n}" for n in range(30)], "corpus's letters")],
)
def test_a_useless_lexicon_is_refused(words, cause):
    with pytest.raises(OrthonetError, match=cause):
        load_lexicon(load_corpus(), words)


def test_ngrams_equal_the_witten_bell_formula(small_corpus):
    corpus = load_corpus(small_corpus)
    padded = [f"^^^{word}$" for word in corpus.words]

    def chance(history, letter):
        lower = chance(history[1:], letter) if history else 1 / (len(corpus.alphabet.letters) + 1)
        after = [w[i] for w in padded for i in range(3, len(w)) if w[:i].endswith(history)]
        kinds = len(set(after))
        return (after.count(letter) + kinds * lower) / (len(after) + kinds) if after else lower

    items = ["there", "blorft", "zzq", "a"]
    expected = [
        np.mean([math.log10(chance(text[i - 3 : i], text[i])) for i in range(3, len(text))])
        for text in (f"^^^{item}$" for item in items)
    ]
    assert NgramModel(corpus).per_letter(items) == pytest.approx(expected)


def test_bigram_frequency_by_hand():
    corpus = load_corpus(["ab", "abab", "ba"], minimum=1)
    # ^a twice, ab three times and b$ twice; ^b once, bb never.
    expected = [math.log10(3 * 4 * 3) / 3, math.log10(2 * 1 * 3) / 3]
    assert BigramCounts(corpus).mean_log(["AB", "bb"]) == pytest.approx(expected)
