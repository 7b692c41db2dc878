"""Studies in random shapes with random mistakes: the right trials or a refusal, and never other
trials. Each remedy is pasted into the command line as it is printed.
"""

import json
import random
import shlex

import pandas as pd
import pytest

ITEMS = [a + b for a in ("bl", "str", "zg", "n") for b in ("ick", "ull", "elp", "an")]


def simulate(draw):
    """The true trials, and whether they are times."""
    timed = draw.random() < 0.4
    ids = draw.choice(
        [["p1", "p2", "p3", "p4", "p5"], ["1.1", "1.10", "007", "7"], ["Ann", "Bo", "Cy"]]
    )
    items = draw.sample(ITEMS, draw.randint(10, 16))
    top = draw.choice([5, 7])
    rows = [
        (who, item, draw.randint(400, 1200) if timed else 1 + (n + draw.randrange(2) + m) % top)
        for m, who in enumerate(ids)
        for n, item in enumerate(draw.sample(items, len(items)))
    ]
    return pd.DataFrame(rows, columns=["participant", "item", "value"]), timed


def code(table, draw, timed):
    rows = draw.sample(list(table.index), 2)
    table.loc[rows, "value"] = draw.choice([-999, 0, -1, 99999] if timed else [-9, 99, -1, 55, 999])
    return table, rows


def date(table, draw, timed):
    rows = draw.sample(list(table.index), 1)
    table.loc[rows, "value"] = draw.choice(["03. Apr", "2-May", "2026-04-03"])
    return table, rows


def blank(table, draw, timed):
    rows = draw.sample(list(table.index), 3)
    table.loc[rows, "value"] = draw.choice(["", "NA", "None"])
    return table, rows


def units(table, draw, timed):
    rows = table.index[table.participant == table.participant.iloc[-1]]
    table.loc[rows, "value"] = [it / 1000 if timed else it * 14 for it in table.value[rows]]
    return table, rows


def timeouts(table, draw, timed):
    if not timed:
        return table, []
    rows = draw.sample(list(table.index), 3)
    table["response"] = [draw.choice("fj") for _ in table.index]
    table.loc[rows, ["response", "value"]] = [draw.choice(["", "None"]), draw.choice([0, 2000])]
    return table, rows


def norm(table, draw, timed):
    norms = {item: round(draw.uniform(1, 9), 2) for item in ITEMS}
    return table.assign(**{draw.choice(["AoA_Rating", "score"]): table["item"].map(norms)}), []


def second_question(table, draw, timed):
    column = draw.choice(["task", "screen", "label"])
    other = table.assign(value=draw.sample(list(table.value), len(table)), **{column: "sure"})
    return pd.concat([table.assign(**{column: "wordlike"}), other]).sort_index(kind="stable"), []


def waiting(table, draw, timed):
    other = table.assign(value=[draw.randint(100, 300) if timed else "space" for _ in table.index])
    if timed:
        table, other = (
            table.assign(response=table.get("response", "j")),
            other.assign(response="space"),
        )
    return pd.concat([other, table]).sort_index(kind="stable"), []


def store(table, draw, timed, save):
    """The table in one of the shapes that it can take."""
    name = draw.choice(["rt", "RT", "response_time"] if timed else ["rating", "Response", "slider"])
    options = ["--rating", name] if timed else []
    shape = draw.choice(
        ["long", "files", "program", *["by rater", "by item"] * (table.shape[1] == 3)]
    )
    how = {"sep": draw.choice(",;\t"), "lineterminator": draw.choice(["\n", "\r\n"])}
    encoding = draw.choice(["utf-8", "utf-8-sig", "utf-16"])
    if shape.startswith("by") and not timed and not table.duplicated(["participant", "item"]).any():
        wide = table.pivot(index="participant", columns="item", values="value")
        return [save((wide.T if shape == "by item" else wide).to_csv(**how), "a.csv", encoding)]
    table = table.rename(columns={"value": name})
    if shape == "files":
        for who, rows in table.groupby("participant"):
            save(
                rows.drop(columns="participant").to_csv(index=False, **how),
                f"d/{who}.csv",
                encoding,
            )
        return ["d", *options]
    if shape == "program":
        table = table.assign(
            **draw.choice([{"expName": "x"}, {"subject_nr": table.participant, "logfile": "x"}])
        )
    table = table[draw.sample(list(table.columns), table.shape[1])]
    return [save(table.to_csv(index=False, **how), "a.csv", encoding), *options]


def outcomes(run, arguments, depth=0):
    """What is read after each chain of remedies. With no question, that is one reading."""
    result = run("rate-compare", *arguments, "--dry-run", "--json")
    if not result.exit_code:
        yield {
            it["participant"]: (it["ratings"], round(it["mean"], 6))
            for it in json.loads(result.stdout)["raters"]
        }
        return
    remedies = [
        line.partition("  (")[0] for line in result.stderr.splitlines() if line.startswith("  --")
    ]
    assert remedies and depth < 5, (arguments, result.stderr)
    for remedy in remedies:
        yield from outcomes(run, [*arguments, *shlex.split(remedy)], depth + 1)


@pytest.mark.parametrize("seed", range(120))
def test_the_right_trials_or_a_question_that_leads_to_them(run, save, seed):
    draw = random.Random(seed)
    truth, timed = simulate(draw)
    table = truth.astype(object)
    for kinds in ((code, date, blank, units, timeouts), (norm,), (second_question, waiting)):
        if draw.random() < 0.5:
            table, lost = draw.choice(kinds)(table, draw, timed)
            truth = truth.drop(lost)
    right = {who: (len(it), round(it.mean(), 6)) for who, it in truth.groupby("participant").value}
    assert right in list(outcomes(run, store(table, draw, timed, save)))
