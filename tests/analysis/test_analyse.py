import io
import json
import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin
import pytest
from pytest import approx
from scipy import special

from orthonet import OrthonetError, analyse, score
from orthonet.analysis.factorial.formula import parse
from orthonet.lexicon.dictionaries import shipped

WORDS = [word for word in shipped("common_english")[500:700] if len(word) > 3][:36]
PRIMES = {"none": 0.0, "partial": -0.04, "same": -0.1}
INTERCEPTS = "(1 | id) + (1 | item)"


@pytest.fixture(scope="module")
def scored():
    """Simulated: prime in a Latin square, frequency between items, and group between people."""
    random = np.random.default_rng(3)
    people, items = random.normal(0, [0.12, 0.06], (18, 2)), random.normal(0, 0.06, len(WORDS))
    rows = []
    for who, what in product(range(18), range(len(WORDS))):
        prime, low = list(PRIMES)[(who + what) % 3], what >= 18
        mean = people[who] @ (1, low - 0.5) + items[what] + PRIMES[prime] * (1 + low) + 0.08 * low
        right = random.random() < special.expit(1.8 - low + 6 * people[who, 0] + 12 * items[what])
        rt = round(600 * np.exp(mean + random.normal(0, 0.12)))
        levels = prime, "low" if low else "high", "ab"[who < 8]
        rows.append((f"s{who}", WORDS[what], *levels, 3 + what % 7, rt, int(right)))
    names = ["id", "item", "prime", "freq", "group", "aoa", "rt", "correct"]
    return pd.DataFrame(rows, columns=names)


@pytest.fixture(scope="module")
def data(scored):
    """Nothing says which trials were wrong, so every time stays."""
    return scored.drop(columns="correct")


def in_r(folder, code):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed.")
    script = f"invisible(capture.output(source('analysis.R'))); {code}"
    done = subprocess.run(["Rscript", "-e", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [pd.read_csv(io.StringIO(it)).to_numpy(float) for it in done.stdout.split("#\n")[:-1]]


@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("log(rt) ~ prime * freq + scale(aoa) + (1 + freq | id) + (1 | item)", "gaussian"),
        ("-1000/rt ~ group * prime + (1 + prime || id) + (1 | item)", "gaussian"),
        ("rt ~ freq / prime + I(aoa^2) + (0 + freq | id) + (1 | item)", "gaussian"),
        (f"rt ~ prime * (aoa + I(aoa^2)) + {INTERCEPTS}", "gaussian"),
        ("rt ~ freq * poly(aoa, 2) + (1 + poly(aoa, 2) || id) + (1 | item)", "gaussian"),
        (f"correct ~ prime + freq + {INTERCEPTS}", "binomial"),
    ],
)
def test_the_r_script_gives_the_same_numbers(scored, tmp_path, formula, family):
    found = analyse(scored, formula=formula, family=family, out=tmp_path)
    tables = "coef(summary(model)), rev(tests)[1], pairs[c('estimate', 'p_holm')], "
    tables += "by_participant[-1], by_item[-1], min_f[-1]"
    code = f"for (it in list({tables})) {{ write.csv(it, row.names = FALSE); cat('#\\n') }}"
    coefficients, tests, pairs, *anovas = in_r(tmp_path, code)
    close = 0.01 if found.logistic else 0.001
    assert found.coefficients["estimate"].to_numpy() == approx(coefficients[:, 0], rel=close)
    assert found.coefficients["se"].to_numpy() == approx(coefficients[:, 1], rel=0.01)
    if not found.logistic:
        assert found.coefficients["df"].to_numpy() == approx(coefficients[:, 2], rel=0.01)
    assert np.log(found.tests["p"].to_numpy()) == approx(np.log(tests[:, 0]), rel=0.02)
    assert found.contrasts["estimate"].to_numpy() == approx(pairs[:, 0], rel=close)
    assert np.log(found.contrasts["p_holm"].to_numpy()) == approx(
        np.log(pairs[:, 1]), rel=0.02, abs=0.01
    )
    for name, theirs in zip(("F1", "F2", "min_F"), anovas, strict=True):
        assert found.anovas[[name, "df1", f"df_{name}", f"p_{name}"]].to_numpy() == approx(theirs)


@pytest.mark.parametrize(
    "formula",
    [f"rt ~ freq / prime + {INTERCEPTS}", f"rt ~ freq / set + prime + {INTERCEPTS}"],
)
def test_a_nested_term_has_lmertests_f(data, tmp_path, formula):
    sets = data["freq"] + (data["aoa"] % np.where(data["freq"] == "low", 2, 3)).astype(str)
    found = analyse(data.assign(set=sets)[7:], formula=formula, out=tmp_path)
    plain = formula.replace("id", "participant")
    code = f"""trials <- read.csv('trials.csv', stringsAsFactors = TRUE)
        nested <- anova(suppressMessages(lmerTest::lmer({plain}, trials)))
        for (it in list(nested[c(5, 3)], tests[c(4, 2)])) {{
          write.csv(it, row.names = FALSE); cat('#\\n') }}"""
    by_anova, by_script = in_r(tmp_path, code)
    ours = found.tests[["F", "df1"]].to_numpy()
    assert ours == approx(by_script, rel=0.001)
    assert ours[-1] == approx(by_anova[-1], rel=0.001)


def test_the_ordinal_model_and_a_planned_contrast_are_clmms(data, tmp_path):
    rated = data.assign(rating=pd.qcut(data["rt"], 5, labels=False)).drop(columns="rt")
    found = analyse(rated, response="rating", factors="freq", contrasts="high - low", out=tmp_path)
    code = """for (it in list(coef(summary(model))[, 1:2], planned)) {
        write.csv(it, row.names = FALSE); cat('#\\n') }"""
    theirs, planned = in_r(tmp_path, code)
    ours = pd.concat([found.thresholds, found.coefficients])[["estimate", "se"]]
    assert ours.to_numpy() == approx(theirs, rel=0.005)
    assert found.planned["estimate"][0] == approx(planned[0, 0], rel=0.005)


def test_freemans_data_give_what_r_does(shared_data):
    """R's figures are lmerTest's and lme4's, with the factors as -0.5 and 0.5."""
    path, fixed = shared_data / "human-data/freeman_2010.csv", "stimulus * frequency"
    formula = f"log(rt) ~ {fixed} + (1 + stimulus + frequency || id) + (1 | item)"
    found = analyse(path, formula=formula, where="correct=1")
    linear = found.coefficients
    assert found.trials == 7096 and found.converged and not found.singular
    assert linear["estimate"].tolist() == approx([0.01967, -0.056, 0.08593, -0.04514], rel=0.001)
    assert linear["se"].tolist() == approx([0.04683, 0.02286, 0.01328, 0.02175], rel=0.001)
    assert linear["df"].tolist() == approx([24.27, 29.04, 43.84, 569.84], rel=0.001)
    odds = analyse(
        path, formula=f"correct ~ {fixed} + {INTERCEPTS}", family="binomial"
    ).coefficients
    assert odds["estimate"].tolist() == approx([4.3217, 0.4714, -2.1727, -0.1676], rel=0.002)
    assert odds["se"].tolist() == approx([0.174, 0.225, 0.2259, 0.45], rel=0.005)


def test_a_participant_who_always_says_word(data, tmp_path):
    random, kind = np.random.default_rng(1), data["freq"].map({"high": "word", "low": "nonword"})
    right = np.where(data["id"] == "s1", kind == "word", random.random(len(data)) < 0.985)
    trials = data.assign(kind=kind, correct=right.astype(int))
    found = analyse(
        trials, formula=f"correct ~ prime + {INTERCEPTS}", family="binomial", out=tmp_path
    )
    (theirs,) = in_r(
        tmp_path, "write.csv(coef(summary(model))[, 1:2], row.names = FALSE); cat('#\\n')"
    )
    assert found.converged
    assert found.coefficients[["estimate", "se"]].to_numpy() == approx(theirs, rel=0.005, abs=1e-3)
    given = {"where": "kind=word", "min_participant_accuracy": 0.8, "min_item_accuracy": 0.1}
    steps = analyse(trials, response="rt", **given).exclusions
    assert steps["excluded"].tolist()[:4] == [0, 36, 0, 306] and steps["percent"][3] == 50


def test_f1_and_f2_against_pingouin(data):
    found = analyse(data, formula=f"rt ~ prime * freq + {INTERCEPTS}").anovas.set_index("term")
    by_id = data.groupby(["id", "prime", "freq"], as_index=False)["rt"].mean()
    first = pingouin.rm_anova(by_id, dv="rt", within=["prime", "freq"], subject="id")
    by_item = data.groupby(["item", "prime", "freq"], as_index=False)["rt"].mean()
    second = pingouin.mixed_anova(by_item, dv="rt", within="prime", between="freq", subject="item")
    assert found["F1"].tolist() == approx(first["F"].tolist())
    assert found["F2"].tolist() == approx(second["F"].iloc[[1, 0, 2]].tolist())


def test_effects_on_the_logarithm_come_back_in_milliseconds(data):
    logs = analyse(data, formula=f"log(rt) ~ freq + {INTERCEPTS}").contrasts
    geometric = np.exp(np.log(data["rt"]).groupby(data["freq"]).mean())
    assert logs["difference"][0] == approx(geometric["low"] - geometric["high"])


def test_exclusions_go_step_by_step(data):
    trials = data.assign(correct=np.where(data["id"] == "s1", data.index % 2, 1))
    trials.loc[(trials["item"] == WORDS[0]) & (trials.index > 100), "correct"] = 0
    trials.loc[[5, 6], "correct"], trials.loc[7, "rt"] = 0, 120
    given = {
        "where": "correct=1",
        "trim": "200-",
        "min_participant_accuracy": 0.8,
        "min_item_accuracy": 0.6,
    }
    found = analyse(trials, formula=f"rt ~ freq + {INTERCEPTS}", **given)
    assert found.exclusions["excluded"].tolist() == [0, 36, 17, 2, 1]
    assert found.exclusions["remaining"].iloc[[0, -1]].tolist() == [648, found.trials]
    assert found.data.excluded["name"].tolist() == ["s1", WORDS[0]]


def test_a_singular_fit_says_what_to_drop_and_that_works(data):
    found = analyse(data, formula="log(rt) ~ group + freq + (1 | id) + (1 + group || item)")
    assert found.singular and "Drop group from" in found.warnings[0]
    simpler = analyse(data, **found.warnings[0].choices[0].settings)
    assert not simpler.singular and simpler.formula.endswith(INTERCEPTS)


def test_options_make_the_formula(data, scored):
    found = analyse(data, response="log(rt)", factors=["group", "freq"], covariates="old20")
    slopes = "(1 + freq + center(old20) || participant) + (1 + group || item)"
    assert found.formula == f"log(rt) ~ group * freq + center(old20) + {slopes}"
    own = data.assign(mine=score(data["item"].tolist(), measures=["old20"])["old20"])
    same = analyse(own, formula=found.formula.replace("old20", "mine"))
    assert found.coefficients["estimate"].tolist() == approx(same.coefficients["estimate"].tolist())
    orders = ("prime=none,same", "prime=same,none")
    one, other = (analyse(data, response="rt", factors="prime", levels=it).tests for it in orders)
    assert one["F"][0] == approx(other["F"][0], rel=0.001)
    assert analyse(scored, response="correct", factors="freq").family == "binomial"


def test_a_file_as_users_save_it_gives_the_same(data, run, save):
    formula = "log(`RT (ms)`) ~ prime + (1 | Subject) + (1 | Word)"
    messy = data.rename(columns={"rt": "RT (ms)", "id": "Subject", "item": "Word"})
    messy.loc[::5, ["prime", "Word"]] = messy.loc[::5, ["prime", "Word"]].map(str.upper)
    save("My study\n\n" + messy.to_csv(index=False, sep=";"))
    result = run("analyze", "data.csv", "--formula", formula, "--json")
    clean = analyse(data, formula=f"log(rt) ~ prime + {INTERCEPTS}").coefficients
    found = json.loads(result.stdout)
    assert found["trials"] == 648
    assert [it["se"] for it in found["coefficients"]] == approx(clean["se"].tolist(), rel=1e-4)


def test_no_intercept_is_one_for_each_level(data):
    fits = (analyse(data, formula=f"rt ~ freq + group + ({it} + freq | id)") for it in "01")
    one, other = (it.coefficients["se"].tolist() for it in fits)
    assert one == approx(other, rel=0.001)


def test_columns_keep_their_meaning(data, scored):
    numbered = data.assign(
        id=data["id"].str[1:].astype(int) % 8 + 8 * (data["id"].str[1:].astype(int) > 15)
    )
    numbered = numbered.rename(columns={"aoa": "rating"})
    numbered.loc[0, "freq"] = "NaN"
    found = analyse(
        numbered, formula="rt ~ group + freq + rating + (1 | id)", participant="group,id"
    )
    same = analyse(data[1:], formula="rt ~ group + freq + aoa + (1 | id)")
    assert found.coefficients["se"].tolist() == approx(same.coefficients["se"].tolist(), rel=1e-4)
    blank = data.assign(correct=scored["correct"].where(data.index > 7))
    notes = analyse(blank, response="rt", min_participant_accuracy=0.1).notes
    assert any("accuracy leaves out 8 trials" in note for note in notes)


def test_numbers_for_items_or_no_items(data):
    formula = f"rt ~ freq + {INTERCEPTS}"
    numbered = analyse(data.assign(item=pd.factorize(data["item"])[0]), formula=formula)
    assert numbered.coefficients["se"].tolist() == approx(
        analyse(data, formula=formula).coefficients["se"].tolist()
    )
    alone = analyse(data[["id", "freq", "rt"]], response="rt", factors="freq")
    assert alone.formula == "rt ~ freq + (1 + freq || participant)" and "F2" not in alone.anovas


def test_the_report_keeps_text_as_text_and_has_a_methods_paragraph(scored, tmp_path):
    odd = scored.assign(freq=scored["freq"].map({"low": '<b>"); quit()#', "high": "=1+1"}))
    found = analyse(odd, formula=f"log(rt) ~ freq + zipf + {INTERCEPTS}", out=tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    methods = re.search(r"Methods</h2>\s*<p>(.*?)</p>", page, re.DOTALL)[1]
    assert "<b>" not in page and "with a wrong response" in methods and "a billion" in methods
    assert not re.search(r"--|where|\.csv", methods)
    (theirs,) = in_r(tmp_path, "write.csv(pairs['estimate'], row.names = FALSE); cat('#\\n')")
    assert theirs[0, 0] == approx(found.contrasts["estimate"][0], rel=0.001)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("rt ~ freq", "needs a random effect"),
        ("rt ~ freq + (1 | id", "brackets"),
        ("rt ~ open('x', 'w') + (1 | id)", "cannot have"),
        ("rt ~ eval(freq) + (1 | id)", "cannot have"),
        ("rt ~ freq.__class__() + (1 | id)", "cannot have|Check the signs"),
        ("rt ~ (prime + freq)^99 + (1 | id)", "limited once"),
        ("rt ~ frq + (1 | id)", "no column 'frq'"),
        ("time ~ freq + (1 | id)", "no column 'time'"),
        ("rt ~ log(freq) + (1 | id)", "needs numbers"),
        ("log(correct) ~ freq + (1 | id)", "undefined where correct is 0"),
        ("rt ~ freq + (1 + freq | item)", "no slope there"),
        ("rt ~ freq + (1 | id) + (freq | id)", "twice"),
        ("rt ~ aoa + I(2 * aoa) + (1 | id)", "cannot tell"),
        ("rt ~ poly(aoa, 9) + (1 | id)", "to a degree of 5"),
        ("rt ~ log(aoa, 2) + (1 | id)", "cannot have"),
        ("rt ~ aoa, freq + (1 | id)", "Check the signs|cannot have|Cannot read"),
        ("rt ~ item + (1 | id)", "2 to 30 levels"),
    ],
)
def test_mistakes_are_named_and_nothing_is_run(scored, formula, message):
    with pytest.raises(OrthonetError, match=message):
        analyse(scored, formula=formula)
    assert not Path("x").exists()


def test_terms_come_in_rs_order():
    terms = parse("y ~ c:a + (a + b + c)^2 - b:c + (1 | s/t)")
    assert [":".join(map(str, it)) for it in terms.fixed] == ["", "a", "b", "c", "c:a", "a:b"]
    assert [it.group for it in terms.random] == [("s",), ("s", "t")]


def test_a_level_called_real_still_limits_accuracy(data):
    warm = data[data["id"] == "s1"].assign(part="warm-up", correct=0)
    trials = pd.concat([warm, data.assign(part="real", correct=1)])
    found = analyse(trials, response="rt", where="Part=real", min_participant_accuracy=0.8)
    assert found.data.excluded.empty and found.trials == len(data)


def test_a_sign_is_a_level_and_a_slip_of_typing_gets_a_warning(data):
    signs = data.assign(freq=data["freq"].map({"low": "#", "high": "?"}))
    assert analyse(signs, formula="rt ~ freq + (1 | id)").trials == len(data)
    slip = data.assign(
        freq=data["freq"].where((data["freq"] != "low") | (data.index % 3 > 0), "low.")
    )
    notes = analyse(slip, formula="rt ~ freq + (1 | id)").notes
    assert any("look alike" in note and "low." in note for note in notes)
