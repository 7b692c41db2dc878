"""What a model trained on pairs puts out, and how near that is to the targets."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from rapidfuzz.distance import Levenshtein

from orthonet.core import Progress, silent
from orthonet.lexicon.corpus import Corpus
from orthonet.measures.readings import batches, count_letters
from orthonet.models.model import Model

NO_TARGET = (
    "This model turns one kind of sequence into another, so a lone string has no target, and no "
    "correct, P or wordlikeness. For those, use a model trained on a word list."
)


def spell(model: Model, spellings: Sequence[str], progress: Progress = silent) -> np.ndarray:
    """The output for each input, which runs until the network ends it."""
    from orthonet.models.sequence_encoder import OVERRUN, SequenceEncoder

    corpus, network = model.corpus, cast(SequenceEncoder, model.members[0].network)
    longest = int(count_letters(corpus.targets or (), network.outputs.alphabet).max()) + OVERRUN
    output = np.empty(len(spellings), object)
    for rows, batch in batches(spellings, "output", progress):
        output[rows] = network.spell(batch, longest)
    return output


def compare(model: Model, pairs: Corpus, progress: Progress = silent) -> tuple[float, float]:
    """The share of outputs that equal their target, and the edits needed for each target symbol."""
    split = (pairs.target_alphabet or pairs.alphabet).split
    targets = [split(target) for target in pairs.targets or ()]
    outputs = map(split, spell(model, pairs.words, progress))
    edits = np.array([Levenshtein.distance(*pair) for pair in zip(outputs, targets, strict=True)])
    return float(np.mean(edits == 0)), float(edits.sum() / sum(map(len, targets)))
