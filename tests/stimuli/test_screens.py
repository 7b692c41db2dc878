import io
from itertools import combinations
from random import Random

import pandas as pd
import pytest
from rapidfuzz.distance import OSA, Levenshtein

from orthonet.core.errors import OrthonetError
from orthonet.lexicon.dictionaries import shipped
from orthonet.lexicon.frequent import frequent_words
from orthonet.measures.scores import score
from orthonet.stimuli.match.run import match_words
from orthonet.stimuli.nonwords.run import make_nonwords
from orthonet.stimuli.screens.run import screen_items
from orthonet.stimuli.trials.run import make_trials

WORDS = [
    "brain", "garden", "window", "planet", "river", "table", "street", "cheese", "market",
    "winter", "blood", "train",
]  # fmt: skip
FAULTS = {
    "wrent": ("homophone", "rent"),
    "receit": ("homophone", "receipt"),
    "kamps": ("homophone", "camps"),
    "submite": ("misspelling", "submit"),
    "tabble": ("misspelling", "table"),
    "leter": ("misspelling", "letter"),
    "gadren": ("misspelling", "garden"),
    "plannet": ("misspelling", "planet"),
    "windaw": ("misspelling", "window"),
    "fairmate": ("compound", "fair + mate"),
    "chairness": ("affixed", "chair + -ness"),
    "unchair": ("affixed", "un- + chair"),
    "kanowski": ("name", "its spelling"),
    "cchiav": ("unpronounceable", "cch…"),
    "toujours": ("foreign", "toujours (fr)"),
    "phuk": ("rude", "fuc"),
    "lood": ("twin", "blood"),
    "house": ("real_word", "house"),
    "bl4rk": ("unreadable", "'4'"),
}


@pytest.fixture(scope="module")
def screened():
    return screen_items([*FAULTS, "plave", "drint"], words=[["blood"]]).set_index("item")


@pytest.mark.parametrize("item", FAULTS)
def test_each_fault_is_found_and_named(screened, item):
    column, finding = FAULTS[item]
    assert screened.loc[item, column] == finding and not screened.loc[item, "passed"]
    assert column.removeprefix("real_") in screened.loc[item, "reasons"].split()


def test_neighbours_are_no_fault_and_a_word_has_no_other(screened):
    assert screened.loc[["plave", "drint"], "passed"].all()
    assert screened.loc["drint", "lookalike"] == "drink"
    assert screened.loc["house", "reasons"] == "word"


def test_a_screen_can_be_turned_off():
    table = screen_items(["fairmate", "kamps"], allow=["compound", "homophone"])
    assert not {"compound", "homophone"} & set(table) and table["passed"][0]


def test_the_command_gives_the_table_back_whole(run, save):
    file = save([["Nonword", "passed", "note"], ["Wrent", "yes", "007"], ["plave", "no", ""]])
    result = run("screen", file)
    table = pd.read_csv(io.StringIO(result.stdout), dtype=str, keep_default_na=False)
    assert table[["item", "passed", "passed_input", "note"]].to_numpy().tolist() == [
        ["Wrent", "False", "yes", "007"],
        ["plave", "True", "no", ""],
    ]
    assert "1 of 2 items passed" in result.stderr


def test_french_is_screened_by_its_own_sounds_and_affixes():
    table = screen_items(["mèzon", "tableuse"], corpus=frequent_words("fr", size=5000))
    assert table["homophone"][0] == "maison"
    assert table["affixed"][1].endswith("-euse")


@pytest.fixture(scope="module")
def matches():
    return match_words(WORDS, per_word=3)


def test_what_match_makes_passes_the_screens_and_each_is_counted(matches):
    assert len(matches.table) == 36
    assert screen_items(matches.table["pseudoword"].tolist(), words=[WORDS])["passed"].all()
    counts = next(note for note in matches.notes if note.startswith("Screened out"))
    assert "homophone " in counts and "homophone 0" not in counts


def test_homophones_can_be_allowed(run, save):
    words = save("\n".join(WORDS[:6]), "words.txt")
    table = pd.read_csv(io.StringIO(run("match", words, "--allow", "homophone").stdout))
    assert screen_items(table["pseudoword"].tolist())["homophone"].ne("").any()


def test_screening_does_not_cost_the_match():
    words = Random(1).sample(
        [it for it in shipped("common_english")[:6000] if 4 <= len(it) < 8], 60
    )
    table = match_words(words, per_word=3).table
    assert len(table) >= 0.95 * 180
    assert (table["old20_pseudoword"] - table["old20_word"]).abs().mean() <= 0.15


def test_an_item_that_nothing_can_replace_is_named():
    made = match_words(["brain", "leaf"], kind="pseudohomophone", per_word=100).table
    every = made["pseudoword"][made["word"] == "brain"].tolist()
    after = match_words(["brain", "leaf"], kind="pseudohomophone", per_word=100, exclude=[every])
    assert set(after.table["word"]) == {"leaf"}
    assert any("nothing could replace" in it and "(from brain)" in it for it in after.notes)


def test_a_users_own_word_is_real_and_no_twin_of_its_pseudoword():
    pairs = pd.DataFrame({"pseudoword": ["plave", "drint"], "word": ["place", "frog"]})
    table = screen_items(pairs, words=[["place", "drink"]])
    assert table["twin"].tolist() == ["", "drink"]
    assert screen_items(["plave"], words=[["plave"]])["real_word"].tolist() == ["plave"]
    with pytest.raises(OrthonetError, match="Item 2 is nan"):
        screen_items(["plave", float("nan")])


def test_an_affix_that_was_asked_for_is_no_fault():
    table = match_words(["walking", "jumping"], suffixes="ing", per_word=5).table
    assert len(table) == 10 and table["pseudoword"].str.endswith("ing").all()


def test_striking_out_pseudowords_changes_only_those(matches):
    before = matches.table
    struck = before["pseudoword"][[0, 7, 20]].tolist()
    after = match_words(WORDS, per_word=3, exclude=[struck]).table
    assert after["word"].equals(before["word"]) and not set(struck) & set(after["pseudoword"])
    assert before["pseudoword"][before["pseudoword"] != after["pseudoword"]].tolist() == struck
    again = match_words(WORDS, per_word=3, exclude=[[*struck, after["pseudoword"][7]]]).table
    assert (again["pseudoword"] != after["pseudoword"]).to_numpy().nonzero()[0].tolist() == [7]


@pytest.mark.parametrize(
    "options",
    [
        {"per_length": 10},
        {"count": 30, "method": "scramble"},
        {"words": WORDS, "flank": 1},
        {"per_length": 5, "natural": True},
        {"per_length": 5, "spread": "ngram"},
    ],
    ids=str,
)
def test_striking_out_nonwords_changes_only_those(options):
    before = make_nonwords(**options)
    struck = before["nonword"][[1, 8]].tolist()
    after = make_nonwords(**options, exclude=[struck])
    assert before["nonword"][before["nonword"] != after["nonword"]].tolist() == struck
    assert after["length"].equals(before["length"]) and after["nonword"].is_unique


def test_natural_nonwords_come_from_common_words_and_pass():
    table = make_nonwords(natural=True, per_length=15)
    items = table["nonword"].tolist()
    assert len(items) == 60 and screen_items(items)["passed"].all()
    assert min(OSA.distance(*pair) for pair in combinations(items, 2)) > 1
    assert score(table["source"].tolist(), measures=["zipf"])["zipf"].min() >= 3


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (make_nonwords, {"allow": "name"}, "turns off a screen"),
        (make_nonwords, {"natural": True, "method": "scramble"}, "no effect on scrambling"),
        (
            match_words,
            {"words": WORDS, "kind": "pseudohomophone", "keep": 0},
            "no effect on pseudo",
        ),
    ],
)
def test_options_that_contradict_each_other(make, options, message):
    with pytest.raises(OrthonetError, match=message):
        make(**options)


def test_pseudohomophones_sound_like_their_word_and_controls_like_none():
    made = match_words([*WORDS, "genre"], kind="pseudohomophone", per_word=1)
    table = made.table
    assert len(table) >= 9 and set(made.short) == {*WORDS, "genre"} - set(table["word"])
    note = next(note for note in made.notes if "pseudohomophone for" in note and "genre" in note)
    assert note.level == "warning"
    found = {kind: screen_items(table[kind].tolist()) for kind in ("pseudoword", "control")}
    said = {it: score(table[it].tolist(), measures=["arpabet"]) for it in ("word", "pseudoword")}
    # Unstressed, these two are one vowel.
    word, pseudoword = (it["arpabet"].str.replace("IH", "AH") for it in said.values())
    assert word.equals(pseudoword)
    assert found["pseudoword"]["homophone"].ne("").all()
    assert found["control"]["homophone"].eq("").all()
    assert found["control"]["real_word"].eq("").all()
    assert found["pseudoword"]["real_word"].str.fullmatch(r"|.* \(a name, or rare\)").all()
    for row in table.itertuples():
        assert len(row.control) == len(row.pseudoword)
        assert Levenshtein.distance(row.control, row.word) == row.edits
    assert "not among the trials" in " ".join(make_trials(table).attrs["notes"])


def test_a_struck_string_that_is_no_item_is_named():
    item = match_words(["garden"], per_word=1).table["pseudoword"][0]
    notes = match_words(["garden"], per_word=1, exclude=[[item, "purv"]]).notes
    assert any("never came up" in note and note.endswith("purv.") for note in notes)


def test_words_of_another_language_get_a_question_and_then_a_warning():
    words = ["apfel", "fenster", "zeitung", "schule", "blume"]
    with pytest.raises(OrthonetError, match="look German"):
        match_words(words, per_word=1)
    notes = match_words(words, per_word=1, language="en", allow="all").notes
    assert any("0 of your 5 words" in note and note.level == "warning" for note in notes)
