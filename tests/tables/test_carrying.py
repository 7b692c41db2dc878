"""A user's table comes back whole."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest

import orthonet
from orthonet.core.errors import CannotApply
from orthonet.exclusions.ratings import read_ratings
from orthonet.tables.carrying import carry
from orthonet.tables.word_lists import strings_of

HEADER = ["id", "word", "note", "length", "z"]
ROWS = [
    ["007", "Table", "NA", "long", "-1.50e-3"],
    ["1.0", "river", "", "null", "-0,5"],
    ["TRUE", "planet", 'say "a, b"', "1e3", "-"],
]


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.mark.parametrize(
    ("command", "key", "clash"),
    [
        ("score data.csv", "item", True),
        ("score data.csv --explain", "item", False),
        ("encode data.csv", "item", False),
        ("similarity data.csv --nearest 2", "item", False),
        ("nonwords --from data.csv", "source", True),
        ("nonwords --from data.csv --count 7", "source", True),
        ("match data.csv --per-word 2", "word", True),
        ("trials data.csv --item word", "item", False),
    ],
)
def test_other_columns_follow_ours_unchanged(run, save, tiny_model, command, key, clash):
    model = ["--model", tiny_model] * command.startswith(("score", "encode", "similarity"))
    save([[row[1]] for row in [HEADER, *ROWS]])
    alone = rows_of(run(*command.split(), *model))
    save([HEADER, *ROWS[:2], ["gap", "", "x", "x", "x"], ROWS[2]])
    found = rows_of(run(*command.split(), *model))
    theirs = ["id", "note", "length_input" if clash else "length", "z"]
    ours = [name for name in alone[0] if name != "language"]
    assert list(found[0]) == [*ours, *theirs, *(alone[0].keys() & {"language"})]
    assert [{name: row[name] for name in alone[0]} for row in found] == alone
    expected = {row[1].lower(): [row[0], *row[2:]] for row in ROWS}
    assert [[row[it] for it in theirs] for row in found] == [
        expected[it[key].lower()] for it in found
    ]


def test_pairs_keep_their_columns(run, save):
    save("n,target,similarity,prime\n007,judge,high,jugde\n")
    assert rows_of(run("similarity", "data.csv", "--code", "slot")) == [
        {
            "first": "jugde",
            "second": "judge",
            "similarity": "0.6",
            "n": "007",
            "similarity_input": "high",
        }
    ]


def test_a_suffix_never_takes_the_name_of_another_column():
    theirs = pd.DataFrame([[2, 3]], columns=["P", "P_input"])
    found = carry(pd.DataFrame({"P": [1]}), theirs)
    assert found.iloc[0].to_dict() == {"P": 1, "P_input_input": 2, "P_input": 3}


def test_columns_with_no_heading_or_the_same_one_all_come_back(run, save):
    save(",item,x,x\n1,blick,a,b\n2,bnick,c,d\n")
    first = rows_of(run("score", "data.csv", "--measure", "length"))[0]
    assert first == {"item": "blick", "length": "5", "column1": "1", "x": "a", "x_input": "b"}


def test_a_dataframe_keeps_its_types_and_a_path_is_a_file(save):
    frame = pd.DataFrame(
        {"item": ["blick", "", "null"], "rt": [0.5, 1, 2], "id": ["007", "8", "NA"]}
    )
    table = orthonet.score(frame.set_axis([7, 3, 5]), measures=["length"])
    assert table.to_numpy().tolist() == [["blick", 5, 0.5, "007"], ["null", 4, 2.0, "NA"]]
    assert table.index.tolist() == [7, 5]
    save("item,id\nblick,007\n")
    assert orthonet.score(Path("data.csv"), measures=["length"])["id"].tolist() == ["007"]
    with pytest.raises(orthonet.OrthonetError, match=r"Path\('data.csv'\)"):
        orthonet.score("data.csv")
    with pytest.raises(orthonet.OrthonetError, match="these are strings"):
        orthonet.score(["blick"], item="item")
    with pytest.raises(orthonet.OrthonetError, match="not a table"):
        orthonet.similarity(frame, frame)
    assert orthonet.load_corpus(frame, minimum=1).words == ("blick", "null")


def test_a_repeated_word_keeps_every_value(run, save):
    save("word,cell,list\ntable,high,1\nriver,low,1\nTable,low,1\n")
    result = run("nonwords", "--from", "data.csv")
    assert [(it["cell"], it["list"]) for it in rows_of(result)] == [
        ("high; low", "1"),
        ("low", "1"),
    ]
    assert "rows of table differ" in result.stderr


def test_both_trials_of_a_pair_and_the_loose_words_have_their_own_values(run, save):
    save("word,pseudoword,cell no\ncat,cag,007\ncat,cav,8\ndog,dob,NA\n")
    save("word,source\nhouse,filler\n", "more.csv")
    result = run("trials", "data.csv", "--words", "more.csv", "--lists", 1, "--out", "lists")
    assert "rename your columns cell no" in result.stderr
    trials = json.loads(Path("lists/list1.json").read_text())
    assert {it["item"]: (it["cell no"], it["source"]) for it in trials} == {
        "cat": ("007", None), "cag": ("007", None), "dog": ("NA", None), "dob": ("NA", None),
        "house": (None, "filler"),
    }  # fmt: skip


def test_carried_columns_are_not_taken_for_the_stimuli_further_on(run, save, tiny_model):
    save("word,item,nonword\ntable,first,aa\nriver,second,bb\nplanet,third,cc\nhouse,last,dd\n")
    run("match", "data.csv", "--item", "word", "--per-word", 1, "--out", "matched.csv")
    made = set(pd.read_csv("matched.csv")["pseudoword"])
    run("score", "matched.csv", "--model", tiny_model, "--out", "scored.csv")
    assert {row["item"] for row in rows_of(run("trials", "scored.csv"))} == made
    trials = pd.DataFrame(rows_of(run("trials", "scored.csv")))
    runs = pd.concat(trials.assign(participant=who, rating=[1, 2, 3, 5]) for who in "ab")
    assert set(read_ratings(runs).trials["item"]) == made


@pytest.mark.parametrize("start", ["item,length,n", "item,n,correct", "nonword,source,length"])
def test_a_users_table_that_starts_like_ours_is_still_read_as_theirs(run, save, start):
    rows = ["first,3,1,cat,cag", "second,3,2,dog,dob"]
    if start.startswith("item"):
        save("\n".join([f"{start},word,pseudoword", *rows]))
    else:
        save(f"{start},word\ncag,cat,3,cat\ndob,dog,3,dog\n")
    assert {row["item"] for row in rows_of(run("trials", "data.csv"))} == {
        "cat",
        "cag",
        "dog",
        "dob",
    }
    scored = rows_of(run("score", "data.csv", "--measure", "syllables", "--out", "-"))
    assert [row["item"] for row in scored] == ["cag", "dob"]
    save([list(scored[0]), *(row.values() for row in scored)])
    assert {row["item"] for row in rows_of(run("trials", "data.csv"))} == {"cag", "dob"}


def test_a_column_that_took_two_ways_into_the_lists_is_one_column_with_its_own_text(run, save):
    save("word,length,code\nplanet,long,-ing\nriver,short,+A\n")
    run("nonwords", "--from", "data.csv", "--out", "made.csv")
    run("trials", "made.csv", "--words", "data.csv", "--out", "lists")
    trials = json.loads(Path("lists/list1.json").read_text())
    found = sorted((trial["length_input"], trial["code"]) for trial in trials)
    assert found == [("long", "-ing")] * 2 + [("short", "+A")] * 2
    recorded = pd.read_csv("lists/list1.csv").assign(participant="p", rating=[1, 2, 3, 4])
    assert len(read_ratings(recorded, where="code=-ing").trials) == 2


def test_a_renamed_column_is_announced_and_an_equal_language_is_not_repeated():
    ours = pd.DataFrame({"length": [5, 3], "language": "de"})
    notes = []
    found = carry(ours, pd.DataFrame({"length": ["long", "short"], "language": "DE"}), notes=notes)
    assert list(found) == ["length", "language", "length_input"]
    assert [note.level for note in notes] == ["warning"]
    assert "length is now length_input" in notes[0]
    assert "language_input" in carry(ours, pd.DataFrame({"language": ["de", "L1"]}))


@pytest.mark.parametrize(
    "command", ["score --measure length", "nonwords --from", "match", "trials --item word"]
)
def test_each_command_says_which_columns_it_renamed(run, save, command):
    save("word,length,item,lexicality\ngarden,long,1,word\nplanet,short,2,word\n")
    result = run(*command.split(), "data.csv")
    renamed = [name for name in rows_of(result)[0] if name.endswith("_input")]
    assert renamed
    assert all(f"is now {name}" in result.stderr for name in renamed)


@pytest.mark.parametrize("option", [{"sheet": "Pilot"}, {"encoding": "cp1252"}])
def test_an_option_for_another_kind_of_file_is_refused(save, option):
    rows = [["word"], ["cat"]]
    path = save(rows) if "sheet" in option else save({"Pilot": rows}, "book.xlsx")
    for source in (path, pd.DataFrame({"word": ["cat"]}), ["cat"]):
        with pytest.raises(CannotApply):
            strings_of(source, **option)
