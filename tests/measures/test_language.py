"""A table's language: stated, contradicted, or only evident from its words."""

import random

import pandas as pd
import pytest

import orthonet
from orthonet import OrthonetError
from orthonet.lexicon import dictionaries
from orthonet.lexicon.identification import other_language
from orthonet.measures import language

GERMAN = ["Fenster", "Blume", "laufen", "Wolke", "schnell", "Tasche", "Kirche", "Messer"]
ENGLISH = ["window", "flower", "running", "cloud", "quick", "pocket", "church", "knife"]


def table(words, code):
    return pd.DataFrame({"item": words, "language": code})


def neighbours(word, words):
    same_length = (other for other in words if len(other) == len(word))
    return sum(sum(a != b for a, b in zip(word, other, strict=True)) == 1 for other in same_length)


@pytest.fixture(scope="module")
def german_n():
    words = orthonet.load_corpus("wordfreq:de").words
    return [neighbours(word.lower(), words) for word in GERMAN]


def test_a_german_table_gets_german_neighbours_and_no_english_p(german_n):
    scores = orthonet.score(table(GERMAN, "de"))
    assert scores["n"].tolist() == german_n
    assert "P" not in scores
    assert any(note.level == "warning" and "train" in note for note in scores.attrs["notes"])


@pytest.mark.parametrize(
    "job",
    [
        lambda items: orthonet.score(items, measures=["P"]),
        lambda items: orthonet.score(items, "reference", measures=["n"]),
        orthonet.encode,
        orthonet.explain,
        orthonet.nearest,
        orthonet.word_map,
    ],
)
def test_the_english_model_never_reads_a_german_table(job):
    with pytest.raises(OrthonetError, match="orthonet train --corpus wordfreq:de"):
        job(table(GERMAN, "de"))


def test_a_plain_german_list_is_a_question_whose_answers_work(offered, german_n):
    german, english = offered(GERMAN, orthonet.score, measures=["n"])
    assert orthonet.score(GERMAN, measures=["n"], **german)["n"].tolist() == german_n
    common = dictionaries.shipped("common_english")
    english_n = [neighbours(word.lower(), common) for word in GERMAN]
    assert orthonet.score(GERMAN, measures=["n"], **english)["n"].tolist() == english_n


def test_words_that_a_condition_leaves_out_still_show_the_language():
    pseudowords = ["lanter", "mille", "soden", "rasten", "bolme", "tarfe"]
    rows = [
        (person, item, item in GERMAN, 500 + 7 * len(item) + person * (place % 3))
        for person in range(1, 5)
        for place, item in enumerate(GERMAN + pseudowords)
    ]
    data = pd.DataFrame(rows, columns=["participant", "item", "is_word", "rt"])
    with pytest.raises(OrthonetError, match="look German"):
        orthonet.analyse(data, response="rt", covariates="n", where="is_word=false")


def test_with_umlauts_the_answers_work_too(offered):
    words = [*GERMAN, "Mädchen"]
    for answer in offered(words, orthonet.score, measures=["n"]):
        assert len(orthonet.score(words, measures=["n"], **answer)) == len(words)
    with pytest.raises(OrthonetError, match=r"look German.*train") as caught:
        orthonet.encode(words)
    assert not caught.value.choices


def test_where_a_model_is_needed_only_english_is_offered(offered):
    assert offered(GERMAN, orthonet.encode) == [{"language": "en"}]
    assert offered(GERMAN, orthonet.similarity, second=GERMAN) == [{"language": "en"}]


def test_measures_that_are_the_same_in_any_language_need_no_question():
    assert orthonet.score(GERMAN, measures=["length"])["length"].tolist() == list(map(len, GERMAN))


@pytest.mark.slow
def test_the_language_travels_from_select_to_trials():
    words = orthonet.select_words(
        language="de", split="zipf=:3,4.5:", ranges="length=6", per_cell=3
    )
    pairs = orthonet.match_words(words.table, per_word=1).table
    assert pairs.equals(orthonet.match_words(words.table, per_word=1, corpus="wordfreq:de").table)
    primes = orthonet.make_primes(pairs, types=["identity", "unrelated"])
    trials = orthonet.make_trials(primes, rotate="type")
    for step in (words.table, pairs, primes, trials):
        assert set(step["language"]) == {"de"}
        assert "language_input" not in step


@pytest.mark.parametrize(
    ("job", "option"),
    [
        (orthonet.score, {"language": "fr"}),
        (orthonet.make_trials, {"language": "en"}),
        (orthonet.match_words, {"corpus": "cmu_wsj"}),
        (orthonet.make_primes, {"language": "en"}),
        (orthonet.screen_items, {"corpus": "cmu_wsj"}),
    ],
)
def test_an_option_may_not_contradict_the_table(job, option):
    with pytest.raises(OrthonetError, match="contradicts the table") as caught:
        job(table(GERMAN, "de"), **option)
    assert caught.value.option in option


@pytest.mark.parametrize("values", ["German", "L1", ["L1", "L2"] * 4])
def test_a_column_that_holds_no_codes_is_the_users_own(values):
    trials = orthonet.make_trials(table(ENGLISH, values))
    assert set(trials["language"]) == {"en"}
    assert set(trials["language_input"]) == set(table(ENGLISH, values)["language"])


@pytest.mark.parametrize(("words", "code", "right"), [(ENGLISH, "de", "en"), (GERMAN, "en", "de")])
def test_a_code_that_the_strings_contradict_is_a_question(offered, words, code, right):
    answers = offered(table(words, code), orthonet.score, measures=["n"])
    assert answers == [{"language": right}, {"language": code}]
    assert language.settle([code], words, right, ours=False) == right
    assert language.settle([code], words, None, ours=True) == code


def test_codes_that_vary_within_items_are_about_participants():
    codes = pd.Series(["de", "fr"]).repeat(len(ENGLISH))
    assert language.settle(codes, ENGLISH + ENGLISH, None, ours=False) is None


def test_two_languages_are_not_measured_as_one_but_can_be_shown():
    both = pd.concat([table(GERMAN, "de"), table(ENGLISH, "en")]).assign(lexicality="word")
    with pytest.raises(OrthonetError, match="several languages: de, en"):
        orthonet.score(both, measures=["n"])
    trials = orthonet.make_trials(both)
    assert trials.set_index("item")["language"].to_dict() == dict(both.to_numpy()[:, :2])


def test_a_table_from_an_own_corpus_is_not_taken_for_english():
    own = [word[::-1] for word in orthonet.load_corpus().words[200:1200]]
    pool = pd.DataFrame({"word": own[:20], "age": range(20)})
    words = orthonet.select_words(pool, corpus=own, split="age=:5,10:", per_cell=2).table
    assert set(words["language"]) == {"und"}
    with pytest.raises(OrthonetError, match="your own corpus"):
        orthonet.score(words, measures=["n"])
    scores = orthonet.score(words, measures=["n"], lexicon=own)
    assert scores["n"].tolist() == [neighbours(word, own) for word in words["word"]]


@pytest.mark.parametrize(
    ("code", "strings"),
    [
        ("de", "Bäcker Straße grün Mädchen"),
        ("de", "Fenster Funster Blume Blime laufen laupen Wolke Wulke Tasche Tesche Kirche Kurche"),
        ("fr", "maison chien voiture oiseau fromage jardin soleil manger"),
        ("nl", "fiets huis vrouw slapen kaas molen bloem straat"),
        ("es", "perro ventana ciudad comer cielo caballo"),
        ("ru", "книга окно собака город"),
    ],
)
def test_other_languages_are_noticed(code, strings):
    assert other_language(strings.split()).code == code


def test_english_words_and_nonwords_are_not():
    chance = random.Random(1)
    words = dictionaries.shipped("common_english")
    pools = [
        words,
        dictionaries.shipped("word_game"),
        orthonet.make_nonwords(count=200)["nonword"].tolist(),
        ["".join(chance.sample(word, len(word))) for word in words[500:700]],
    ]
    for pool in pools:
        assert not any(other_language(chance.sample(pool, size)) for size in (3, 10, 100))
    assert other_language(["café", "naïve", "résumé", "fiancé", "cliché"]) is None


def test_the_surnames_of_the_english_corpus_are_no_other_language():
    nonwords = orthonet.make_nonwords()
    assert other_language(nonwords["source"]) is None
    assert other_language(orthonet.load_corpus().words) is None
    for seed in range(10):
        rows = nonwords.sample(200, random_state=seed)
        assert other_language([*rows["nonword"], *rows["source"]]) is None
