"""Bridge vectors, and how alike two strings are by them or by a hand-made code."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import torch

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.progress import Progress, silent
from orthonet.lexicon.alphabet import MAX_LETTERS, normalise, split_letters
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.lexicon.settings import CorpusSource
from orthonet.measures.codes import CODES
from orthonet.measures.readings import (
    BATCH,
    as_list,
    batches,
    count_letters,
    faults,
    readable,
)
from orthonet.measures.typical import Typical
from orthonet.models.loading import ModelSource, load_model
from orthonet.models.model import Model
from orthonet.models.network import Network

MOST_NEAREST = 1000


def encode(
    items: Iterable[str], model: ModelSource = None, *, progress: Progress = silent
) -> np.ndarray:
    """The first member's bridge vector for each string, a row each, in float32."""
    model = load_model(model)
    return _vectors(model.first, readable(as_list(items), model.corpus.alphabet), progress)


def similarity(
    first: Iterable[str],
    second: Iterable[str],
    model: ModelSource = None,
    *,
    code: str = "bridge",
    progress: Progress = silent,
) -> np.ndarray:
    """How alike each pair of strings is, where 1 is identical.

    With ``code="bridge"`` it is the cosine of their centred bridge vectors. ``"slot"``,
    ``"open-bigram"`` and ``"spatial"`` need no model, and give the share of the second string
    that the first matches.
    """
    check_choice("code", code, defaults.CODES)
    first, second = as_list(first), as_list(second)
    if len(first) != len(second):
        raise OrthonetError(f"Give as many second strings ({len(second)}) as first ({len(first)}).")
    if code != "bridge":
        pairs = zip(map(_letters, first), map(_letters, second), strict=True)
        return np.array([CODES[code](*pair) for pair in pairs], dtype=float)
    model = load_model(model)
    sides = [readable(side, model.corpus.alphabet) for side in (first, second)]
    space, cosines = _Space(model), []
    for start in range(0, len(first), 8 * BATCH):
        left, right = (space.place(side[start : start + 8 * BATCH]) for side in sides)
        cosines.append((left * right).sum(1, dtype=float))
        progress("similarity", start + len(left), len(first))
    return np.concatenate(cosines).clip(-1, 1).round(5)


def nearest(
    items: Iterable[str],
    model: ModelSource = None,
    *,
    count: int = 10,
    lexicon: CorpusSource | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The ``count`` words of the lexicon that are most like each string, itself aside."""
    items, model = as_list(items), load_model(model)
    if not 1 <= count <= MOST_NEAREST:
        raise OrthonetError(f"Ask for 1 to {MOST_NEAREST:,} nearest words; got {count}.")
    alphabet, known = model.corpus.alphabet, load_lexicon(model.corpus, lexicon)
    spellings = readable(items, alphabet)
    unreadable = faults(known.words, alphabet)
    words = np.array([word for word in known.words if word not in unreadable], object)
    notes = [model.note, f"Searched {len(words):,} words of the lexicon {known.name}."]
    if len(words) < len(known.words):
        notes.append(f"The model cannot read its other {len(known.words) - len(words):,}.")
    space = _Space(model)
    places, rows = space.place(words.tolist(), progress), []
    for item, spelling, place in zip(items, spellings, space.place(spellings), strict=True):
        cosines = places @ place
        top = np.argpartition(-cosines, min(count, len(words) - 1))[: count + 1]
        best = [row for row in top[np.argsort(-cosines[top])] if words[row] != spelling][:count]
        rows += [(item, rank, words[row], cosines[row]) for rank, row in enumerate(best, 1)]
    table = pd.DataFrame(rows, columns=["item", "rank", "word", "similarity"])
    table = table.astype({"similarity": float}).round(5)
    table.attrs["notes"] = tuple(notes)
    return table


def word_map(items: Iterable[str], model: ModelSource = None) -> pd.DataFrame:
    """Each string's place, ``x`` and ``y``, on the plane that best keeps their similarities.

    These are the first two principal components. ``attrs["variance"]`` has their shares.
    """
    items, model = as_list(items), load_model(model)
    spellings = readable(items, model.corpus.alphabet)
    if len(set(spellings)) < 3:
        raise OrthonetError("A map needs at least three different strings.")
    places = _Space(model).place(spellings)
    left, sizes, _ = np.linalg.svd(places - places.mean(0), full_matrices=False)
    if len(sizes) < 2:
        raise OrthonetError("A map needs a model whose bridge has at least two units.")
    table = pd.DataFrame({"item": items, "x": left[:, 0] * sizes[0], "y": left[:, 1] * sizes[1]})
    table.attrs["variance"] = tuple(sizes[:2] ** 2 / (sizes**2).sum())
    return table


class _Space:
    """Unit vectors whose products are cosines, averaged over members.

    Each vector is centred on the corpus's words of its own length, since length would otherwise
    outweigh the letters. A narrow or noisy bridge follows readers best, so those members are used
    if the model has any.
    """

    def __init__(self, model: Model) -> None:
        squeezed = [m.network for m in model.members if m.role in ("narrow", "noisy")]
        with_vectors = [m.network for m in model.members if m.role != "prediction"]
        self.networks = squeezed or with_vectors or [model.first]
        self.alphabet = model.corpus.alphabet
        typical = Typical(model.corpus)
        self.centres = [
            typical.means_by_length(_vectors(network, typical.words)) for network in self.networks
        ]

    def place(self, spellings: Sequence[str], progress: Progress = silent) -> np.ndarray:
        parts, lengths = [], count_letters(spellings, self.alphabet)
        for network, centres in zip(self.networks, self.centres, strict=True):
            vectors = _vectors(network, spellings, progress) - centres[lengths]
            parts.append(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-30))
        return np.hstack(parts) / len(parts) ** 0.5


@torch.no_grad()
def _vectors(network: Network, spellings: Sequence[str], progress: Progress = silent) -> np.ndarray:
    vectors = np.empty((len(spellings), network.vectors(spellings[:1]).shape[1]), np.float32)
    for rows, batch in batches(spellings, "vectors", progress):
        vectors[rows] = network.vectors(batch)
    return vectors


def _letters(item: str) -> list[str]:
    letters = split_letters(normalise(item))
    if not 0 < len(letters) <= MAX_LETTERS:
        raise OrthonetError(
            f"A string must have 1 to {MAX_LETTERS} letters; {item[:20]!r} has "
            f"{len(letters):,}. Correct or remove it."
        )
    return letters
