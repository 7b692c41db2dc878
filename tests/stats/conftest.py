"""A simulated study, and what R gives for it. The calls are in the scripts in data/."""

from pathlib import Path

import pandas as pd
import pytest

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def from_r():
    texts = [(DATA / name).read_text() for name in ("reference.csv", "slopes.csv")]
    lines = [line for text in texts for line in text.splitlines()[1:]]
    pairs = (line.split(",") for line in lines)
    return {name: [float(value) for value in values.split()] for name, values in pairs}


@pytest.fixture(scope="session")
def designs():
    full = pd.read_csv(DATA / "simulated.csv")
    gaps, sparse = full[full.draw > 0.1], full[full.draw > 0.65]
    return {
        "d": full,
        "gaps": gaps,
        "sparse": sparse,
        "repeats": pd.concat([gaps, sparse.assign(rating=(sparse.rating + 1).clip(upper=5))]),
        "swapped": full[full.item <= "i07"],
    }


@pytest.fixture(scope="session")
def per_item():
    return lambda frame, column: frame.groupby("item")[column].first().to_numpy(float)


@pytest.fixture(scope="session")
def trials_of():
    """Trials from a list of rows, one for each rater, with None for a missing rating."""
    from orthonet.stats.trials import Trials

    def build(rows):
        long = [
            (f"p{rater:03}", f"i{item:04}", rating)
            for rater, row in enumerate(rows)
            for item, rating in enumerate(row)
            if rating is not None
        ]
        return Trials.from_frame(pd.DataFrame(long, columns=["participant", "item", "rating"]))

    return build


@pytest.fixture(params=["sparse algebra", "dense algebra"])
def algebra(request, monkeypatch):
    """Each way of holding a mixed model's equations, and in several chunks as large data are."""
    from orthonet.stats.mixed import equations

    monkeypatch.setattr(equations, "_SPARSE_COST", 1e9 if request.param == "dense algebra" else 0)
    monkeypatch.setattr(equations, "_CHUNK", 200)
