from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, Hamming, Levenshtein

from orthonet.lexicon.one_edit import NeighbourIndex

WORDS = st.sets(st.text("abc", min_size=1, max_size=4), max_size=30)
STRINGS = st.text("abc", max_size=4)
seeded = settings(max_examples=150, derandomize=True, deadline=None)


@seeded
@given(WORDS, STRINGS)
def test_neighbours_are_exactly_the_words_one_edit_away(words, string):
    index = NeighbourIndex(words)
    assert index.neighbours(string) == {w for w in words if Levenshtein.distance(w, string) == 1}
    with_swaps = {word for word in words if OSA.distance(word, string) == 1}
    assert index.neighbours(string, transpositions=True) == with_swaps


@seeded
@given(WORDS, WORDS, STRINGS)
def test_words_can_be_added_and_removed(first, second, string):
    index = NeighbourIndex(first)
    for word in second - first:
        index.add(word)
    for word in first - second:
        index.remove(word)
    expected = {word for word in second if OSA.distance(word, string) == 1}
    assert index.neighbours(string, transpositions=True) == expected


@seeded
@given(WORDS, st.text("abc", min_size=1, max_size=4))
def test_the_counts_of_edits_equal_brute_force(words, string):
    words -= {string}
    n = sum(len(word) == len(string) and Hamming.distance(word, string) == 1 for word in words)
    added = [string[:i] + new + string[i:] for i in range(len(string) + 1) for new in "abc"]
    dropped = [string[:i] + string[i + 1 :] for i in range(len(string))]
    substitutions, edits = NeighbourIndex(words).count_edits([string])
    assert substitutions.tolist() == [n]
    assert edits.tolist() == [n + sum(edited in words for edited in added + dropped)]
