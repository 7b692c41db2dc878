"""The rules of exclusion in their order, and the responses that they leave."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, counted, examples, say, warning
from orthonet.exclusions import accuracy, conditions, runs, spoilt, trimming, value_checks
from orthonet.exclusions.accuracy import AccuracyBounds
from orthonet.exclusions.participants import check_participants
from orthonet.exclusions.questions import check_one_question
from orthonet.exclusions.settings import RatingsFile
from orthonet.exclusions.spellings import with_one_spelling
from orthonet.exclusions.values import as_numbers, as_ratings
from orthonet.exclusions.wrong_responses import without_errors
from orthonet.responses import names
from orthonet.responses.programs.own import ORTHONET
from orthonet.responses.reading import read_trials
from orthonet.responses.scales import parse_scale, point_of
from orthonet.responses.settings import RatingsSource, Variables
from orthonet.responses.times import is_time
from orthonet.responses.trials import KEPT, UNRATED, WAITING, TrialTable
from orthonet.tables.keys import key
from orthonet.tables.table import distinct, each
from orthonet.tables.variables import lookalikes
from orthonet.tables.writing import unguarded

_UNANSWERED = "with no response"


@dataclass(frozen=True, eq=False)
class Ratings:
    """``log`` has every row and its reason, and ``trials`` those that are left.

    The columns of ``trials`` are ``participant``, ``item`` and ``rating``, and its index is the
    log's. ``inaccurate`` lists the participants and items that went for their accuracy.
    """

    log: TrialTable = field(repr=False)
    trials: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]
    inaccurate: pd.DataFrame = field(repr=False)

    @property
    def item_means(self) -> bool:
        return self.log.item_means

    @property
    def rating_name(self) -> str:
        return self.log.response_name

    @property
    def is_ours(self) -> bool:
        """Whether orthonet's own experiment wrote the data."""
        return self.log.program is ORTHONET

    def column(self, name: str) -> pd.Series | None:
        """The text of one of the user's columns, row for row with ``trials``, if it has any."""
        if not self.log.table.lookup(name):
            return None
        cells = self.log.cells(self.log.table.find(name, "predictor"))[self.trials.index]
        if not cells.any():
            return None
        return pd.Series(each(cells, unguarded), self.trials.index, object, name)

    def without(self, rows: pd.Series, reason: str, *, report_none: bool = False) -> Self:
        """Leave out some more of ``trials``."""
        in_log = rows.reindex(self.log.frame.index, fill_value=False).to_numpy(bool)
        log = self.log.exclude(in_log, reason, report_none=report_none)
        return replace(self, log=log, trials=self.trials[~rows] if rows.any() else self.trials)


def read_ratings(sources: RatingsSource, *, keep: Sequence[str] = (), **options: Any) -> Ratings:
    """Read ratings and apply the ``options`` of ``RatingsFile``. ``keep`` names any numeric
    columns to bring along.
    """
    settings, notes = RatingsFile(**options), list[str]()
    log = read_trials(sources, settings, Variables(predictors=keep), notes)
    ratings = apply_exclusions(log, settings, keep, notes)
    trials, notes = ratings.trials.copy(deep=False), list(ratings.notes)
    for name in keep:
        if name not in trials and ratings.column(name) is not None:
            cells = log.cells(log.table.find(name, "predictor"))
            trials[name] = as_numbers(ratings.log, cells, name, notes)[trials.index]
    return replace(ratings, trials=trials.dropna(axis=1, how="all"), notes=tuple(notes))


def apply_exclusions(
    log: TrialTable,
    settings: RatingsFile,
    predictors: Sequence[str],
    notes: list[str],
    bounds: AccuracyBounds | None = None,
) -> Ratings:
    """Apply each rule in turn, and ask about whatever looks wrong in what is left."""
    matches = [conditions.match(log, parsed) for parsed in conditions.parse_where(settings.where)]
    waiting = log["reason"] == WAITING
    log = conditions.with_named_rows(log, matches)
    log = _without_spoilt(log, settings)
    later = [found for found in matches if bounds and accuracy.biases_accuracy(log, found, bounds)]
    first = [found for found in matches if found not in later]
    log = conditions.apply_conditions(log, first, notes)
    check_participants(log, settings.participant is not None, notes)
    log = with_one_spelling(log, notes)
    inaccurate = pd.DataFrame(columns=["kind", "name", "accuracy"])
    if bounds:
        log, inaccurate = accuracy.with_enough_accuracy(log, bounds, first, notes)
    log = conditions.apply_conditions(log, later, notes)
    chosen = [found.condition.column for found in matches if found.condition.equal]
    check_one_question(log, _columns(log, chosen), _columns(log, predictors), notes)

    answering = log["reason"].isin([KEPT, UNRATED])
    are_times = is_time(log.table, log.program, int(log["column"][0]))
    if are_times:
        log = log.exclude((log["reply"] == "") & ~waiting, _UNANSWERED)
    log = log.assign(rating=as_ratings(log, parse_scale(settings.scale or ()), notes))
    log = log.exclude(np.isnan(log["rating"]), _UNANSWERED)
    if not log.kept.any():
        cause = f"Every rating in {log.table.name} is missing."
        raise OrthonetError(cause, say("Check {rating} and {where}."))
    if not are_times:
        settings.refuse(["keep_errors"], "unless the responses are times")
    if not bounds and (settings.keep_errors or not are_times):
        settings.refuse(["accuracy"], "when nothing is left out for its accuracy")
    # A key that ends a break is marked as wrong too, so it is asked about first.
    _ask([*value_checks.copied_raters(log), *value_checks.stray_keys(log)], log, settings, notes)
    if are_times:
        in_use = _columns(log, [*(found.condition.column for found in matches), *predictors])
        log = without_errors(log, settings, in_use, notes)
    log = _checked_and_trimmed(log, settings, notes)

    trials = log.frame.loc[log.kept, ["participant", "item", "rating"]]
    trials = trials.astype({"participant": object, "item": object})
    notes += log.left_out()
    notes += _remarks(log, answering)
    return Ratings(log, trials, tuple(dict.fromkeys(notes)), inaccurate)


def _columns(log: TrialTable, headings: Sequence[str]) -> set[int]:
    return {n for name in headings for n in log.table.lookup(name) if n != log.participant_column}


def _without_spoilt(log: TrialTable, settings: RatingsFile) -> TrialTable:
    if not log.kept.any():
        raise OrthonetError(f"{log.table.name} has no trials.", " ".join(log.left_out()))
    log = spoilt.without_lost_focus(spoilt.without_copies(log))
    mistimed = spoilt.mistimed_primes(log)
    if mistimed is None:
        settings.refuse(["keep_mistimed"], "on data that do not time their primes")
    if mistimed is None or settings.keep_mistimed:
        return log
    reason = "whose prime was more than a frame too long or too short"
    return log.exclude(mistimed, reason, report_none=True)


def _checked_and_trimmed(log: TrialTable, settings: RatingsFile, notes: list[str]) -> TrialTable:
    """The bounds of ``trim`` answer questions about single values. But they must not hide a second
    unit, and a code for "missing" must not enter the SDs.
    """
    ask = partial(_ask, log=log, settings=settings, notes=notes)
    trim, scale = trimming.parse_trim(settings.trim or ()), parse_scale(settings.scale or ())
    if re.fullmatch(names.ACCURACY, key(log.response_name)):
        ask(value_checks.not_accuracy(log))
    ask(value_checks.mixed_units(log, log["rating"], timed=log.timed))
    if trim:
        times = trimming.times_of(log, trim, notes)
        if not np.array_equal(times, log["rating"], equal_nan=True):
            ask(value_checks.mixed_units(log, times, timed=True))
        log = trimming.within_bounds(log, times, trim, notes)
    if any(point_of(cell, scale) is None for cell in distinct(log["response"][log.kept])):
        ask(value_checks.off_scale(log))
        if log.timed:
            ask(value_checks.impossible_times(log, trim))
        else:
            ask(value_checks.mixed_scales(log))
    if log.timed and not trim:
        ask(value_checks.very_long_times(log), of_own_data=True)
    if trim and trim.deviations:
        log = trimming.within_deviations(log, times, trim.deviations)
    return log


def _ask(
    questions: Iterable[Note],
    log: TrialTable,
    settings: RatingsFile,
    notes: list[str],
    *,
    of_own_data: bool = False,
) -> None:
    """Most questions are not put of orthonet's own data, which have no codes and one unit."""
    for question in questions:
        if not settings.as_is and (of_own_data or log.program is not ORTHONET):
            anyway = Choice({"as_is": True}, "if the values are right")
            raise OrthonetError(question.cause, question.remedy, [*question.choices, anyway])
        notes.append(warning(f"analysed as it stands. {question.cause}"))


def _remarks(log: TrialTable, answering: np.ndarray) -> list[str]:
    """What stays though the user may not want it, who has no trial left, and the final count."""
    notes: list[str] = []
    for flag in log.program.flagged:
        rows = log.kept & flag.find_in(log.table)[log["row"]]
        if rows.any():
            unwanted = conditions.where(
                f"{log.table.title(column)}!={cell}"
                for column in flag.columns_in(log.table)
                for cell in filter(flag.fits, distinct(log.table[column]))
            )
            number = counted(len(set(log["row"][rows])), "row")
            cause = f"Kept {number} {flag.reason} ({log.places(rows)})."
            notes.append(Note(cause, say("To leave them out, add {}.", unwanted)))
    if runs.has_runs(log):
        runs.note_unfinished(log, notes)
    what, who = ("response time", "participant") if log.timed else ("rating", "rater")
    if re.fullmatch(names.ACCURACY, key(log.response_name)):
        what, who = "response", "participant"
    left = {unit: set(distinct(log[unit][log.kept])) for unit in ("participant", "item")}
    for unit, noun in (("participant", who), ("item", "item")):
        if lost := [name for name in distinct(log[unit][answering]) if name not in left[unit]]:
            notes.append(f"No rating is left for {counted(len(lost), noun)}: {examples(lost)}.")
    if alike := lookalikes(sorted(left["item"])):
        cause = f"some items look alike: {examples(alike)}."
        notes.append(warning(cause, "If they are one item, spell them the same."))
    by = "as item means" if log.item_means else f"by {counted(len(left['participant']), who)}"
    items = counted(len(left["item"]), "item")
    return [*notes, f"Read {counted(int(log.kept.sum()), what)} of {items}, {by}."]
