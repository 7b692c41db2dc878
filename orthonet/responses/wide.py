"""Wide tables: which columns hold ratings, and whose or of what."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, examples
from orthonet.responses import names
from orthonet.responses.columns import called, not_called
from orthonet.responses.prompts import families, plain
from orthonet.responses.scales import LONGEST_SCALE, Scale, holds_responses, to_numbers
from orthonet.tables.keys import key
from orthonet.tables.table import Table, distinct, mostly

_FEWEST_ITEMS = 3
_PHONEMES = re.compile(r"\S{1,3}( \S{1,3})+")
_ABOUT_RATERS = re.compile(f"{names.DESIGN}|{names.SUMMARY}")
# L1 may be the first listener, and a first language describes no item.
_ABOUT_ITEMS = rf"(?!l1$)({names.DESIGN}|{names.MEASURE}|{names.SUMMARY}|{names.MEAN}|id|no|nr)"


def select(table: Table, wording: Sequence[str], spec: str, option: str) -> list[int]:
    """The columns that an option names: a list of headings, ranges (a:b) and patterns (Q2_*)."""
    if table.lookup(spec):
        return [table.find(spec, option)]
    found = _matches(table, wording, spec)
    if found or "," not in spec:
        return found or [table.find(spec, option)]
    parts = [select(table, wording, part.strip(), option) for part in spec.split(",")]
    return sorted({column for part in parts for column in part})


def _matches(table: Table, wording: Sequence[str], spec: str) -> list[int]:
    ends = [table.lookup(end) for end in spec.split(":")]
    if len(ends) == 2 and all(ends):
        return list(range(ends[0][0], ends[1][-1] + 1))
    # Q2 alone stands for the rows of a matrix question, Q2_1 onwards, or its loops, 1_Q2 onwards.
    pattern = rf"{re.escape(spec)}_\d+|\d+_{re.escape(spec)}(_\d+)?"
    if "*" in spec:
        pattern = ".*".join(map(re.escape, spec.split("*")))
    fits = re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch
    return [n for n, heading in enumerate(table.header) if fits(heading) or fits(wording[n])]


def spec_of(table: Table, wording: Sequence[str], columns: list[int]) -> str:
    """A short value for ``select`` that picks exactly these columns."""
    specs = [
        _pattern_of([table.header[column] for column in columns]),
        f"{table.title(columns[0])}:{table.title(columns[-1])}",
        _pattern_of([wording[column] for column in columns]),
    ]
    exact = (spec for spec in specs if _matches(table, wording, spec) == columns)
    return next(exact, ",".join(map(table.title, columns)))


def _pattern_of(texts: list[str]) -> str:
    start = commonprefix(texts)  # noqa: RUF071
    end = commonprefix([text[::-1] for text in texts])[::-1]  # noqa: RUF071
    return f"{start}*{end}"


def _families(texts: list[str]) -> list[dict[str, str]]:
    """Phonemes are parted by spaces, but each heading of them is one item."""
    if mostly(texts, _PHONEMES.fullmatch):
        return [{text: text for text in texts}]
    return families(texts)


def items_of(wording: Sequence[str], columns: list[int]) -> dict[int, str]:
    """The item that each column asks about: the word that varies, or else its whole heading."""
    found = _families([wording[column] for column in columns])
    items = {text: item for family in found for text, item in family.items()}
    return {column: items.get(wording[column], plain(wording[column])) for column in columns}


def item_columns(
    table: Table, wording: Sequence[str], among: list[int], scale: Scale
) -> list[dict[int, str]]:
    """With a row for each rater: the sets of columns that could ask one question about the items,
    largest first. Each maps its columns to their items.
    """
    among = [column for column in among if table.header[column]]
    by_wording, by_heading = (
        _questions(table, texts, among, scale) for texts in (wording, table.header)
    )
    sets = max(by_wording, by_heading, key=lambda sets: len(sets[0]) if sets else 0)
    return [found for found in sets if len(found) >= max(_FEWEST_ITEMS, len(sets[0]) / 2)]


def _questions(
    table: Table, texts: Sequence[str], among: list[int], scale: Scale
) -> list[dict[int, str]]:
    sets = []
    for family in _families([texts[column] for column in among]):
        columns = _answered(table, [column for column in among if texts[column] in family], scale)
        sets += _by_round(table, {column: family[texts[column]] for column in columns})
    return sorted(sets, key=len, reverse=True)


def _answered(table: Table, columns: list[int], scale: Scale) -> list[int]:
    """Those that hold numbers or nothing. All, if most share the labels of a verbal scale."""
    labels = {column: set(distinct(table[column])) for column in columns}
    numeric = [n for n in columns if not labels[n] or holds_responses(table[n], scale)]
    if 2 * len(numeric) > len(columns):
        return numeric
    uses = Counter(label for column in columns for label in labels[column])
    shared = {label for label, n_uses in uses.most_common(LONGEST_SCALE) if n_uses > 1}
    n_worded = sum(bool(labels[column]) and labels[column] <= shared for column in columns)
    return columns if 2 * n_worded > len(columns) else []


def _by_round(table: Table, items: dict[int, str]) -> list[dict[int, str]]:
    """Where raters answer about each item twice, the questions may differ: keep them apart."""
    rounds: dict[int, dict[int, str]] = {}
    answered: dict[str, list[np.ndarray]] = {}
    for column, item in items.items():
        filled = table[column] != ""
        earlier = answered.setdefault(item, [])
        turn = sum(bool((filled & other).any()) for other in earlier)
        earlier.append(filled)
        rounds.setdefault(turn, {})[column] = item
    is_asked_twice = len(rounds) > 1 and 2 * len(rounds[1]) >= len(rounds[0])
    return list(rounds.values()) if is_asked_twice else [items]


def one_question(
    table: Table, wording: Sequence[str], sets: list[dict[int, str]], scale: Scale
) -> dict[int, str]:
    """The one set of ``item_columns``, less any columns about the raters at its ends."""
    if len(sets) > 1:
        specs = [spec_of(table, wording, list(found)) for found in sets]
        choices = [
            Choice({"rating": spec}, f"{len(found)} like: {plain(wording[min(found)]):.90}")
            for spec, found in zip(specs, sets, strict=True)
        ]
        choices.append(Choice({"rating": ",".join(specs)}, "all of them, as one question"))
        raise OrthonetError(f"{table.name} has several sets of questions.", "Choose one", choices)
    items = sets[0]
    sure = [column for column in items if not _may_describe_raters(table, wording, column)]
    inner = [column for column in items if sure and sure[0] <= column <= sure[-1]] or list(items)
    _check_scale(table, wording, inner, scale)
    # "age" and "list" are words too, and only their values can show that they are not items.
    values = _values(table, list(items), scale)
    on_scale = pd.Series(values[inner].to_numpy().ravel()).dropna()
    # In a questionnaire, a column with no question of its own is embedded data.
    asked = [n for n in items if wording == table.header or wording[n] != table.header[n]]
    ambiguous = [n for n in asked if n not in inner and _fits(values[n].dropna(), on_scale)]
    if ambiguous:
        titles = examples(map(table.title, ambiguous))
        problem = f"In {table.name}, {titles} could be an item or describe the raters."
        raise _with_or_without(table, wording, problem, sorted(inner + ambiguous), inner)
    return {column: items[column] for column in inner}


def _may_describe_raters(table: Table, wording: Sequence[str], column: int) -> bool:
    is_in_a_matrix = re.search(r"\d_\d+$|^\d+_", table.header[column])
    is_repeated = table.keys.index(table.keys[column]) < column
    is_about_raters = bool(_ABOUT_RATERS.fullmatch(key(wording[column])))
    return is_about_raters and not is_in_a_matrix and not is_repeated


def _fits(values: pd.Series, on_scale: pd.Series) -> bool:
    between_points = (values % 1).any() and not (on_scale % 1).any()
    inside = values.between(on_scale.min(), on_scale.max()).all()
    return len(values) > 0 and bool(inside) and not between_points


def rater_columns(table: Table, among: list[int], scale: Scale) -> list[int]:
    """With a row for each item: the columns of ratings, one a rater. Empty if they are not that."""
    if called(table, names.RATING, among):
        return []
    among = [column for column in not_called(table, _ABOUT_ITEMS, among) if table.header[column]]
    columns = _answered(table, among, scale)
    raters = called(table, names.RATER_HEADING, columns)
    if len(raters) == len(columns) > 1:
        _check_scale(table, table.header, raters, scale)
        return raters
    if len(raters) > 1:
        titles = examples(table.title(column) for column in columns if column not in raters)
        problem = f"In {table.name}, {titles} could be a rater or describe the items."
        raise _with_or_without(table, table.header, problem, columns, raters)
    if len(columns) > 1 and not called(table, names.PERHAPS_RATING, columns):
        every = Choice({"rating": spec_of(table, table.header, columns)}, "each column is a rater")
        cause = f"In {table.name}, several columns could be the rating."
        raise OrthonetError(cause, "Choose one", [*table.offer("rating", columns), every])
    return []


def _values(table: Table, columns: list[int], scale: Scale) -> pd.DataFrame:
    codes, cells = pd.factorize(table.cells[:, columns].ravel())
    numbers = to_numbers(cells, scale, [])
    values = np.array([numbers.get(cell, np.nan) for cell in cells])[codes]
    return pd.DataFrame(values.reshape(len(table), -1), columns=pd.Index(columns))


def _check_scale(table: Table, wording: Sequence[str], columns: list[int], scale: Scale) -> None:
    """Stop if a column lies far off the others' scale, as an age or a total would."""
    values = _values(table, columns, scale)
    low, high = values.min().quantile(0.25), values.max().quantile(0.75)
    medians, limit = values.median(), max(2 * high - low, LONGEST_SCALE)
    if off := [column for column in columns if medians[column] > limit]:
        titles = examples(map(table.title, off))
        problem = (
            f"In {table.name}, most ratings lie between {low:g} and {high:g}, but not those "
            f"under {titles}."
        )
        raise _with_or_without(
            table, wording, problem, columns, [n for n in columns if n not in off]
        )


def _with_or_without(
    table: Table, wording: Sequence[str], problem: str, every: list[int], fewer: list[int]
) -> OrthonetError:
    choices = [
        Choice({"rating": spec_of(table, wording, fewer)}, "without"),
        Choice({"rating": spec_of(table, wording, every)}, "with"),
    ]
    return OrthonetError(problem, "Choose", choices)


def row_labels(table: Table, among: list[int]) -> int | None:
    """A column at the start that names the rows: one with no value twice, and no ratings."""
    for column in not_called(table, names.DESIGN, among[:3]):
        cells = table[column]
        is_an_id = called(table, names.PERHAPS_PARTICIPANT, [column]) or not table.header[column]
        if len(distinct(cells)) == len(cells) and (is_an_id or not holds_responses(cells, {})):
            return column
    return None
