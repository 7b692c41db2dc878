"""What a probing study found, and the paper's analyses of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from orthonet.bee.probe.metrics import METRICS
from orthonet.stats.estimates import mean_interval

CONTROL = "control"
LONGEST = 11
"""The paper's last length bin takes every token of this length or more."""


@dataclass(frozen=True)
class Probing:
    """What ``probe_embeddings`` returns.

    A run is a ``condition`` (a filter's name, or "control"), a ``split`` and a number of
    ``train_tokens``. It is ``full`` unless it is a lesser point of the curve over training size.
    The metrics are ``em``, ``chrf`` and ``levenshtein``, each from 0 to 100.

    Attributes
    ----------
    name : str
        The source of the embeddings.
    vocabulary : int
        The number of tokens that were used.
    settings : dict
        The study's main settings, and the ``sha256`` of its tokens and vectors.
    spellings : pandas.DataFrame
        A row for each test token of each run.
    notes : tuple of str
        What the user should know about the study.
    """

    name: str
    vocabulary: int
    settings: dict[str, Any]
    spellings: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]

    @property
    def runs(self) -> pd.DataFrame:
        """The mean metrics of each run."""
        keys = ["condition", "split", "train_tokens", "full"]
        return self.spellings.groupby(keys, sort=False)[list(METRICS)].mean().reset_index()

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each condition: each metric's mean over splits, with its 95% interval."""
        return _over_splits(self._full, ["condition"], ["train_tokens"])

    @property
    def test_size(self) -> int:
        """The test tokens of a split, which are as many in every run."""
        return len(self.spellings) // len(self.runs)

    @property
    def curve(self) -> pd.DataFrame:
        """The metrics by training size, on the splits that were run at several sizes."""
        every, runs = self.spellings, ["condition", "split"]
        rows = every.merge(every.loc[~every["full"], runs].drop_duplicates())
        # A filter leaves a different number of tokens in each split.
        sizes = rows.groupby(["condition", "full"])["train_tokens"].transform("mean").round()
        rows["train_tokens"] = rows["train_tokens"].where(~rows["full"], sizes.astype(int))
        return _over_splits(rows, ["condition", "train_tokens"])

    @property
    def by_frequency(self) -> pd.DataFrame:
        """The metrics in about five bins of rank: 10,000 ranks each for RoBERTa."""
        width = int(float(f"{self.vocabulary / 5:.1g}"))
        count = math.floor(self.vocabulary / width + 0.5)
        bins = np.minimum((self._full["rank"] - 1) // width, count - 1)
        last = np.where(bins == count - 1, self.vocabulary, (bins + 1) * width)
        rows = self._full.assign(first_rank=bins * width + 1, last_rank=last)
        return _over_splits(rows, ["condition", "first_rank", "last_rank"])

    @property
    def by_length(self) -> pd.DataFrame:
        """The metrics by the number of symbols, marker included. 11 stands for 11 or more."""
        lengths = self._full["token"].map(len).clip(upper=LONGEST)
        return _over_splits(self._full.assign(length=lengths), ["condition", "length"])

    @property
    def errors(self) -> pd.DataFrame:
        """The last filter's misspellings, in the test set's random order, beside the control's."""
        full = self._full
        condition = CONTROL if self.settings["control"] else self.settings["filters"][-1]
        wrong = full[(full["condition"] == condition) & (full["em"] == 0)]
        table = wrong[["condition", "split", "token", "output"]].reset_index(drop=True)
        control = full.loc[full["condition"] == CONTROL, ["split", "token", "output"]]
        if condition == CONTROL or control.empty:
            return table
        return table.merge(control.rename(columns={"output": CONTROL}), how="left")

    def to_dict(self) -> dict[str, Any]:
        """The first condition's metrics, then every condition and every run."""
        summary = self.summary
        conditions = summary.astype(object).where(summary.notna(), None).to_dict("records")
        return (
            {metric: conditions[0][metric] for metric in METRICS}
            | {"embeddings": self.name, "vocabulary": self.vocabulary, **self.settings}
            | {"conditions": conditions, "runs": self.runs.to_dict("records")}
        )

    @property
    def _full(self) -> pd.DataFrame:
        return self.spellings[self.spellings["full"]]


def _over_splits(rows: pd.DataFrame, keys: list[str], counts: Sequence[str] = ()) -> pd.DataFrame:
    """For each value of ``keys``, the mean of the splits' means and its t interval."""
    records = []
    for values, group in rows.groupby(keys):
        means = group.groupby("split")[[*counts, *METRICS]].mean()
        record = dict(zip(keys, values, strict=True))
        record |= {"splits": len(means), "test_tokens": len(group)}
        record |= {count: round(means[count].mean()) for count in counts}
        for metric in METRICS:
            mean = mean_interval(means[metric])
            low, high = np.clip(np.array([mean.low, mean.high], float), 0, 100)
            record |= {metric: mean.value, f"{metric}_low": low, f"{metric}_high": high}
        records.append(record)
    order = list(rows["condition"].unique())
    return pd.DataFrame(sorted(records, key=lambda record: order.index(record["condition"])))
