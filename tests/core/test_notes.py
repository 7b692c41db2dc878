"""Errors, notes and questions keep their parts, and each front end words them."""

import copy
import inspect
import pickle
from pathlib import Path

import pandas as pd
import pytest

import orthonet
from orthonet.core.functions import also_warn, public
from orthonet.core.notes import Note, joined, named, say, warning
from orthonet.core.settings import Settings, option

TWO_RESPONSES = "participant,item,liking,fluency\n" + "".join(
    f"p{rater},{item},{(n + rater) % 5},{n * rater % 4}\n"
    for rater in (1, 2)
    for n, item in enumerate(["blick", "bnick", "stamb", "tlorf", "wug"])
)


def test_one_question_as_data_in_python_and_on_the_command_line(run, tiny_model):
    Path("r.csv").write_text(TWO_RESPONSES)
    with pytest.raises(orthonet.OrthonetError) as caught:
        orthonet.rate_compare("r.csv", model=tiny_model)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.cause == "In r.csv, several columns could be the rating."
    assert error.option == "rating"
    assert [it.settings for it in error.choices] == [{"rating": "liking"}, {"rating": "fluency"}]
    assert 'rating="fluency"' in str(error) and "--" not in str(error)
    assert orthonet.rate_compare("r.csv", model=tiny_model, **error.choices[0].settings).items == 5
    assert "--rating fluency" in run("rate-compare", "r.csv", "--model", tiny_model).stderr


def test_a_flag_has_its_commands_own_name(run):
    Path("w.txt").write_text("table\n")
    assert (
        "--spread with --from needs" in run("nonwords", "--from", "w.txt", "--spread", "P").stderr
    )
    assert "--nearest must be" in run("similarity", "w.txt", "--nearest", 0).stderr


def test_a_note_keeps_its_parts_and_a_users_braces():
    note = Note(say("{} is odd.", "{seed}"), say("Try {item:1}."))
    assert (note, note.cause, note.option) == (
        '{seed} is odd. Try item="1".',
        "{seed} is odd.",
        "item",
    )


def test_a_second_list_is_not_offered_the_main_files_options(run):
    Path("two.csv").write_text("alpha,beta\ncat,dog\nbird,fish\n")
    said = run("score", "-", "--lexicon", "two.csv", input="blick\n").stderr
    assert "--lexicon two.csv::2" in said and "--item" not in said


def test_urgency_is_the_level_or_a_question():
    assert warning("Odd.").urgent and Note("Odd.", "Choose", [named("seed", 2)]).urgent
    assert not Note("Warning: a user's text may begin like this.").urgent


@pytest.mark.parametrize(
    "carry",
    [
        lambda note: pickle.loads(pickle.dumps(note)),
        copy.copy,
        copy.deepcopy,
        Note,
        lambda note: Note(note, "Try again."),
        lambda note: say("Study {}: {}", "a", note),
        lambda note: joined(" ", ["First.", note]),
        lambda note: "First. " + note + " Last.",
    ],
)
def test_the_level_travels_with_a_note(carry):
    for note, level in [(warning(say("{seed} is odd.")), "warning"), (say("{seed}."), "info")]:
        carried = carry(note)
        assert (carried.level, carried.option) == (level, "seed") and note in carried


def test_a_warning_about_a_warning_says_so_once():
    assert warning(warning("Odd."), "Look.") == "Warning: Odd. Look."


class Toy(Settings):
    nested: bool = option(False, "Call another public function.")


@public(Toy)
def toy(settings) -> pd.DataFrame:
    """A job with a repeated warning."""
    table = toy() if settings.nested else pd.DataFrame({"notes": [1], "warnings": ["a user's"]})
    table.attrs["notes"] = ("Routine.", warning("Odd."), warning("Odd."))
    also_warn(["Routine too.", warning("Odder.")])
    return table


@pytest.mark.parametrize("nested", [False, True])
def test_each_warning_is_issued_once_at_the_callers_line(nested):
    with pytest.warns(orthonet.OrthonetWarning) as issued:
        table, line = toy(nested=nested), inspect.currentframe().f_lineno
    assert [str(each.message) for each in issued] == ["Odd.", "Odder."]
    assert {(each.filename, each.lineno) for each in issued} == {(__file__, line)}
    assert [note.level for note in table.attrs["notes"]] == ["info", "warning", "warning"]
    assert issued[0].message.note == "Warning: Odd."


@pytest.mark.filterwarnings("error::orthonet.OrthonetWarning")
def test_a_command_prints_a_warning_once(run):
    Path("w.txt").write_text("table\ncat\n")
    with pytest.warns(orthonet.OrthonetWarning, match="Fewer than 2 for cat") as issued:
        orthonet.match_words("w.txt", pattern="?????", per_word=2)
    said = run("match", "w.txt", "--pattern", "?????", "--per-word", 2).stderr
    assert said.count("Warning: ") == len(issued)
