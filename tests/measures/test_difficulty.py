import numpy as np
import pandas as pd
import pingouin
import pytest
from rapidfuzz.distance import Levenshtein

import orthonet
from orthonet.lexicon.lookalikes import Beginnings, NearMisses
from orthonet.lexicon.morphology import Suffixes
from orthonet.measures.registry import Measurer


def difficulty(items, **given):
    return orthonet.score(items, "reference", measures=["difficulty"], **given)


def test_errors_in_lexical_decision_are_predicted(shared_data):
    table = pd.read_csv(shared_data / "human-data" / "elp_nonwords.csv", keep_default_na=False)
    table = table[table["Word"].str.isalpha()][::4]
    table = table.assign(errors=1 - table["NWI_Mean_Accuracy"])
    table["found"] = difficulty(table["Word"].tolist())["difficulty"].to_numpy()
    assert pingouin.partial_corr(table, "found", "errors", "Length")["r"].item() > 0.45
    assert table["found"].mean() == pytest.approx(table["errors"].mean(), abs=0.005)


def test_morphology_and_near_misses_are_hard_and_any_length_has_a_value():
    items = ["quickful", "quockful", "elephint", "olephunt", "blick", "xqzpt", "a", "x" * 64]
    found = difficulty(items)["difficulty"]
    assert (found[:6:2].to_numpy() > found[1:6:2].to_numpy()).all()
    assert found.between(0, 1, inclusive="neither").all()


def test_affixes_are_those_of_the_list():
    stems = [a + b + c for a in "bdgkm" for b in "aeiou" for c in "lnrt"]
    words = [*stems, *(stem + "zu" for stem in stems[:60]), "balf"]
    suffixes = Suffixes(words)
    assert suffixes.reliability == {"zu": 60 / 80}
    assert [suffixes.on_word(it) for it in ("mutzu", "mupzu", "mutf")] == [0.75, 0, 0]
    assert [suffixes.family(it) for it in ("mutzu", "balzu", "mupzu")] == [1, 1, 0]


def test_lookalikes_against_brute_force(corpus):
    words, vowels = corpus.words, "aeiou"
    beginnings, misses = Beginnings(words), NearMisses(words, vowels)
    random = np.random.default_rng(0)
    edited = [w[:2] + random.choice(["a", "o", "t", "", "er"]) + w[3:] for w in words[:150]]
    for item in [*edited, *words[:30], "a", "zzzz"]:
        others = [word for word in words if word != item]
        starts = [n for n in range(len(item) + 1) if any(w.startswith(item[:n]) for w in others)]
        near = [word for word in others if Levenshtein.distance(word, item) == 1]
        swaps = [
            (a, b)
            for word in near
            if len(word) == len(item)
            for a, b in zip(word[1:], item[1:], strict=True)
            if a != b
        ]
        assert beginnings.shared(item) == max(starts)
        assert misses.inside(item) == any((w[0], w[-1]) == (item[0], item[-1]) for w in near)
        assert misses.by_vowel(item) == any(a in vowels and b in vowels for a, b in swaps)


def test_another_language_has_its_own_affixes_and_a_note(corpus):
    """The same words in Cyrillic letters must give the same values."""
    cipher = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхижклмнопщрстувшчыз")
    words = [*corpus.words, *(word + "ik" for word in corpus.words[:99])]
    items = [corpus.words[200] + "ik", corpus.words[200] + "ip", "hoose"]
    plain = Measurer(orthonet.load_corpus(words))
    other = Measurer(orthonet.load_corpus([word.translate(cipher) for word in words]))
    found = other([item.translate(cipher) for item in items], ["difficulty"])["difficulty"]
    assert found == pytest.approx(plain(items, ["difficulty"])["difficulty"])
    assert found[0] > 2 * found[1]
    (note,) = other.notes(["difficulty"])
    assert "(-ик" in note and "weights are English" in note


@pytest.mark.parametrize(
    "words",
    [
        "nonwords --count 5 --range difficulty=0.05: --corpus words.txt",
        "nonwords --count 5 --spread difficulty --corpus words.txt",
        "match few.txt --per-word 1 --within difficulty=0.3 --corpus words.txt",
        "rate-compare means.csv --predictor difficulty --model model",
    ],
)
def test_every_command_takes_it_and_says_whose_weights(run, save, small_corpus, tiny_model, words):
    save(small_corpus.read_bytes(), "words.txt")
    save(tiny_model.read_bytes(), "model")
    save("house\nmarket\n", "few.txt")
    save("item,rating\nblick,5\nbnick,2\nstamb,4\ntlorf,1\nprane,6\n", "means.csv")
    result = run(*words.split())
    assert "difficulty" in result.stdout and "weights are English" in result.stderr
