"""OLD20 and N, which one search of the lexicon gives."""

import numpy as np

from orthonet.lexicon.neighbours import neighbourhood
from orthonet.measures.measure import Measure, Sample


def _search(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    return neighbourhood(sample.strings, sample.materials.lexicon, progress=sample.progress)


OLD20 = Measure(
    "old20",
    "OLD20",
    lambda sample: sample.once(_search)[0],
    needs="lexicon",
    step=0.12,
    label="OLD20",
)
# Matching takes this step on the square root of N.
N = Measure(
    "n",
    "Coltheart's N",
    lambda sample: sample.once(_search)[1],
    needs="lexicon",
    kind="count",
    step=0.7,
    label="N",
)
