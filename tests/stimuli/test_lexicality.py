import pandas as pd
import pytest

from orthonet import OrthonetError, make_nonwords, make_primes, make_trials, select_words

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
    assert labels(table, lexicality="lexicality=word,filler")[0] == RIGHT


def test_columns_that_differ_are_a_question(offered):
    table = pd.DataFrame({"item": list(RIGHT), "a": RIGHT.values(), "b": ["word", "nonword"] * 2})
    assert labels(table, **offered(table, make_trials)[0])[0] == RIGHT


@pytest.mark.parametrize("heading", ["item", "word"])
@pytest.mark.parametrize(
    "strings",
    [["garden", "wimple", "tureen", "zgrelp"], ["wimple", "tureen", "zgrelp"], ["river", "vunxit"]],
)
def test_a_mix_with_no_labels_is_a_question(offered, strings, heading):
    table = pd.DataFrame({heading: strings})
    for answer in offered(table, make_trials):
        assert set(labels(table, **answer)[0].values()) == {answer["lexicality"]}


def test_rare_words_among_many_nonwords_are_not_passed_over():
    nonwords = [f"zg{first}el{last}" for first in "rlnmw" for last in "ptkf"]
    with pytest.raises(OrthonetError, match="Nothing says which strings are words"):
        make_trials(["wimple", "tureen", *nonwords])
    notes = make_trials(["wimple", *nonwords]).attrs["notes"]
    assert any("wimple" in note and note.level == "warning" for note in notes)


def test_a_list_of_one_kind_needs_no_labels():
    assert set(labels(["garden", "wimple", "tureen"])[0].values()) == {"word"}
    assert set(labels(["zgrelp", "vunxit", "blark"])[0].values()) == {"pseudoword"}


def test_our_own_tables_say_which_are_words():
    pool = pd.DataFrame({"word": ["zgrelp", "vunxit", "blark", "garden"], "age": [1, 2, 8, 9]})
    selected = select_words(pool, split="age=:3,7:", per_cell=2).table
    assert set(labels(selected)[0].values()) == {"word"}
    assert set(labels(make_nonwords(count=8))[0].values()) == {"pseudoword"}


def test_pseudowords_added_to_a_selection_are_not_passed_over(offered):
    table = pd.DataFrame({"word": ["garden", "river"], "cell": "a", "set": [1, 2]})
    table["pseudoword"] = ["zgrelp", "vunxit"]
    assert offered(table, make_trials) == [{"lexicality": "word"}]
    assert len(labels(table[["word", "pseudoword", "cell", "set"]])[0]) == 4


@pytest.mark.parametrize(("yes", "no"), [(1, 2), (2, 1), ("rw", "nw"), ("A", "B")])
def test_codes_are_asked_about_and_then_mapped(offered, yes, no):
    codes = [yes if kind == "word" else no for kind in RIGHT.values()]
    table = pd.DataFrame({"item": list(RIGHT), "lexicality": codes})
    found = [labels(table, **answer)[0] for answer in offered(table, make_trials)]
    assert found[0] == RIGHT
    assert all(len(set(each.values())) == 2 for each in found)


def test_several_codes_can_mean_word():
    table = pd.DataFrame({"item": list(RIGHT), "type": ["high", "x", "x", "low"]})
    assert labels(table, lexicality="type=high/low,x")[0] == RIGHT


@pytest.mark.parametrize(
    "option", ["word", "pseudoword", "dictionary", "lexicality=pseudoword,word"]
)
def test_no_option_overrides_a_tables_labels(option):
    table = pd.DataFrame({"item": list(RIGHT), "lexicality": RIGHT.values()})
    with pytest.raises(OrthonetError) as caught:
        make_trials(table, lexicality=option)
    assert caught.value.option == "lexicality"


def test_a_column_about_primes_does_not_label_the_targets():
    table = pd.DataFrame({"item": ["garden", "river"], "prime_lexicality": ["word", "nonword"]})
    assert set(labels(table)[0].values()) == {"word"}


SEMANTIC = pd.DataFrame(
    [
        ("doctor", "nurse", "related", "word"),
        ("bread", "nurse", "unrelated", "word"),
        ("cat", "mouse", "related", "word"),
        ("lamp", "mouse", "unrelated", "word"),
        ("sock", "zgrelp", "none", "pseudoword"),
        ("rain", "vunxit", "none", "pseudoword"),
    ],
    columns=["cue", "target", "relation", "lexicality"],
)


@pytest.mark.parametrize("unrotated", ["none", "unrelated"])
def test_a_target_in_two_conditions_is_asked_about_and_keeps_both(offered, unrotated):
    table = SEMANTIC.replace("none", unrotated)
    (answer,) = offered(table, make_trials)
    trials = make_trials(table, **answer)
    assert set(trials["cue"]) == set(table["cue"])
    for _, shown in trials.groupby("list_number"):
        assert sorted(shown["item"]) == ["mouse", "nurse", "vunxit", "zgrelp"]
        assert sorted(shown.query("lexicality == 'word'")["relation"]) == ["related", "unrelated"]


@pytest.mark.parametrize(
    "job",
    [
        lambda table: make_primes(table.drop(columns="cue")),
        lambda table: make_trials(["blark", "plave"], fillers=table),
        lambda table: make_trials(
            table.assign(pseudoword=list("abcdef")).rename(columns={"target": "word"})
        ),
    ],
)
def test_no_other_route_drops_a_condition_as_a_repeat(job):
    with pytest.raises(OrthonetError, match=r"nurse, mouse\) have several rows"):
        job(SEMANTIC)


def test_a_stray_word_among_nonwords_is_named():
    found, notes = labels(["garden", *(f"zg{it}elp" for it in "rlnmw")])
    assert set(found.values()) == {"pseudoword"}
    assert "though common words: garden" in notes


@pytest.mark.parametrize("column", ["lexicality", "prime_type"])
def test_under_a_heading_that_says_nonword_labels_are_about_something_else(column):
    table = pd.DataFrame({"nonword": ["tabbe", "markeb"], column: "word"})
    assert set(labels(table)[0].values()) == {"pseudoword"}


@pytest.mark.parametrize("codes", [(0, 0, 1, 1), (1, 1, -1, -1), (1, 1, 2, 2)])
def test_codes_that_may_run_another_way_are_refused(codes):
    table = pd.DataFrame({"item": ["garden", "river", "zgrelp", "vunxit"], "status": codes})
    with pytest.raises(OrthonetError, match="column status"):
        make_trials(table, lexicality="status")
