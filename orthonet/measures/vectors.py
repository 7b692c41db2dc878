"""Bridge vectors, and how alike two strings are by them or by a hand-made code."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, Progress, counted, examples, public, silent
from orthonet.lexicon.alphabet import MAX_LETTERS, normalise, split_letters
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.measures.codes import CODES
from orthonet.measures.items import as_list, given_strings
from orthonet.measures.readings import BATCH, batches, count_letters, faults, readable
from orthonet.measures.settings import ItemSettings, NearestSettings, SimilaritySettings
from orthonet.measures.typical import Typical
from orthonet.measures.vowel_slots import vowel_slots
from orthonet.models.loading import open_model
from orthonet.models.model import Model
from orthonet.tables.carrying import carry
from orthonet.tables.word_lists import Pairs, Strings

if TYPE_CHECKING:
    from orthonet.models.network import Network


@public(ItemSettings)
def encode(settings: ItemSettings) -> np.ndarray:
    """The first member's bridge vector for each string, a row each, in float32.

    >>> import orthonet
    >>> orthonet.encode(["jump", "jumps"], "reference").shape
    (2, 500)
    """
    strings, model = given_strings(settings), open_model(settings.model)
    return _vectors(model.first, readable(strings, model.corpus.alphabet), settings.progress)


def vector_table(strings: Strings, vectors: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(vectors, columns=[f"v{n + 1}" for n in range(vectors.shape[1])])
    table.insert(0, "item", strings.items)
    return carry(table, strings.others)


def similarity_table(pairs: Pairs, values: np.ndarray) -> pd.DataFrame:
    return carry(pd.DataFrame(pairs.strings).assign(similarity=values), pairs.others)


@public(SimilaritySettings)
def similarity(settings: SimilaritySettings) -> np.ndarray:
    """How alike each pair of strings is, where 1 is identical.

    With ``code="bridge"`` it is the cosine of their centred bridge vectors. The other codes need
    no model, and give the share of the second string that the first matches.

    >>> import orthonet
    >>> orthonet.similarity(["jugde", "judpe"], ["judge", "judge"], code="slot").tolist()
    [0.6, 0.8]
    """
    first, second, code = as_list(settings.first), as_list(settings.second), settings.code
    if len(first) != len(second):
        raise OrthonetError(f"Give as many second strings ({len(second)}) as first ({len(first)}).")
    if code != "bridge":
        pairs = zip(map(_letters, first), map(_letters, second), strict=True)
        return np.array([CODES[code](*pair) for pair in pairs], dtype=float)
    model = open_model(settings.model)
    sides = [readable(side, model.corpus.alphabet) for side in (first, second)]
    space, cosines = _Space(model), []
    for start in range(0, len(first), 8 * BATCH):
        left, right = (space.place(side[start : start + 8 * BATCH]) for side in sides)
        cosines.append((left * right).sum(1, dtype=float))
        settings.progress("similarity", start + len(left), len(first))
    return np.concatenate(cosines).clip(-1, 1).round(5)


@public(NearestSettings)
def nearest(settings: NearestSettings) -> pd.DataFrame:
    """The ``count`` words of the lexicon that are most like each string, itself aside.

    >>> import orthonet
    >>> list(orthonet.nearest("jugde", "reference", count=3))
    ['item', 'rank', 'word', 'similarity']
    """
    strings, model, count = given_strings(settings), open_model(settings.model), settings.count
    alphabet, known = model.corpus.alphabet, load_lexicon(model.corpus, settings.lexicon)
    spellings = readable(strings, alphabet)
    unreadable = faults(known.words, alphabet)
    words = np.array([word for word in known.words if word not in unreadable], object)
    notes = [model.note, f"Searched {len(words):,} words of the lexicon {known.name}."]
    if len(words) < len(known.words):
        notes.append(f"The model cannot read its other {len(known.words) - len(words):,}.")
    space = _Space(model)
    places, rows, inputs = space.place(words.tolist(), settings.progress), [], []
    for number, (item, place) in enumerate(zip(strings, space.place(spellings), strict=True)):
        cosines = places @ place
        top = np.argpartition(-cosines, min(count, len(words) - 1))[: count + 1]
        ranked = top[np.argsort(-cosines[top])]
        best = [row for row in ranked if words[row] != spellings[number]][:count]
        rows += [(item, rank, words[row], cosines[row]) for rank, row in enumerate(best, 1)]
        inputs += [number] * len(best)
    table = pd.DataFrame(rows, columns=["item", "rank", "word", "similarity"])
    table = carry(table.astype({"similarity": float}).round(5), strings.others, inputs)
    table.attrs["notes"] = (*strings.notes, *notes)
    return table


@public(ItemSettings)
def word_map(settings: ItemSettings) -> pd.DataFrame:
    """Each string's place, ``x`` and ``y``, on the plane that best keeps their similarities.

    These are the first two principal components. ``attrs["variance"]`` has their shares.

    >>> import orthonet
    >>> orthonet.word_map(["cat", "cot", "mouse"], "reference").shape
    (3, 3)
    """
    strings, model = given_strings(settings), open_model(settings.model)
    spellings = readable(strings, model.corpus.alphabet)
    if len(set(spellings)) < 3:
        raise OrthonetError("A map needs at least three different strings.")
    places = _Space(model).place(spellings, settings.progress)
    left, sizes, _ = np.linalg.svd(places - places.mean(0), full_matrices=False)
    if len(sizes) < 2:
        raise OrthonetError("A map needs a model whose bridge has at least two units.")
    x, y = (left[:, :2] * sizes[:2]).T
    table = carry(pd.DataFrame({"item": strings.items, "x": x, "y": y}), strings.others)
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


def _vectors(
    network: "Network", spellings: Sequence[str], progress: Progress = silent
) -> np.ndarray:
    vectors = np.empty((len(spellings), network.vectors(spellings[:1]).shape[1]), np.float32)
    for rows, batch in batches(spellings, "vectors", progress):
        vectors[rows] = network.vectors(batch)
    return vectors


def code_warnings(strings: Sequence[str], code: str) -> list[str]:
    """The strings of which a vowel-centred code has no slot for every letter."""
    if not code.startswith("vowel-"):
        return []
    lossy = [
        string
        for string in dict.fromkeys(strings)
        if len(vowel_slots(letters := _letters(string), from_right=code == "vowel-rl"))
        < len(letters)
    ]
    cause = f"Warning: {code} has too few slots for {counted(len(lossy), 'string')}"
    return [f"{cause}, and ignores some letters of {examples(lossy)}."] if lossy else []


def _letters(item: str) -> list[str]:
    letters = split_letters(normalise(item))
    if not 0 < len(letters) <= MAX_LETTERS:
        raise OrthonetError(
            f"A string must have 1 to {MAX_LETTERS} letters; {item[:20]!r} has "
            f"{len(letters):,}. Correct or remove it."
        )
    return letters
