"""Every measure of a list of strings, as one table."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError, check_choice
from orthonet.core.progress import Progress, silent
from orthonet.lexicon.neighbours import Lexicon, load_lexicon, neighbourhood
from orthonet.lexicon.ngrams import NgramModel, bigram_frequency
from orthonet.lexicon.pairs import translates
from orthonet.lexicon.settings import CorpusSource
from orthonet.measures import readings
from orthonet.measures.catalogue.p import p_measure
from orthonet.measures.catalogue.wordlikeness import wordlikeness
from orthonet.measures.translation import NO_TARGET, spell
from orthonet.models.loading import ModelSource, load_model
from orthonet.models.model import Model

MEASURES = defaults.MEASURES
_NEED_TARGET = {"correct", "P", "wordlikeness"}


def score(
    items: Iterable[str],
    model: ModelSource = None,
    *,
    lexicon: CorpusSource | Lexicon | None = None,
    measures: Sequence[str] | None = None,
    skip_unreadable: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row for each string, in order, with ``measures`` (default: all) as columns.

    ``lexicon`` holds the words that ``old20`` and ``n`` count. A string with a letter outside the
    model's alphabet is an error, or with ``skip_unreadable`` a row of missing values.
    ``attrs["notes"]`` names the model and the lexicon.
    """
    items, model = readings.as_list(items), load_model(model)
    alphabet, notes = model.corpus.alphabet, [model.note]
    for name in measures or ():
        check_choice("A measure", name, dict.fromkeys((*MEASURES, *available(model))))
    wanted = [name for name in measures or MEASURES if name in MEASURES]
    if translates(model.corpus) and _NEED_TARGET.intersection(wanted):
        if measures:
            raise OrthonetError(NO_TARGET)
        wanted = [name for name in wanted if name not in _NEED_TARGET]
        notes.append(NO_TARGET)

    spellings = [alphabet.normalise(item) for item in items]
    faults = readings.faults(spellings, alphabet)
    distinct = [spelling for spelling in dict.fromkeys(spellings) if spelling not in faults]
    if faults:
        if not (skip_unreadable and distinct):
            raise readings.refusal(faults, alphabet)
        notes.append(f"Left empty the rows of {readings.describe(faults)}.")

    columns = _from_words(distinct, model, wanted, lexicon, notes, progress)
    columns |= _from_networks(distinct, model, wanted, progress)
    table = pd.DataFrame(
        {name: columns[name] for name in wanted} | model.first.covariates(distinct)
    )
    if faults:
        table = table.astype(dict.fromkeys(table.select_dtypes("integer"), "Int64"))
    table = table.set_axis(distinct).reindex(spellings).reset_index(drop=True)
    table.insert(0, "item", items)
    table.attrs["notes"] = tuple(notes)
    return table


def available(model: Model) -> tuple[str, ...]:
    """The numeric columns that ``score`` gives with this model."""
    lacking = {"output"} | (_NEED_TARGET if translates(model.corpus) else set())
    covariates = model.first.covariates(model.corpus.words[:1])
    return (*(name for name in MEASURES if name not in lacking), *covariates)


def _from_networks(
    spellings: list[str], model: Model, wanted: list[str], progress: Progress
) -> dict[str, Any]:
    if not (_NEED_TARGET | {"output"}).intersection(wanted):
        return {}
    if translates(model.corpus):
        return {"output": spell(model, spellings, progress)}
    first = readings.read_all(model.first, spellings, model.corpus.alphabet, "P", progress)
    columns = {
        "correct": first.correct.astype(int),
        "output": first.output,
        "P": p_measure(first.totals()),
    }
    if "wordlikeness" in wanted:
        columns["wordlikeness"] = wordlikeness(model, spellings, first, progress)
    return columns


def _from_words(
    spellings: list[str],
    model: Model,
    wanted: list[str],
    source: CorpusSource | Lexicon | None,
    notes: list[str],
    progress: Progress,
) -> dict[str, np.ndarray]:
    corpus = model.corpus
    columns = {"length": readings.count_letters(spellings, corpus.alphabet)}
    if "ngram" in wanted:
        columns["ngram"] = NgramModel(corpus).per_letter(spellings)
    if "bigram" in wanted:
        columns["bigram"] = bigram_frequency(corpus, spellings)
    if "old20" in wanted or "n" in wanted:
        lexicon = load_lexicon(corpus, source)
        notes.extend(lexicon.notes)
        columns["old20"], columns["n"] = neighbourhood(spellings, lexicon, progress=progress)
    return columns
