"""The SDs that ``power`` assumes by default: python analyses/power_defaults.py HUMAN_DATA

The folder has freeman_2010.csv, elp_words.csv and hayes_white_2013.csv. Writes
results/power_defaults.csv, whose figures ``orthonet/stats/population.py`` repeats.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from result_files import publish

import orthonet
from orthonet.analysis.factorial.results import Analysis


def sds(analysis: Analysis, factor: str) -> pd.Series:
    found = analysis.random.set_index(["group", "term"])["sd"]
    rows = {
        "participant": ("participant", "(Intercept)"),
        "item": ("item", "(Intercept)"),
        "residual": ("Residual", ""),
        "participant-slope": ("participant", factor),
    }
    return pd.Series({name: found.get(row, np.nan) for name, row in rows.items()})


def lexical_decision(folder: Path) -> dict[str, pd.Series]:
    """Freeman's participants were slow, so their SDs are scaled to the mean time that the English
    Lexicon Project has for the same words."""
    trials = pd.read_csv(folder / "freeman_2010.csv", keep_default_na=False)
    words = trials[trials["stimulus"] == "word"]
    norms = pd.read_csv(
        folder / "elp_words.csv", na_values="#", keep_default_na=False, thousands=","
    )
    mean = norms.loc[norms["Word"].isin(words["item"]), "I_Mean_RT"].mean()
    times = orthonet.analyse(words, response="rt", factors="frequency", trim="0.2-3,2.5sd")
    in_ms = sds(times, "frequency") * mean / times.data.response.mean()
    accuracy = orthonet.analyse(words, response="correct", factors="frequency")
    error_rate = 1 - words["correct"].mean()
    return {
        "rt": pd.concat([pd.Series({"mean": mean}), in_ms]),
        "accuracy": pd.concat([pd.Series({"mean": 1 - error_rate}), sds(accuracy, "frequency")]),
    }


def ratings(folder: Path) -> pd.Series:
    """Magnitude estimates have no scale's points, so the SDs are in units of the residual's."""
    trials = pd.read_csv(folder / "hayes_white_2013.csv").query("Task == 'number'")
    columns = ["Subject", "Nonword", "TestOrControl", "LogResponse"]
    found = orthonet.analyse(
        trials[columns], response="LogResponse", factors="TestOrControl", as_is=True
    )
    spread = sds(found, "TestOrControl")
    return spread / spread["residual"]


if __name__ == "__main__":
    warnings.simplefilter("ignore", orthonet.OrthonetWarning)
    folder = Path(sys.argv[1])
    table = pd.DataFrame(lexical_decision(folder) | {"rating": ratings(folder)}).T
    table = table[["mean", "participant", "item", "residual", "participant-slope"]]
    publish("power_defaults", table.rename_axis("response").reset_index().round(3))
