"""What ``trials`` writes beside the page, and the stored files of version 1."""

import json
import re
import tomllib
from importlib import resources
from pathlib import Path

import pandas as pd
import pytest

from orthonet import OrthonetError, analyse, make_primes, make_trials, match_words, score
from orthonet.stimuli.trials.settings import PAGE_LANGUAGES

from .jatos_server import import_study
from .participant import NONWORDS, WORDS, pairs

STORED = Path(__file__).parents[2] / "stored" / "version-1" / "experiment"


def primed(**primes):
    rows = [
        (target, level, prime, "word" if target in WORDS else "pseudoword")
        for target in [*WORDS[:4], *NONWORDS[:4]]
        for level, prime in primes.items()
    ]
    return pd.DataFrame(rows, columns=["target", "type", "prime", "lexicality"])


def methods_of(stimuli, **options):
    make_trials(stimuli, out="study", **options)
    return Path("study/methods.txt").read_text("utf-8")


@pytest.fixture(scope="module")
def matched():
    words = pd.DataFrame({"word": WORDS, "zipf": [5.1, 4.8, 4.9, 4.0, 5.0, 4.6]})
    words = words.assign(aoa=[4.4, 5.3, 4.7, 4.1, 4.9, 3.6], zipf_level=["high", "low"] * 3)
    return match_words(words.assign(cell=words["zipf_level"]), per_word=1).table


@pytest.mark.parametrize("with_primes", [False, True])
def test_a_pseudowords_row_has_its_own_measures(save, matched, with_primes):
    if with_primes:
        stimuli = make_primes(matched, types=["identity", "unrelated"])
        make_trials(stimuli, rotate="type", by="target", simulate=2, out="study")
    else:
        make_trials(matched, simulate=2, out="study")
    for name in ("simulated.csv", "list1.csv"):
        trials = pd.read_csv(f"study/{name}").drop_duplicates("item").set_index("item")
        is_word = trials["lexicality"] == "word"
        assert trials.loc[~is_word, ["zipf", "aoa"]].isna().all(axis=None)
        by_word = matched.set_index("word")
        assert trials["zipf"][is_word].tolist() == by_word["zipf"][trials.index[is_word]].tolist()
        by_pseudoword = matched.set_index("pseudoword").loc[trials.index[~is_word]]
        assert trials["aoa_word"][~is_word].tolist() == by_pseudoword["aoa"].tolist()
        assert trials["zipf_level"][~is_word].tolist() == by_pseudoword["zipf_level"].tolist()
        scored = score(list(trials.index), measures=["old20", "n"])
        assert trials["old20"].tolist() == pytest.approx(scored["old20"].tolist())
        assert trials["n"].tolist() == scored["n"].tolist()
    factors = set(pd.read_csv("study/simulated.csv")["factors"])
    assert factors == {"type;zipf_level" if with_primes else "zipf_level"}


def test_so_does_its_row_in_a_table_of_primes(matched):
    primes = make_primes(matched.assign(output=matched["word"], n=matched["n_word"]))
    rows = primes.drop_duplicates("target").set_index("target").loc[matched["pseudoword"]]
    assert rows[["zipf", "output"]].isna().all(axis=None)
    assert rows["zipf_word"].tolist() == matched["zipf"].tolist()
    assert rows["n"].tolist() == matched["n_pseudoword"].tolist()


def test_a_score_of_the_pseudowords_stays_theirs(matched):
    scored = score(matched, measures=["phonemes"])
    trials = make_trials(scored).set_index("item").loc[scored["item"]]
    assert trials["phonemes"].tolist() == scored["phonemes"].tolist()
    assert trials["zipf"].isna().all()


def test_a_pseudohomophone_has_its_own_length_and_a_nonword_no_frequency():
    table = pd.DataFrame({"word": ["brain", "phone"], "pseudoword": ["brane", "fone"]})
    trials = make_trials(table.assign(length=[5, 4], session=[3, 4])).set_index("item")
    assert trials["length"].to_dict() == {"brain": 5, "brane": 5, "phone": 5, "fone": 4}
    assert trials["session"]["fone"] == 4
    made = pd.DataFrame({"nonword": NONWORDS[:2], "source": WORDS[:2], "zipf": [5.1, 4.8]})
    assert make_trials(made)["zipf"].isna().all()


def test_a_condition_with_the_name_of_a_measure_stays_in_both_rows():
    trials = make_trials(pairs(2, zipf=["high", "low"])).set_index("item")
    assert trials["zipf"]["blark"] == trials["zipf"]["table"] == "high"
    assert "zipf_word" not in trials


def test_the_methods_say_what_this_experiment_does(save):
    given = {"prime_ms": 33, "keys": "z,/", "blocks": 2, "timeout_ms": 2500, "dropout_minutes": 45}
    stimuli = primed(identity="elephants", unrelated="ox")
    methods = methods_of(stimuli, rotate="type", by="target", max_run=1, **given)
    for words in (
        "masked priming, with 4 words and 4 pseudowords",
        "type (identity, unrelated) were rotated over 2 lists",
        "8 trials in 2 blocks",
        "at most 1 words",
        "mask of 9 hash marks for 500 ms, the prime in lower case for 33 ms",
        "at most 2,500 ms",
        "Z for a word and / for a pseudoword or the reverse",
        "after about 45 minutes",
    ):
        assert words in methods
    methods = methods_of(NONWORDS, points=5)
    assert "rating task, with 6 pseudowords" in methods and "was English" in methods
    assert "could be an English word.”" in methods
    assert "from 1 (“not at all like a word”) to 5 (“very like a word”)" in methods
    assert not any(
        words in methods for words in ("block", "mask", "deadline", "keys were", "JATOS")
    )


def test_the_methods_name_the_levels_and_the_items_that_were_rotated(save):
    rows = [(number, "intact", word, "word") for number, word in enumerate(WORDS)]
    rows += [(number, "changed", string, "pseudoword") for number, string in enumerate(NONWORDS)]
    table = pd.DataFrame(rows, columns=["item", "form", "target", "lexicality"])
    table.loc[0, "form"] = "Intact"
    methods = methods_of(table, rotate="form", by="item")
    assert "form (changed, intact) were rotated" in methods.lower()
    assert "not rotated" not in methods

    table = primed(identity="elk", unrelated="ox")
    table = table.query("lexicality == 'word' or type == 'unrelated'")
    methods = methods_of(table, rotate="type", by="target")
    assert "The 4 pseudowords with one level were not rotated." in methods


def test_the_methods_have_a_sentence_for_each_assignment_and_none_that_does_not_apply(save):
    methods = methods_of(pairs(), fixed_keys=True, fixation_ms=0)
    assert re.findall(r"^(\w+): ", methods, re.MULTILINE) == ["number", "batch", "chance", "link"]
    assert not any(words in methods for words in ("reverse", "key mapping", "frames"))
    (version,) = re.findall(r"jsPsych ([\d.]+\d)", methods)
    assert f'"{version}"' in Path("study/experiment.html").read_text("utf-8")


def test_the_jzip_holds_the_page_and_is_another_study_only_for_another_page(save):
    for folder, seed in (("first", 1), ("same", 1), ("other", 2)):
        make_trials(pairs(), seed=seed, out=folder)
    study, page = import_study("first/experiment.jzip")
    assert page == Path("first/experiment.html").read_bytes()
    assert study["componentList"][0]["reloadable"] and study["allowPreview"]
    assert Path("first/experiment.jzip").read_bytes() == Path("same/experiment.jzip").read_bytes()
    other, _ = import_study("other/experiment.jzip")
    assert study["uuid"] != other["uuid"] and study["dirName"] != other["dirName"]


def test_blank_primes_are_refused_unless_they_are_a_condition(save):
    square = {"rotate": "type", "by": "target", "out": "study"}
    make_trials(primed(none="", unrelated="ox"), **square)
    one_lost = primed(identity="elk", unrelated="ox")
    one_lost.loc[0, "prime"] = ""
    for stimuli in (primed(identity="", unrelated=""), one_lost):
        with pytest.raises(OrthonetError, match="have no prime"):
            make_trials(stimuli, **square)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"prime_ms": 33}, "no effect in the task lexical-decision"),
        ({"keyboard_only": True, "out": None}, "no effect without a folder"),
        ({"lists": 1, "fixed_keys": True, "dropout_minutes": 5}, "same list and keys"),
        ({"completion_url": "javascript:alert(1)"}, "not a web address"),
        ({"completion_url": "app.prolific.com/complete"}, "not a web address"),
        ({"keys": "/,slash"}, "takes the keys"),
        ({"keys": "?,z"}, "need no Shift"),
        ({"task": "rating", "page_language": "de"}, "give your own"),
    ],
)
def test_an_option_that_cannot_work_is_refused_and_nothing_is_written(save, given, message):
    with pytest.raises(OrthonetError, match=message):
        make_trials(pairs(), **{"out": "study"} | given)
    assert not list(Path().glob("study/*"))


def test_the_page_may_have_another_language_than_its_stimuli(save):
    make_trials(pairs(), page_language="de", simulate=1, out="study")
    assert '<html lang="de">' in Path("study/experiment.html").read_text("utf-8")
    assert set(pd.read_csv("study/simulated.csv")["language"]) == {"en"}


def test_every_language_has_every_text_and_the_docs_list_them():
    source = resources.files("orthonet.stimuli.trials").joinpath("page", "texts.toml")
    texts = tomllib.loads(source.read_text("utf-8"))
    assert tuple(texts) == PAGE_LANGUAGES
    manual = (Path(__file__).parents[3] / "docs" / "experiment.md").read_text("utf-8")
    for name, english in texts["en"].items():
        assert f"`{name}`" in manual or name in ("decision", "rating")
        assert {own[name].count("{") for own in texts.values()} == {english.count("{")}


@pytest.mark.parametrize("name", ["p01.csv", "jatos_results.txt"])
def test_stored_files_of_version_1_give_the_same_trials(save, name):
    if name == "p01.csv":
        rows = pd.read_csv(STORED / name)
        # The analysis needs a second participant.
        save(rows.assign(participant="p02", rt=rows["rt"][::-1].to_numpy()).to_csv(index=False))
        rows, data = pd.concat([rows, pd.read_csv("data.csv")]), [STORED / name, "data.csv"]
    else:
        lines = (STORED / name).read_text("utf-8").splitlines()
        rows, data = pd.concat(pd.DataFrame(json.loads(line)) for line in lines), STORED / name
    expected = rows.query("phase == 'main' and lexicality == 'pseudoword'")
    found = analyse(data, formula="rt ~ type + (1 | participant)", where="lexicality=pseudoword")
    assert found.trials == len(expected) == 8
    means = found.cells.set_index("type")["mean"].to_dict()
    assert means == pytest.approx(expected.groupby("type")["rt"].mean().to_dict())
