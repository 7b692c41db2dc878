"""A model's figures, to set beside the paper's."""

from functools import cache

import numpy as np

import orthonet
from orthonet.analysis.replicate.published import table_1

SHORTEST = ["a", "I", "in", "at", "you"]


@cache
def design() -> list[str]:
    return orthonet.make_nonwords(iterations=5)["nonword"].tolist()


def profile(model) -> dict[str, float]:
    """For a model of cmu_wsj. ``length_r2`` is for P in the 600-item design."""
    model = orthonet.load_model(model)
    found = orthonet.evaluate(model)
    short = found.by_length.query("set == 'words' and length <= 3")
    one_syllable = found.by_syllables.query("set == 'words' and syllables == 1")
    scores = orthonet.score(design(), model, measures=["P", "length"])
    return {name: getattr(found, name) for name in ("words", "legal", "legal_5", "illegal")} | {
        "up_to_3_letters": np.average(short["exact"], weights=short["count"]),
        "monosyllables": one_syllable["exact"].item(),
        "of_the_shortest": orthonet.score(SHORTEST, model, measures=["correct"])["correct"].sum(),
        "length_r2": scores["P"].corr(scores["length"]) ** 2,
        "table_1": table_1(model)[1],
    }
