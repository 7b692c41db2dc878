import io
import json
import os
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from rapidfuzz.distance import OSA, Hamming

from orthonet.core import Note
from orthonet.exclusions.ratings import read_ratings
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.dictionaries import shipped
from orthonet.lexicon.frequent import frequent_words
from orthonet.lexicon.real_words import real_words
from orthonet.measures.scores import score
from orthonet.stimuli.match.run import match_words
from orthonet.stimuli.nonwords.run import make_nonwords
from orthonet.stimuli.primes.run import make_primes
from orthonet.stimuli.trials.run import make_trials

STIMULI = Path(__file__).parents[2] / "stimuli"
WORDS = (STIMULI / "words.txt").read_text().split()


def table_of(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), keep_default_na=False)


@pytest.fixture(scope="module")
def matches():
    return match_words([*WORDS[::2], "blorft"], per_word=4)


def test_corpus_prints_a_word_a_line(run):
    result = run("corpus", "cmu_wsj")
    assert result.stdout.splitlines() == list(load_corpus().words)
    assert "stands in" in result.stderr


def test_the_papers_design(run):
    table = table_of(run("nonwords", "--iterations", 5))
    assert list(table) == ["nonword", "source", "length", "language"]
    assert table["nonword"].is_unique and table["source"].is_unique
    assert table["nonword"].str.len().value_counts().to_dict() == dict.fromkeys(range(5, 9), 150)
    assert set(map(Hamming.distance, table["nonword"], table["source"])) == {1, 2, 3, 4, 5}
    assert not real_words(table["nonword"], load_corpus()).any()


def test_a_seed_fixes_the_result_and_torch_stays_out(small_corpus):
    script = (
        "import sys; import orthonet;"
        "from orthonet.lexicon.corpora import load_corpus;"
        "corpus = load_corpus(sys.argv[1], language='qaa');"
        "print(orthonet.make_nonwords(corpus, count=30, flank=1).to_csv());"
        "print(orthonet.match_words(['table', 'cable'], corpus=corpus).table.to_csv());"
        "print(orthonet.match_words(['killer', 'loved', 'gives', 'moral']).table.to_csv());"
        "print(orthonet.make_primes(['farm', 'corn'], types='suffixed,unrelated-word',"
        " pseudowords=True).to_csv());"
        "assert 'torch' not in sys.modules"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, small_corpus], env=os.environ | {"PYTHONHASHSEED": salt}
        )
        for salt in "12"
    )
    assert first == second


def test_own_words_get_a_nonword_each_and_failures_are_named(run):
    result = run("nonwords", "--from", "-", "--method", "scramble", input="Table\naaa\nriver\n4x\n")
    table = table_of(result)
    assert list(table["source"]) == ["Table", "river"] and table["nonword"][0].istitle()
    assert list(map(sorted, table["nonword"].str.lower())) == [sorted("table"), sorted("river")]
    assert "none for aaa" in result.stderr and "4x" in result.stderr


def test_a_request_that_cannot_be_filled_says_what_ran_out():
    table = make_nonwords(words=["planet"], count=500)
    assert 0 < len(table) < 50
    notes = " ".join(table.attrs["notes"])
    assert f"Made only {len(table)} of 500" in notes and "`iterations`" in notes
    warnings = [note for note in table.attrs["notes"] if Note(note).level == "warning"]
    assert len(warnings) == 1 and "Made only" in warnings[0]


def test_nonwords_can_be_chosen_by_p():
    table = make_nonwords(count=30, lengths="6", ranges="P=0.5:1")
    assert score(table["nonword"], measures=["P"])["P"].between(0.499, 1.001).sum() == 30


def test_a_spread_is_even_and_level():
    table = make_nonwords(per_length=50, lengths=[5, 7], iterations=3, spread="P")
    assert table["length"].value_counts().to_dict() == {5: 50, 7: 50}
    assert np.histogram(table["P"], 4)[0].min() >= 17
    assert table[["length", "old20"]].corrwith(table["P"]).abs().max() < 0.12


def test_matches_meet_their_constraints(matches):
    table = matches.table
    assert list(table["word"]) == list(np.repeat([*WORDS[::2], "blorft"], 4))
    assert table["pseudoword"].is_unique and not matches.short
    assert table["pseudoword"].str.len().equals(table["word"].str.len())
    assert table["syllables_word"].equals(table["syllables_pseudoword"])
    assert min(map(OSA.distance, table["word"], table["pseudoword"])) >= 2
    assert not real_words(table["pseudoword"], load_corpus()).any()
    gaps = table["old20_pseudoword"] - table["old20_word"]
    assert gaps.abs().mean() < 0.15 and abs(gaps.mean()) < 0.02
    assert table["pseudoword"].str.contains("(?:[^s]s|ed)$").mean() < 0.1


@pytest.mark.parametrize("per_word", [1, 4])
def test_the_means_are_equal(per_word):
    table = match_words(WORDS, per_word=per_word).table
    assert abs((table["old20_pseudoword"] - table["old20_word"]).mean()) < 0.03
    assert abs((table["n_pseudoword"] - table["n_word"]).mean()) < 0.4


def test_the_measures_are_those_of_score(matches):
    names = ["old20", "n", "ngram", "bigram"]
    for kind in ("word", "pseudoword"):
        scored = score(matches.table[kind], measures=names)[names].to_numpy(float)
        assert matches.table[[f"{name}_{kind}" for name in names]].to_numpy() == pytest.approx(
            scored
        )


def test_form_options_hold(run):
    options = "--prefix un --suffix ing --pattern *l* --within old20=0.3 --range n=:3 --per-word 3"
    table = table_of(run("match", "-", *options.split(), input="unfolded\nwalking\n"))
    expected = ["un.*l.*"] * 3 + [".*l.*ing"] * 3
    assert all(map(re.fullmatch, expected, table["pseudoword"])) and len(table) == 6
    assert (table["old20_word"] - table["old20_pseudoword"]).abs().max() < 0.3001
    assert table["n_pseudoword"].max() <= 3


def test_shape_and_exclusions_hold():
    first = match_words(["planet"], same_shape=True).table["pseudoword"]
    second = match_words(["planet"], same_shape=True, exclude=[first]).table["pseudoword"]
    both = pd.concat([first, second])
    assert both.nunique() == 20
    assert both.str.fullmatch("[^aeiouy]{2}[aeiouy][^aeiouy][aeiouy][^aeiouy]").all()


def test_a_word_that_falls_short_is_named_and_the_rest_are_served():
    result = match_words(["cat", "window"], per_word=3, ranges="old20=2.1:")
    assert list(result.table["word"]) == ["window"] * 3
    assert list(result.short) == ["cat"]
    assert re.search(r'cat \(0\).*ranges="old20"', result.notes[-1])


def test_matches_can_be_spread_over_p():
    table = match_words(WORDS[::4], per_word=4, spread="P").table
    assert np.histogram(table["P_pseudoword"], 3)[0].min() >= 8
    assert table[["length", "old20_pseudoword"]].corrwith(table["P_pseudoword"]).abs().max() < 0.2


def test_french_pseudowords_are_french():
    corpus = frequent_words("fr", size=20_000)
    table = match_words(["CŒUR", "fene\u0302tre"], corpus=corpus, per_word=5).table
    assert list(table["word"]) == ["CŒUR"] * 5 + ["fenêtre"] * 5
    assert table["pseudoword"].str.isupper().tolist() == [True] * 5 + [False] * 5
    text = " ".join(f"<{word}>" for word in corpus.words)
    for string in "<" + table["pseudoword"].str.lower() + ">":
        assert all(string[i : i + 2] in text for i in range(len(string) - 1))
    assert not real_words(table["pseudoword"], corpus).any()


def test_the_report_shows_the_balance(run):
    result = run("match", "-", "--per-word", 1, "--report", "page", input="\n".join(WORDS[:12]))
    page = Path("page/report.html").read_text("utf-8")
    assert all(string in page for string in table_of(result)["pseudoword"])
    assert page.count("<img") == 5 and "LD1NN, both" in page and "LD1NN, both" in result.stderr


@pytest.mark.parametrize("lists", [2, 3])
def test_lists_are_counterbalanced(matches, lists):
    table = make_trials(matches.table, lists=lists, max_run=2)
    first = matches.table.drop_duplicates("word")
    assert sorted(table["item"]) == sorted([*first["word"], *first["pseudoword"]])
    assert (table.groupby("pair_number")["list_number"].nunique() == 2).all()
    counts = pd.crosstab(table["list_number"], table["lexicality"]).to_numpy()
    assert np.ptp(counts) <= 1
    for _, trials in table.groupby("list_number"):
        assert max(len(list(run)) for _, run in groupby(trials["lexicality"])) <= 2
    assert set(table.loc[table["lexicality"] == "word", "correct_key"]) == {"j"}
    assert not table.equals(make_trials(matches.table, lists=lists, max_run=2, seed=2))


def test_every_format_holds_the_same_trials(run):
    Path("real.txt").write_text("true\ncœur\n", encoding="utf-8")
    options = ["--lexicality", "pseudoword", "--words", "real.txt", "--out", "lists"]
    result = run("trials", "-", *options, input="blark\nnull\n")
    assert "PsychoPy may read null" in result.stderr
    rows = pd.read_csv("lists/list1.csv", keep_default_na=False).to_dict("records")
    assert {row["item"] for row in rows} == {"true", "cœur", "blark", "null"}
    assert json.loads(Path("lists/list1.json").read_text()) == rows
    assert json.loads(Path("lists/list1.js").read_text().removeprefix("var list1 = ")[:-2]) == rows


def test_stimuli_that_could_spoil_a_study_are_pointed_out():
    notes = " ".join(make_trials(["blark", "<b>plim"], words=["Haus", "Baum"]).attrs["notes"])
    assert "more than letters: <b>plim" in notes and "capitals gave the answer away" in notes


def test_what_a_study_records_can_be_read_back(matches, tmp_path):
    trials = make_trials(matches.table)
    for number, own in trials.groupby("list_number"):
        recorded = own.assign(**{"trials.thisN": own["trial_number"] - 1, "participant": number})
        recorded["key_resp.keys"] = own["correct_key"]
        recorded["key_resp.rt"] = 0.5 + own["item"].str.len() / 100
        recorded.assign(psychopyVersion="2024.2").to_csv(tmp_path / f"{number}.csv", index=False)
    read = read_ratings(tmp_path, rating="key_resp.rt", where=["lexicality=pseudoword"]).trials
    assert set(read["item"]) == set(matches.table.drop_duplicates("word")["pseudoword"])
    assert read["participant"].nunique() == 2


@pytest.mark.parametrize(
    ("command", "given", "message"),
    [
        ("nonwords --count 5 --per-length 5", "", "not both"),
        ("nonwords --count 999999999", "", "from 1 to 200,000"),
        ("nonwords --lengths 8-5", "", "lower end first"),
        ("nonwords --lengths 40", "", "Made only 0 of 150"),
        ("nonwords --count 5 --range ngram=1:", "", "outside --range ngram"),
        ("nonwords --method scramble --flank 2", "", "--flank has no effect on scrambling"),
        ("primes - --type identity --gap 1", "table\n", "--gap has no effect"),
        ("primes - --type deleted:first --position last", "table\n", "--position has no effect"),
        ("nonwords --model x", "", "--range P=2:3"),
        ("nonwords --spread old20", "", "--spread cannot take"),
        ("match missing.txt", "", "missing.txt"),
        ("match -", "молоко\n", "--corpus wordfreq"),
        ("match - --per-word 0", "table\n", "--per-word"),
        ("match - --keep 2", "table\n", "--keep"),
        ("match - --pattern ^a.*", "table\n", "--pattern cannot hold"),
        ("match - --pattern zzz*", "table\n", "loosen --pattern"),
        ("match - --range old20=9:", "table\n", "--range old20; widen"),
        pytest.param(
            "match - --range ngram=0:",
            "\n".join(load_corpus().words[:2000]),
            "for 50 of the words",
            id="an impossible range stops early",
        ),
        ("match - --within n=-1", "table\n", "--within"),
        ("trials -", "word,pseudoword\ncat,\ndog,mog\n", "half a pair"),
        ("trials -", "word,pseudoword\ncat,mog\ndog,mog\n", "twice"),
        ("trials - --lists 5", "blark\nplim\n", "Lower --lists"),
        ("trials - --keys j", "blark\n", "--keys"),
    ],
)
def test_a_mistake_gets_its_cause(run, command, given, message):
    result = run(*command.split(), input=given)
    assert result.exit_code == 1 and not result.stdout
    assert message in result.stderr


@pytest.mark.parametrize("seed", [1, 2])
def test_no_list_of_the_default_pairs_is_biased(seed):
    long_words = [word for word in shipped("common_english")[500:4000] if 7 <= len(word) <= 9]
    words = long_words[::20][:60]
    matches = match_words(words, per_word=1, seed=seed)
    assert abs(matches.ld1nn_together.z) < 2 and abs(matches.ld1nn_apart.z) < 2
    assert match_words(words, per_word=1, keep="0.5:0.7", seed=seed).ld1nn_together.z < -2


def test_words_with_many_neighbours_get_pseudowords_with_as_many():
    words = ["killer", "riding", "waiter", "loved", "naked", "gives", "moral", "suite"]
    table = match_words(words, per_word=5).table
    assert table["n_word"].min() >= 3
    assert (table["n_pseudoword"] - table["n_word"]).abs().mean() < 1.1


def test_the_users_spelling_stays_and_its_case_is_copied():
    table = match_words(["Planet", "RIVER", "café"], per_word=2).table
    assert list(table["word"].unique()) == ["Planet", "RIVER", "café"]
    cases = [str.istitle] * 2 + [str.isupper] * 2 + [str.islower] * 2
    assert all(is_so(string) for is_so, string in zip(cases, table["pseudoword"], strict=True))
    assert make_primes(table, types="identity")["prime"][:3].tolist() == ["planet", "river", "café"]


def test_a_small_difference_in_a_short_list_is_not_called_unequal(run):
    summary = run("match", "-", "--per-word", 1, input="\n".join(WORDS[:4])).stderr
    verdicts = re.findall(r"(-?\d\.\d\d)  (no|too few items to show),", summary)
    assert any(verdict != "no" for _, verdict in verdicts)
    assert all((verdict == "no") == (abs(float(d)) >= 0.25) for d, verdict in verdicts)


@pytest.mark.slow
def test_many_short_words_all_get_their_pseudowords():
    short = [word for word in shipped("common_english")[:6000] if 4 <= len(word) <= 7]
    assert not match_words(Random(1).sample(short, 200), per_word=5).short
