"""Responses that can be read, and yet are unlikely to be answers on one scale.

Each check yields its questions about the trials that are kept, and changes nothing.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pandas as pd

from orthonet.core import Choice, Note, examples
from orthonet.exclusions.conditions import name_for, where
from orthonet.exclusions.spoilt import fingerprints
from orthonet.exclusions.trimming import Trim
from orthonet.exclusions.values import leaving_out
from orthonet.responses.scales import LONGEST_SCALE
from orthonet.responses.screens import goes_on
from orthonet.responses.times import reply_columns
from orthonet.responses.trials import TrialTable
from orthonet.tables.table import distinct

# What SPSS users, Qualtrics and survey tools write for "no answer".
_HIGH_CODES = frozenset((9, 66, 77, 88, 97, 98, 99, 777, 888, 998, 999, 9999, 99999, 999999))
_LOW_CODES = frozenset((-1, -7, -8, *(-code for code in _HIGH_CODES)))
_CODES = _HIGH_CODES | _LOW_CODES
# Fewer ratings do not show where a scale ends.
_FEWEST_RATINGS = 12
# So many of two people's answers do not agree by chance.
_FEWEST_SHARED = 20
# Seconds and milliseconds differ by 1,000, and a slider and a short scale by about 14.
_TIME_UNIT_RATIO, _SCALE_RATIO = 50, 5
# Odd values are a minority. If more than this share are odd, they are the data.
_MOST_ODD = 0.4
# Sliders end at 100, so values that are typically above this are times.
_LEAST_TYPICAL_TIME = 150
# A time of this many medians is a pause. One of them can outweigh every other trial.
_LONGEST_TIME = 10
_CORRECT_OR_USE = "Correct the file, or use"


def _about_cells(trials: TrialTable, rows: np.ndarray, problem: str) -> Note:
    cells = distinct(trials["response"][rows])
    cause = f"{trials.place_of_first(rows)}: {' or '.join(cells)} {problem}."
    return Note(cause, _CORRECT_OR_USE, [leaving_out(trials, cells, f"leaves out {rows.sum():,}")])


def off_scale(trials: TrialTable) -> Iterator[Note]:
    """Codes for a missing answer, and slips of the finger: up to three values at either end that
    lie apart from all others.
    """
    ratings = trials["rating"]
    points, counts = np.unique(ratings[trials.kept], return_counts=True)
    cuts = [cut for cut in product(range(4), repeat=2) if any(cut)]
    for n_low, n_high in sorted(cuts, key=sum, reverse=True):
        end = max(len(points) - n_high, 0)
        rest = pd.Series(counts[n_low:end], points[n_low:end])
        if len(rest) < 2 or rest.sum() < (1 - _MOST_ODD) * counts.sum():
            continue
        nearest = [n for n in (n_low - 1, end) if 0 <= n < len(points)]
        if all(_lies_apart(points[n], counts[n], rest, trials.timed) for n in nearest):
            low, high = rest.index[[0, -1]]
            rows = trials.kept & ((ratings < low) | (ratings > high))
            is_code = set(ratings[rows]) <= _CODES
            what = "looks like a code for a missing rating" if is_code else "lies far off the scale"
            yield _about_cells(
                trials, rows, f"{what}, as the other ratings run from {low:g} to {high:g}"
            )
            return


def _lies_apart(value: float, count: int, rest: pd.Series, timed: bool) -> bool:
    """``rest`` has how often each of the other values was given."""
    points = rest.index.to_numpy()
    low, high = points[0], points[-1]
    is_below = value < low
    gap = low - value if is_below else value - high
    is_code = value in (_LOW_CODES if is_below else _HIGH_CODES)
    largest = max(-low, high)
    # A code of two digits or more, and twice any rating, shows in however few ratings.
    if is_code and abs(value) > max(2 * largest, LONGEST_SCALE):
        return True
    if rest.sum() < _FEWEST_RATINGS:
        return False
    if largest <= LONGEST_SCALE and not (points % 1).any():
        step = np.diff(points).max()
        # After 7, a 9 is a code only if an 8 should have turned up.
        n_beside_the_gap = count + rest.iloc[0 if is_below else -1]
        skips_a_point = is_code and gap > step and n_beside_the_gap >= 6
        return bool(skips_a_point or gap > max(2 * step, (high - low) / 2))
    # From here on the values are continuous. One time of 999 ms is nothing unusual.
    is_unlikely_time = value >= 9999 or (value >= 999 and count > 1)
    if is_code and (low >= 0 if is_below else is_unlikely_time):
        return True
    # Times have a long tail, whatever their heading.
    if timed or (low > 0 and np.median(points) > _LEAST_TYPICAL_TIME and not is_below):
        return False
    if is_code and abs(value) < 10:
        return bool(gap > (high - low) / 2)
    is_past_a_slider = low >= 0 and 90 <= high <= 100 < value
    widest_gap = (high - low) * (0.2 if is_past_a_slider else 2)
    return len(points) > 4 and bool(gap > widest_gap)


def impossible_times(trials: TrialTable, trim: Trim | None) -> Iterator[Note]:
    """Times that nobody took: none at all, or the deadline's."""
    times = trials["rating"]
    points, counts = np.unique(times[trials.kept], return_counts=True)
    if points[0] <= 0:
        rows = trials.kept & (times <= 0)
        cells = distinct(trials["response"][rows])
        hint = f"leaves out {rows.sum():,}"
        choices = [leaving_out(trials, cells, hint)]
        if len(cells) > 3:
            rules = [replace(trim or Trim(), low=low) for low in points[points > 0][:1]]
            choices = [Choice({"trim": str(rule)}, hint) for rule in rules]
        cause = (
            f"{trials.place_of_first(rows)}: {examples(cells, 3)} cannot be a response time. "
            "Programs write such values for an error, or for no response."
        )
        yield Note(cause, _CORRECT_OR_USE, choices)
    # The longest times are rare, unless a deadline has cut them off.
    if len(points) >= 20 and counts[-1] > 2 * counts[-6:-1].max():
        problem = f"is the longest time, in {counts[-1]:,} trials. It looks like a missed deadline"
        yield _about_cells(trials, trials.kept & (times == points[-1]), problem)


def very_long_times(trials: TrialTable) -> Iterator[Note]:
    times = trials["rating"]
    median = np.median(times[trials.kept])
    longest = float(f"{_LONGEST_TIME * median:.6g}")
    rows = trials.kept & (times > longest)
    if median > 0 and rows.any():
        cause = (
            f"{trials.place_of_first(rows)}: {examples(distinct(trials['response'][rows]), 3)} is "
            f"over {_LONGEST_TIME} times the median response time, {median:g}."
        )
        cut = Choice({"trim": str(Trim(low=0, high=longest))}, f"leaves out {rows.sum():,}")
        yield Note(cause, "Give your own rule for long times, or use", [cut])


def stray_keys(trials: TrialTable) -> Iterator[Note]:
    """The key that ends a break may be logged in the place of a trial's response."""
    replies = distinct(trials["reply"][trials.kept])
    stray = list(filter(goes_on, replies))
    columns = reply_columns(trials.table, trials.response_columns[0])
    if not columns or not 0 < len(stray) < len(replies) <= LONGEST_SCALE:
        return
    rows = trials.kept & trials["reply"].isin(stray)
    conditions = [
        f"{name_for(trials.table, columns[0])}!={cell}"
        for cell in pd.unique(trials.cells(columns[0])[rows])
    ]
    cause = (
        f"The response is {' or '.join(stray)} in {rows.sum():,} rows ({trials.places(rows)}), "
        "which may be breaks or instructions and not trials."
    )
    yield Note(cause, "Choose one", [where(conditions, "leaves them out")])


def not_accuracy(trials: TrialTable) -> Iterator[Note]:
    """Other codes among the zeros and ones of accuracy. Proportions and counts are no fault."""
    values = trials["rating"][trials.kept]
    rows = trials.kept & ~np.isin(trials["rating"], (0, 1))
    if 0 < rows.sum() < _MOST_ODD * len(values) and not (values % 1).any() and len(set(values)) < 6:
        yield _about_cells(trials, rows, "is neither right (1) nor wrong (0)")


def mixed_units(trials: TrialTable, values: np.ndarray, *, timed: bool) -> Iterator[Note]:
    """Raters in seconds beside raters in milliseconds, or on a short scale beside a slider."""
    is_code = np.isin(values, [code for code in _CODES if abs(code) > LONGEST_SCALE])
    rows = trials.kept & ~is_code
    by_rater = pd.Series(np.abs(values[rows])).groupby(trials["participant"][rows], observed=True)
    raters = by_rater.agg(["median", "max", "count", "nunique"]).dropna()
    size, ratio = ("median", _TIME_UNIT_RATIO) if timed else ("max", _SCALE_RATIO)
    if not timed:
        # One who gives very few answers, or few different ones, shows no scale.
        raters = raters[(raters["count"] >= 4) & (raters["nunique"] > 2)]
    raters = raters[raters[size] > 0].sort_values(size)
    for cut in np.flatnonzero(raters[size] > ratio * raters[size].shift()):
        small, large = raters[:cut], raters[cut:]
        if large["median"].min() > small[size].max():
            groups = [sorted(small.index), sorted(large.index)]
            yield Note(
                f"The raters of {trials.table.name} do not share a unit or a scale. The median is "
                f"about {small['median'].median():g} for {examples(groups[0], 8)}, and about "
                f"{large['median'].median():g} for {examples(groups[1], 8)}.",
                "Bring them to one in the file, or use",
                [_without_raters(group) for group in groups if len(group) <= 40],
            )
            return


def _without_raters(raters: list[str]) -> Choice:
    return where((f"participant!={rater}" for rater in raters), f"leaves out {len(raters):,}")


def mixed_scales(trials: TrialTable) -> Iterator[Note]:
    """Raters who count from 0 beside raters who count from 1, and files whose scales differ."""
    frame = trials.frame.loc[trials.kept, ["participant", "rating"]]
    if frame["rating"].nunique() > 3 * LONGEST_SCALE or (frame["rating"] % 1).any():
        return
    yield from _shifted_raters(frame)
    if trials.table.n_files > 1:
        yield from _unlike_files(frame, trials.files[trials.kept])


def _shifted_raters(frame: pd.DataFrame) -> Iterator[Note]:
    """Nobody spans the scale, but several raters span all but its top, and several the reverse."""
    low, high = frame["rating"].min(), frame["rating"].max()
    raters = frame.groupby("participant", observed=True)["rating"].agg(["min", "max", "count"])
    raters = raters[raters["count"] >= _FEWEST_RATINGS]
    lower, upper, whole = (
        raters.index[(raters["min"] == start) & (raters["max"] == end)]
        for start, end in ((low, high - 1), (low + 1, high), (low, high))
    )
    if high - low > 1 and whole.empty and min(len(lower), len(upper)) >= max(2, len(raters) / 8):
        yield Note(
            f"The raters do not seem to share a scale: it runs from {low:g} to {high - 1:g} for "
            f"{examples(lower)}, and from {low + 1:g} to {high:g} for {examples(upper)}.",
            "Bring them to one in the files, or use",
        )


def _unlike_files(frame: pd.DataFrame, files: np.ndarray) -> Iterator[Note]:
    """Many of one file's ratings lie beyond all of another's, though each has several raters."""
    spans = {
        (rows["rating"].min(), rows["rating"].max()): (file, rows["rating"])
        for file, rows in frame.groupby(files)
        if len(rows) >= 3 * _FEWEST_RATINGS and rows["participant"].nunique() >= 3
    }
    for span, wider in permutations(spans, 2):
        (file, _), (other, ratings) = spans[span], spans[wider]
        if span[1] - span[0] >= 3 and ratings.between(*span).mean() < 0.85:
            yield Note(
                f"The files do not seem to share a scale: it runs from {span[0]:g} to {span[1]:g} "
                f"in {file}, and from {wider[0]:g} to {wider[1]:g} in {other}.",
                "Give only the files of one scale, or use",
            )
            return


def copied_raters(trials: TrialTable) -> Iterator[Note]:
    """The same answers under another name may be a file that was saved twice."""
    if trials.table.n_files < 2:
        return
    runs, _ = fingerprints(trials)
    runs = runs[(runs["size"] >= _FEWEST_SHARED) & (runs["values"] > 2)]
    if copies := runs["participant"][runs.duplicated("fingerprint")].tolist():
        cause = f"These raters have exactly another's ratings: {examples(copies)}."
        yield Note(cause, "Delete the copies, or use", [_without_raters(copies)])
