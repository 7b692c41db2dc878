"""Trimming response times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples, listed, named, say, warning
from orthonet.exclusions.values import as_numbers
from orthonet.responses.times import is_time, reply_columns, time_columns
from orthonet.responses.trials import TrialTable

_UNSIGNED = r"\d+(?:\.\d*)?|\.\d+"


@dataclass(frozen=True)
class Trim:
    column: str | None = None
    low: float = -np.inf
    high: float = np.inf
    deviations: float | None = None

    def __str__(self) -> str:
        """As ``parse_trim`` reads it."""
        low, high = (
            np.format_float_positional(end, trim="-") if np.isfinite(end) else ""
            for end in (self.low, self.high)
        )
        rules = [f"{low}-{high}"] if low or high else []
        if self.deviations:
            rules.append(f"{self.deviations:g}sd")
        return f"{self.column}={','.join(rules)}" if self.column else ",".join(rules)


def parse_trim(texts: str | Sequence[str]) -> Trim | None:
    """One rule from all that were given, each of which must hold."""
    if not (rules := [_rule(text) for text in listed(texts)]):
        return None
    columns = {rule.column for rule in rules if rule.column}
    deviations = {rule.deviations for rule in rules if rule.deviations}
    low, high = max(rule.low for rule in rules), min(rule.high for rule in rules)
    if len(columns) > 1 or len(deviations) > 1 or low >= high:
        raise OrthonetError(
            say("The rules of {trim} cannot go together: {}.", " and ".join(listed(texts))),
            "Give one column, one pair of bounds and one number of deviations.",
        )
    return Trim(min(columns, default=None), low, high, min(deviations, default=None))


def _rule(text: str) -> Trim:
    """``200-3000``, ``2.5sd`` or both, with a comma; ``COLUMN=`` in front names the times."""
    column, _, rules = text.rpartition("=")
    parts = re.fullmatch(
        rf"(?:(-?(?:{_UNSIGNED}))?[-:,](-?(?:{_UNSIGNED}))?(?:,|$))?(?:({_UNSIGNED})sd)?",
        re.sub(r"\s", "", rules.lower()),
    )
    if parts and any(parts.groups()) and not re.fullmatch(r"\d,\d+ ?sd", rules.lower()):
        low, high = float(parts[1] or "-inf"), float(parts[2] or "inf")
        deviations = float(parts[3]) if parts[3] else None
        if low < high and deviations != 0:
            return Trim(column.strip() or None, low, high, deviations)
    raise OrthonetError(
        say("Cannot read {trim} {!r}.", text),
        "Give bounds (200-3000), standard deviations from each "
        "rater's mean (2.5sd), or both (200-3000,2.5sd).",
    )


def times_of(trials: TrialTable, trim: Trim, notes: list[str]) -> np.ndarray:
    """What each trial is trimmed by: its response time or, if there is none, its rating."""
    timers = {response: _timer(trials, response, trim) for response in trials.response_columns}
    if all(timer == response for response, timer in timers.items()):
        notes.append(
            say("{trim} goes by the {} themselves.", "times" if trials.timed else "ratings")
        )
        return trials["rating"]
    titles = examples(dict.fromkeys(map(trials.table.title, timers.values())))
    notes.append(say("{trim} goes by column {}.", titles))
    columns = trials.frame["column"].map(timers).to_numpy()
    return as_numbers(trials, trials.table.cells[trials["row"], columns], titles, notes)


def _timer(trials: TrialTable, response: int, trim: Trim) -> int:
    table = trials.table
    if trim.column:
        return table.find(trim.column, "trim")
    if is_time(table, trials.program, response):
        return response
    times = time_columns(table, trials.program)
    # slider.rt goes with slider.response, and Target.RT with Target.RESP.
    component = table.header[response].partition(".")[0] + "."
    own = [column for column in times if table.header[column].startswith(component)]
    own = own or [column for column in times if response in reply_columns(table, column)]
    if not own and len(trials.response_columns) == 1:
        own = times
    if any((table[column] != table[own[0]]).any() for column in own):
        rules = [replace(trim, column=table.title(column)) for column in own]
        cause = f"{table.name} has several columns of response times."
        raise OrthonetError(cause, "Choose one", [named("trim", str(rule)) for rule in rules])
    return own[0] if own else response


def within_bounds(
    trials: TrialTable, times: np.ndarray, trim: Trim, notes: list[str]
) -> TrialTable:
    given = times[trials.kept & ~np.isnan(times)]
    if not len(given):
        raise OrthonetError(say("{trim} cannot apply: no trial has a time."), "Leave it out.")
    if not ((given >= trim.low) & (given <= trim.high)).any():
        raise OrthonetError(
            say(
                "{trim} leaves nothing: the values run from {:g} to {:g}.", given.min(), given.max()
            ),
            "Give the bounds in the file's own unit.",
        )
    if (untimed := trials.kept & np.isnan(times)).any():
        number = counted(int(untimed.sum()), "trial")
        notes.append(
            warning(say("{trim} kept {} with no time ({}).", number, trials.places(untimed)))
        )
    noun = _noun(trials, times)
    unit = f" {unit_of(given)}" if noun == "response time" else ""
    sides = {"below": (trim.low, times < trim.low), "above": (trim.high, times > trim.high)}
    for side, (bound, rows) in sides.items():
        if np.isfinite(bound):
            reason = f"with a {noun} {side} {bound:g}{unit}"
            trials = trials.exclude(rows, reason, report_none=True)
    return trials


def within_deviations(trials: TrialTable, times: np.ndarray, deviations: float) -> TrialTable:
    """Each participant's mean and SD are those of the trials that are still kept."""
    kept_times = pd.Series(times).where(trials.kept)
    by_participant = kept_times.groupby(pd.factorize(trials["participant"])[0])
    distance = (kept_times - by_participant.transform("mean")).abs()
    # The margin keeps rounding from cutting a participant whose times are all the same.
    limit = deviations * by_participant.transform("std") + 1e-12 * kept_times.abs()
    reason = f"with a {_noun(trials, times)} over {deviations:g} SD from the participant's mean"
    return trials.exclude((distance > limit).to_numpy(), reason, report_none=True)


def _noun(trials: TrialTable, times: np.ndarray) -> str:
    is_response = np.array_equal(times, trials["rating"], equal_nan=True)
    return "response" if is_response and not trials.timed else "response time"


def unit_of(times: np.ndarray) -> str:
    """Nobody responds in under 20 ms, or takes over 20 s as a rule."""
    return "ms" if np.nanmedian(times) > 20 else "s"
