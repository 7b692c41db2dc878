from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy import stats

from orthonet.lexicon.alphabet import ENGLISH
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.morphology import Suffixes
from orthonet.lexicon.real_words import real_words
from orthonet.stimuli.match.chains import Chain
from orthonet.stimuli.nonwords.evaluation import evaluation_sets
from orthonet.stimuli.nonwords.scrambling import scramble
from orthonet.stimuli.nonwords.substitution import Substitution
from orthonet.stimuli.screens.legality import Clusters


def legal_letters(word, corpus, flank, anchored):
    text = " ".join(f"^{other}$" for other in corpus.words)
    vowels, found = corpus.alphabet.vowels, {}
    for position, new in product(range(len(word)), corpus.alphabet.letters):
        if new != word[position] and (new in vowels) == (word[position] in vowels):
            start, end = max(0, position - flank), position + flank + 1
            window = word[start:position] + new + word[position + 1 : end]
            if anchored:
                window = "^" * (start == 0) + window + "$" * (end >= len(word))
            if window in text:
                found.setdefault(position, []).append(new)
    return found


@pytest.mark.parametrize(("flank", "anchored"), list(product([1, 2, 3], [False, True])))
def test_substitution_equals_brute_force(small_corpus, flank, anchored):
    corpus = load_corpus(small_corpus)
    words = [*corpus.words[:120], "a", "blorft"]
    expected = [legal_letters(word, corpus, flank, anchored) for word in words]
    assert any(expected)
    assert Substitution(corpus, flank=flank, anchored=anchored).options(words) == expected


def test_the_papers_example_needs_a_flank_of_two():
    corpus = load_corpus(["sporty", "spartan"], minimum=1)
    assert Substitution(corpus, flank=2).options(["sporty"]) == [{2: ["a"], 5: ["a"]}]
    assert Substitution(corpus, flank=3).options(["sporty"]) == [{}]


def test_a_position_is_drawn_before_its_letter():
    corpus = load_corpus(["cat", "bat", "hat", "mat", "cap"], minimum=1)
    made = Substitution(corpus).apply(["cat"] * 1200, rounds=1, allowed=bool, random=Random(1))
    counts = [made.count(word) for word in ("cap", "bat", "hat", "mat")]
    assert stats.chisquare(counts, [600, 200, 200, 200]).pvalue > 0.01


def test_scrambling_gives_every_allowed_order_and_no_other():
    random, allowed = Random(1), lambda string: string not in ("eat", "ate")
    made = {scramble("tea", ENGLISH, allowed=allowed, random=random) for _ in range(60)}
    assert made == {"tae", "eta", "aet"}
    assert scramble("aaa", ENGLISH, allowed=allowed, random=random) is None


def test_the_evaluation_sets_are_distinct_nonwords():
    corpus = load_corpus()
    sets = evaluation_sets(corpus, count=200, seed=1)
    for items in sets.values():
        assert len(set(items)) == 200
        assert not real_words(items, corpus).any()
    anagrams = {"".join(sorted(item)) for item in sets["legal"]}
    assert sum("".join(sorted(item)) in anagrams for item in sets["illegal"]) > 190


@pytest.mark.parametrize("order", [2, 3])
def test_a_chain_draws_each_string_as_often_as_it_should(order):
    words = ["abta", "tab", "bata", "atat", "batt", "ab", "taba"]
    alphabet = load_corpus(words, minimum=1).alphabet
    weights = np.random.default_rng(1).uniform(0.5, 2, (4, 3))
    weights[1, 1] = 0

    def grams(word):
        text = "^" * (order - 1) + word + "$"
        return [text[i : i + order] for i in range(len(word) + 1)]

    seen = Counter(gram for word in words for gram in grams(word))
    histories = Counter(gram[:-1] for gram in seen.elements())
    chances = {
        row: weights[range(4), row].prod()
        * np.prod(
            [seen[g] / (histories[g[:-1]] or 1) for g in grams("".join("abt"[i] for i in row))]
        )
        for row in product(range(3), repeat=4)
    }
    possible = {row: chance for row, chance in chances.items() if chance}
    rows = Chain(words, alphabet, order, 1).sample(weights, 400_000, np.random.default_rng(2))
    drawn = Counter(map(tuple, rows.tolist()))
    assert drawn.keys() == possible.keys()
    expected = np.array(list(possible.values())) / sum(possible.values()) * 400_000
    assert stats.chisquare([drawn[row] for row in possible], expected).pvalue > 0.01


def test_clusters_must_be_known_in_their_place():
    clusters = Clusters(["string", "bank", "monster", "tv"], ENGLISH, 1)
    strings = ["strank", "bonsting", "ngank", "bastr", "strang", "tv"]
    assert [string for string in strings if not clusters(string)] == ["strank", "bonsting"]
    assert [clusters(it) for it in ("ngank", "bastr", "bonkster")] == ["ng…", "…str", "…nkst…"]


def test_suffixes_are_found_from_the_words():
    stems = ["walk", "jump", "kick", "climb", "call"]
    ending = Suffixes([stem + end for stem in stems for end in ("", "s", "ing")]).major_suffix
    assert [ending(string) for string in ("blorking", "blorks", "blork")] == ["ing", "s", ""]
