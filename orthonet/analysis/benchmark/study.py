"""One study's responses, as a mean for each item that every model can read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import pandas as pd

from orthonet.analysis.benchmark.settings import BenchmarkSettings
from orthonet.analysis.benchmark.study_file import Entry, as_toml
from orthonet.analysis.items import languages_and_items, respelled
from orthonet.core import OrthonetError, counted, examples, say, warning
from orthonet.core.files import ReplacesInput
from orthonet.core.notes import worded
from orthonet.exclusions.ratings import Ratings, read_ratings
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.measures import language, readings, registry
from orthonet.models.model import Model
from orthonet.stats.estimates import varies
from orthonet.stats.trials import Trials

FEWEST_ITEMS = 5
_MIXED = 0.2


@dataclass(frozen=True, eq=False)
class BenchmarkStudy:
    """``partial`` names what is partialled out. ``columns`` has those that the file gave."""

    name: str
    trials: Trials = field(repr=False)
    item_means: bool
    partial: list[str]
    columns: pd.DataFrame = field(repr=False)
    notes: list[str] = field(repr=False)
    #: How many trials each rule left out.
    exclusions: dict[str, int]

    @property
    def items(self) -> list[str]:
        return self.trials.items.tolist()


@contextmanager
def about(name: str) -> Iterator[None]:
    """An error inside names the study, and words its remedies as lines of the file."""
    with worded(as_toml):
        try:
            yield
        except ReplacesInput:
            raise
        except OrthonetError as error:
            cause = say("Study {}: {}", name, error.cause)
            raise OrthonetError(cause, error.remedy, error.choices) from error


def read_study(
    entry: Entry, models: Sequence[Model], settings: BenchmarkSettings
) -> BenchmarkStudy:
    """A column of the file wins over a measure of its name, unless that is a usual one."""
    measures = {name.lower(): name for name in registry.NUMERIC}
    partial = list(dict.fromkeys(measures.get(name.lower(), name) for name in entry.partial))
    keep = [name for name in partial if name not in registry.DEFAULT]
    with about(entry.name):
        if taken := {"participant", "item", "rating"}.intersection(keep):
            raise OrthonetError(f"The {min(taken)} cannot be partialled out.", "Name a measure.")
        ratings = read_ratings(entry.files, keep=keep, **entry.reader)
        frame, notes = ratings.trials, list(ratings.notes)
        own = [name for name in keep if name in frame]
        if unknown := [name for name in keep if name not in own and name not in registry.NUMERIC]:
            raise OrthonetError(
                f"`partial` names {unknown[0]!r}, which is no column of numbers and no measure.",
                f"The measures are {', '.join(registry.NUMERIC)}.",
            )
        language.check_models(models, *languages_and_items(ratings), settings, ours=ratings.is_ours)
        ratings = _usable(ratings, models, own, notes)
        frame = ratings.trials
        if entry.reverse:
            frame = frame.assign(rating=-frame["rating"])
            notes.append(f"Reversed the sign of {ratings.rating_name}.")
        if (count := frame["item"].nunique()) < FEWEST_ITEMS:
            cause = f"It has {counted(count, 'item')} that can be scored, and needs {FEWEST_ITEMS}."
            raise OrthonetError(cause, say("Check {item} and {where}, and the models' letters."))
        trials = Trials.from_frame(frame)
        notes += _mixed(trials.items.tolist(), models[0])
        if not varies(trials.item_means):
            raise OrthonetError("Every item has the same mean.", say("Check {rating}."))
    by_item = frame.groupby("item")[own]
    for name in own:
        how = ", as item means" if (by_item.nunique()[name] > 1).any() else ""
        notes.append(f"Partialled out the file's column {name}{how}.")
    if measured := [name for name in partial if name not in own]:
        notes.append(f"Partialled out orthonet's {', '.join(measured)}.")
    columns = by_item.mean().reindex(trials.items)
    exclusions = ratings.log.exclusions()
    return BenchmarkStudy(
        entry.name, trials, ratings.item_means, partial, columns, notes, exclusions
    )


def _mixed(items: list[str], model: Model) -> list[str]:
    """An r over words and nonwords together says little about either."""
    known = set(load_lexicon(model.corpus).words)
    words = [item for item in items if item in known]
    if not 0 < len(words) < len(items):
        return []
    cause = f"{len(words):,} of the {len(items):,} items are real words: {examples(words)}."
    if min(len(words), len(items) - len(words)) < _MIXED * len(items):
        return [cause]
    return [warning(cause, say("Each r pools both kinds, unless {where} keeps one."))]


def _usable(ratings: Ratings, models: Sequence[Model], own: list[str], notes: list[str]) -> Ratings:
    """Every row of a study's results must be about the same items."""
    ratings = replace(ratings, trials=respelled(ratings.trials, models[0], notes))
    for model in models:
        items = ratings.trials["item"]
        if faults := _faults(items.unique().tolist(), model):
            which = f" ({model.name})" if len(models) > 1 else ""
            notes.append(warning(f"left out {readings.unreadable(faults)}{which}."))
            ratings = ratings.without(items.isin(faults), "of items that a model cannot read")
    for name in own:
        counts = ratings.trials.groupby("item")[name].count()
        if lacking := counts.index[counts == 0].tolist():
            number = counted(len(lacking), "item")
            notes.append(warning(f"left out {number} with no {name}: {examples(lacking)}."))
            rows = ratings.trials["item"].isin(lacking)
            ratings = ratings.without(rows, f"of items with no value of {name}")
    return ratings


def _faults(items: list[str], model: Model) -> dict[str, str]:
    alphabet = model.corpus.alphabet
    spellings = list(map(alphabet.normalise, items))
    faults = readings.faults(spellings, alphabet)
    if model.members[0].encoder.startswith("slots"):
        slots = readings.count_letters(model.corpus.words, alphabet).max()
        long = (spelling for spelling in spellings if len(alphabet.split(spelling)) > slots)
        faults |= dict.fromkeys(long, f"over {slots} letters")
    pairs = zip(items, spellings, strict=True)
    return {item: faults[spelling] for item, spelling in pairs if spelling in faults}
