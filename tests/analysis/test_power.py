"""``power`` against exact answers, and ``trials --simulate`` against what was planted."""

import io
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from orthonet import OrthonetError, analyse, make_trials, power
from orthonet.analysis.factorial.formula import parse
from orthonet.analysis.factorial.variables import make_design
from orthonet.lexicon.dictionaries import shipped
from orthonet.stats import population
from orthonet.stats.planted import crossed_terms, term_columns

WORDS = [word for word in shipped("common_english")[500:900] if len(word) > 3][:80]
RESULTS = Path(__file__).parents[2] / "analyses" / "results"


def lists(items=24, levels=2):
    """``a`` is a Latin square, and ``b`` is between items."""
    rows = [
        (WORDS[item], number + 1, "xyz"[(number + item) % levels], "uv"[2 * item // items])
        for number, item in product(range(levels), range(items))
    ]
    return pd.DataFrame(rows, columns=["item", "list_number", "a", "b"])


def sds(participant=80, item=40, residual=100, participant_slope=25, item_slope=20):
    return [f"{name}={sd}" for name, sd in locals().items()]


def of_t_test(effect, se, df):
    critical = stats.t.isf(0.025, df)
    return stats.nct.sf(critical, df, effect / se) + stats.nct.cdf(-critical, df, effect / se)


def test_with_only_participants_slopes_it_is_a_paired_t_test():
    given = sds(item=1e-3, residual=0.01, participant_slope=30, item_slope=0)
    found = power(lists(), effects="a=20", sds=given, participants=[8, 16, 30]).table
    exact = [of_t_test(20, 30 / n**0.5, n - 1) for n in (8, 16, 30)]
    assert found["power"].tolist() == approx(exact, abs=0.01)


def test_between_participants_it_is_a_t_test_of_two_samples():
    given = {"sds": sds(residual=1, item_slope=0), "participants": 24}
    found = power(lists(levels=1), factors="age=young,old", effects="age=70", **given)
    assert found.table["power"][0] == approx(of_t_test(70, 80 / 6**0.5, 22), abs=0.01)


def test_few_items_put_a_ceiling_on_power():
    found = power(lists(levels=1), effects="b=40", sds=sds(), items="24,96")
    few, many = found.samples.to_dict("records")
    assert few["ceiling"] == approx(of_t_test(40, 40 / 6**0.5, 22), abs=0.01)
    assert few["n_80"] is None and many["n_90"] is not None
    assert "no number of participants gives a power of 80%" in found.paragraph


def test_the_smallest_sample_is_balanced_and_one_step_fewer_is_too_few():
    found = power(lists(36, 3), effects="a=15,30", sds=sds())
    for name, target in {"n_80": 0.8, "n_90": 0.9}.items():
        sample = found.samples[name][0]
        fewer, enough = (found.curves.power(n, 36)["a",] for n in (sample - 3, sample))
        assert sample % 3 == 0 and fewer < target <= enough
    none, assumed, larger = found.sensitivity["n_80"].fillna(10**6)
    assert none < assumed < larger


@pytest.mark.parametrize("response", ["rt", "accuracy", "rating"])
def test_no_effect_is_found_one_time_in_twenty(response):
    found = power(lists(80), effects="a=0", response=response, participants=100)
    assert found.table["power"][0] == approx(0.05, abs=0.01)


def test_lost_trials_cost_as_much_as_a_larger_residual():
    given = {"effects": "a=25", "participants": 20}
    lossy = power(lists(), sds=sds(), error_rate=0.36, **given).table["power"][0]
    noisy = power(lists(), sds=sds(residual=125), error_rate=0, **given).table["power"][0]
    assert lossy == approx(noisy, abs=0.005)


@pytest.mark.parametrize(
    ("heading", "word", "other"),
    [("lexicality", "word", "pseudoword"), ("Lexicality", 1, 0), ("stimulus_type", "W", "NW")],
)
def test_fillers_and_pseudowords_add_no_power(heading, word, other):
    words = lists().assign(**{heading: word}, filler=0)
    others = words.assign(item=words["item"] + "o", **{heading: other})
    every = pd.concat([words, others, words.assign(item=words["item"] + "s", filler=1)])
    alone, beside = (
        power(table, effects="a=30", participants=20).table for table in (words, every)
    )
    assert beside["power"].equals(alone["power"]) and beside["items"].tolist() == [48]


def test_the_command_takes_a_folder_or_a_table_as_excel_saves_it(run, save):
    make_trials(lists().drop(columns="list_number"), rotate="a", by="item", out="study")
    table = lists().rename(columns={"list_number": "List Number", "a": "A"})
    save("My lists\n\n" + table.to_csv(index=False, sep=";"))
    flags = ["--factor", "a", "--effect", "a=30", "--participants", "20,30", "--items", "24,48"]
    printed = [run("power", source, *flags).stdout.lower() for source in ("study", "data.csv")]
    assert printed[0] == printed[1]
    found = pd.read_csv(io.StringIO(printed[0]))
    assert list(found) == ["term", "participants", "items", "power"]
    assert found["power"][0] < found["power"][1] < found["power"][3]


def test_the_report_credits_its_defaults(tmp_path):
    found = power(lists(), effects=["a=30", "a:b=40"], sds="item=30", report=tmp_path)
    assert found.sds["source"].tolist() == ["default", "given", "default", "default", "default"]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Freeman, E., Heathcote" in page and (tmp_path / "power_curves.pdf").exists()


def test_the_defaults_are_those_that_were_fitted():
    fitted = pd.read_csv(RESULTS / "power_defaults.csv", index_col="response")
    for response, defaults in population.DEFAULT_SDS.items():
        assert defaults == approx(fitted.loc[response, list(defaults)].to_dict(), rel=0.005)
    assert round(fitted["mean"]["rt"]) == population.MEAN_RT
    assert approx(1 - fitted["mean"]["accuracy"]) == population.ERROR_RATE


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effects": "a=30,40"}, "needs 1 size, and got 2"),
        ({"effects": "c=30"}, "no column 'c'"),
        ({"effects": "a=big"}, "takes values such as"),
        ({"effects": ["a:b=1", "b:a=2"]}, "twice"),
        ({"sds": "subject=30"}, "no SD 'subject'"),
        ({"sds": "residual=0"}, "above 0"),
        ({"participants": "2"}, "from 4 to 100,000"),
        ({"items": "1e9"}, "whole numbers"),
        ({"response": "accuracy"}, "as a proportion"),
        ({"response": "accuracy", "effects": "a=0.02", "sds": "item=1"}, "not in log odds"),
        ({"points": 5}, "no effect"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(OrthonetError, match=message):
        power(lists(), **{"effects": "a=30"} | options)


def test_a_mistyped_list_number_is_no_further_list():
    table = lists().astype({"list_number": str})
    table.loc[3, "list_number"] = "n/a"
    with pytest.raises(OrthonetError, match="List n/a has 1 trial"):
        power(table, effects="a=30")


def simulated(tmp_path, *, task, **options):
    stimuli = lists(80).drop(columns="list_number").assign(lexicality="word")
    make_trials(stimuli, rotate="a", by="item", task=task, out=tmp_path, **options)
    return pd.read_csv(tmp_path / "simulated.csv")


def test_a_pilot_gives_back_the_sds_and_effects_that_were_planted(tmp_path):
    planted = {"effects": ["a=30", "a:b=-40"], "sds": sds(80, 40, 60, 30, 25), "error_rate": 0.1}
    pilot = simulated(tmp_path, task="lexical-decision", simulate=120, **planted)
    model = analyse(pilot, response="rt", factors=["a", "b"])
    assert (
        abs(model.coefficients["estimate"][1:] - [30, 0, -40]) < 2.5 * model.coefficients["se"][1:]
    ).all()
    in_seconds = pilot[["participant", "item", "a", "b", "correct"]].assign(rt=pilot["rt"] / 1000)
    found = power(lists(80), effects=planted["effects"], pilot=in_seconds, sds="participant=70")
    assert found.sds["sd"].tolist() == approx([70, 40, 60, 30, 30, 30, 25], rel=0.25)
    assert found.sds["source"].tolist() == ["given", *["pilot"] * 6]
    assert found.curves.population.error_rate == approx(1 - pilot["correct"].mean())
    slopes = {part.group[0]: len(part.terms) - 1 for part in model.design.formula.random}
    assert slopes == {unit: len(terms) for unit, terms in found.curves.layout.slopes.items()}


@pytest.mark.parametrize("levels_of_pseudowords", [True, False])
def test_a_pilots_pseudowords_lend_it_neither_slopes_nor_errors(tmp_path, levels_of_pseudowords):
    given = {"task": "lexical-decision", "simulate": 24, "effects": "a=0"}
    words = simulated(tmp_path, sds=sds(60, 20, 50, 10, 0), **given).assign(lexicality=1)
    others = simulated(tmp_path, sds=sds(60, 20, 50, 90, 0), error_rate=0.3, seed=2, **given)
    others = others.assign(item=others["item"] + "o", lexicality=0)
    others["a"] = others["a"] if levels_of_pseudowords else ""
    pilot = pd.concat([words, others])[["participant", "item", "lexicality", "a", "correct", "rt"]]
    found = power(lists(), effects="a=30", pilot=pilot).curves.population
    assert found.sds["participant-slope of a"] < 25
    assert found.error_rate == approx(1 - words["correct"].mean())


def test_each_term_gets_its_own_slope_from_a_pilot(tmp_path):
    pilot = simulated(
        tmp_path, task="lexical-decision", simulate=30, sds=sds(60, 20, 40, 0, 0), effects="a=0"
    )
    slopes = np.random.default_rng(0).normal(0, 80, 30)[pd.factorize(pilot["participant"])[0]]
    pilot["rt"] += np.where((pilot["a"] == "x") == (pilot["b"] == "u"), 0.25, -0.25) * slopes
    found = power(lists(80), effects="a:b=30", participants=28, pilot=pilot)
    sd = np.hypot(slopes.std(), 4 * 40 / 80**0.5)
    assert found.table["power"][0] == approx(of_t_test(30, sd / 28**0.5, 27), abs=0.08)
    given = power(lists(80), effects="a:b=30", pilot=pilot, sds="participant-slope=5")
    assert given.sds.set_index("name")["sd"]["participant-slope"] == 5 and len(given.sds) == 5


def test_a_pilot_that_avoids_the_ends_keeps_its_scale(tmp_path):
    pilot = simulated(tmp_path, task="rating", simulate=12)[["participant", "item", "a", "rating"]]
    pilot["rating"] = pilot["rating"].clip(2, 6)
    found = power(lists(), effects="a=0.5", response="rating", pilot=pilot, points=7)
    assert f"{pilot['rating'].mean():.3g}, on a scale from 1 to 7" in found.paragraph


def test_sizes_are_planted_on_the_columns_that_analyse_has():
    trials = lists(12, 3).assign(c=lambda rows: np.array(list("pqr"))[rows.index // 3 % 3])
    formula = parse("rt ~ a * c + (1 | item)")
    design = make_design(formula, trials, ())
    ours = [term_columns(design.factors, term) for term in [(), *crossed_terms(["a", "c"])]]
    assert np.hstack(ours) == approx(design.fixed_matrix())


@pytest.mark.parametrize(
    ("task", "response", "column", "size"),
    [("rating", "rating", "rating", 0.8), ("lexical-decision", "accuracy", "correct", -0.1)],
)
def test_simulated_effects_are_in_the_responses_unit(tmp_path, task, response, column, size):
    given = {"response": response, "effects": f"a={size}", "sds": "item-slope=0"}
    trials = simulated(tmp_path, task=task, simulate=400, **given)
    assert trials.groupby("a")[column].mean().diff()["y"] == approx(size, rel=0.2)
    assert abs(np.log(trials.groupby("a")["rt"].mean()).diff()["y"]) < 0.01
