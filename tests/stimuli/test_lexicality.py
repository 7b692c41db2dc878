import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.stimuli.trials.run import make_trials

# The last word is too rare for the dictionary, and a table may call any string a pseudoword.
RIGHT = {"garden": "word", "zgrelp": "pseudoword", "table": "pseudoword", "quoin": "word"}


def labels(stimuli, **options):
    trials = make_trials(stimuli, **options)
    if "correct_key" in trials:
        assert (trials.correct_key == trials.lexicality.map({"word": "j", "pseudoword": "f"})).all()
    return dict(zip(trials["item"], trials["lexicality"], strict=True)), "".join(
        trials.attrs["notes"]
    )


@pytest.mark.parametrize("strings", ["item", "word", "stimulus"])
@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [
        ("lexicality", "word", "pseudoword"),
        ("Lexicality", "WORD", "Non-word"),
        ("is_word", 1, 0),
        ("lexical", True, False),
        ("type", "W", "NW"),
    ],
)
def test_a_tables_own_labels_hold(save, strings, column, yes, no):
    rows = [(item, yes if kind == "word" else no) for item, kind in RIGHT.items()]
    assert labels(save([(strings, column), *rows]))[0] == RIGHT


def test_a_label_that_says_neither_is_refused():
    table = pd.DataFrame({"item": list(RIGHT), "lexicality": ["word", "filler", "nonword", "word"]})
    with pytest.raises(OrthonetError, match="'filler' for 'zgrelp'"):
        make_trials(table)
    assert set(labels(table, lexicality="word")[0].values()) == {"word"}


def test_columns_that_differ_are_a_question(offered):
    table = pd.DataFrame({"item": list(RIGHT), "a": RIGHT.values(), "b": ["word", "nonword"] * 2})
    assert labels(table, **offered(table, make_trials)[0])[0] == RIGHT


def test_without_labels_the_dictionary_decides_and_says_so():
    found, notes = labels(["garden", "zgrelp", "river", "vunxit"])
    assert [item for item in sorted(found) if found[item] == "word"] == ["garden", "river"]
    assert "check zgrelp, vunxit for rare words" in notes


def test_a_stray_word_among_nonwords_is_named():
    found, notes = labels(["garden", *(f"zg{it}elp" for it in "rlnmw")])
    assert set(found.values()) == {"pseudoword"}
    assert "though common English words: garden" in notes


@pytest.mark.parametrize("column", ["lexicality", "prime_type"])
def test_under_a_heading_that_says_nonword_labels_are_about_something_else(column):
    table = pd.DataFrame({"nonword": ["tabbe", "markeb"], column: "word"})
    assert set(labels(table)[0].values()) == {"pseudoword"}


@pytest.mark.parametrize("codes", [(0, 0, 1, 1), (1, 1, -1, -1), (1, 1, 2, 2)])
def test_codes_that_may_run_another_way_are_refused(codes):
    table = pd.DataFrame({"item": ["garden", "river", "zgrelp", "vunxit"], "status": codes})
    with pytest.raises(OrthonetError, match="column status"):
        make_trials(table, lexicality="status")
