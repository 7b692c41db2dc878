"""Wide tables: which columns hold ratings, and whose or of what."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, examples
from orthonet.responses import names
from orthonet.responses.columns import called
from orthonet.responses.prompts import families, plain
from orthonet.responses.scales import Scale, holds_responses, to_numbers
from orthonet.tables.keys import key
from orthonet.tables.numbers import is_number
from orthonet.tables.table import Table, distinct, mostly

_PHONEMES = r"\S{1,3}( \S{1,3})+"
_NOT_A_NAME = rf"{'|'.join(names.RATINGS)}|{names.TIME}|.*(ness|ity|ence|acy|al|correct|corr)|acc"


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
    pattern = (
        ".*".join(map(re.escape, spec.split("*")))
        if "*" in spec
        else (rf"{re.escape(spec)}_\d+|\d+_{re.escape(spec)}(_\d+)?")
    )
    match = re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch
    return [it for it, name in enumerate(table.header) if match(name) or match(wording[it])]


def spec(table: Table, wording: Sequence[str], columns: list[int]) -> str:
    """A value for ``select`` that picks exactly these columns."""
    specs = []
    for texts in ([table.header[it] for it in columns], [wording[it] for it in columns]):
        start, end = commonprefix(texts), commonprefix([it[::-1] for it in texts])[::-1]  # noqa: RUF071
        specs.append(f"{start}*{end}")
    specs.insert(1, f"{table.title(columns[0])}:{table.title(columns[-1])}")
    exact = (it for it in specs if _matches(table, wording, it) == columns)
    return next(exact, ",".join(map(table.title, columns)))


def items_of(wording: Sequence[str], columns: list[int]) -> dict[int, str]:
    """The item that each column asks about: the word that varies, or else its whole heading."""
    words = {k: v for it in families(wording[c] for c in columns) for k, v in it.items()}
    if mostly((wording[column] for column in columns), lambda text: re.fullmatch(_PHONEMES, text)):
        words = {}
    return {column: words.get(wording[column], plain(wording[column])) for column in columns}


def item_columns(
    table: Table, wording: Sequence[str], among: list[int], scale: Scale
) -> dict[int, str]:
    """With a row for each rater: the columns of ratings, and the item of each. Empty if none."""
    among = [it for it in among if table.header[it]]
    readable = {it for it in among if holds_responses(table[it], scale) or not distinct(table[it])}
    groups = max(
        (_groups(table, texts, among, readable) for texts in (wording, table.header)),
        key=lambda groups: len(groups[0]) if groups else 0,
    )
    if not groups or len(groups[0]) < 3:
        return {}
    rivals = [group for group in groups if 2 * len(group) >= len(groups[0]) and len(group) > 2]
    if len(rivals) > 1:
        specs = [spec(table, wording, list(group)) for group in rivals]
        choices = [
            Choice({"rating": it}, f"{len(group)} like: {plain(wording[min(group)]):.90}")
            for it, group in zip(specs, rivals, strict=True)
        ]
        choices.append(Choice({"rating": ",".join(specs)}, "all of them, as one question"))
        raise OrthonetError(f"{table.name} has several sets of questions.", "Choose one", choices)
    _check_scale(table, wording, list(groups[0]), scale)
    return groups[0]


def _groups(
    table: Table, texts: Sequence[str], among: list[int], readable: set[int]
) -> list[dict[int, str]]:
    """Sets of columns that ask one question about different items, largest first."""
    if mostly((texts[it] for it in among), lambda text: re.fullmatch(_PHONEMES, text)):
        found = [{texts[it]: texts[it] for it in among}]
    else:
        found = families(texts[it] for it in among)
    groups = []
    for family in found:
        columns = [it for it in among if texts[it] in family]
        if 2 * len(readable.intersection(columns)) > len(columns):
            columns = [it for it in columns if it in readable]
        elif not _share_labels(table, columns):
            continue
        bare = [it for it in columns if texts[it] == family[texts[it]]]
        described = re.compile(f"{names.DESIGN}|{names.SUMMARY}").fullmatch
        edges = [
            it for it in bare if described(key(texts[it])) and not _is_asked(table, it, columns)
        ]
        columns = _inner(columns, edges)
        groups += _by_round(table, {it: family[texts[it]] for it in columns})
    return sorted(groups, key=len, reverse=True)


def _is_asked(table: Table, column: int, columns: list[int]) -> bool:
    """Whether a column that is worded like "age" or "progress" is an item all the same: it is a
    row of the same matrix question as others, or the table has had that heading before.
    """
    tags = [re.sub(r"_\d+$|^\d+_", "", table.header[it]) for it in (column, *columns)]
    return tags.count(tags[0]) > 2 or table.keys.index(table.keys[column]) < column


def _share_labels(table: Table, columns: list[int]) -> bool:
    """Whether most of the columns draw on a few labels, as the points of a verbal scale."""
    labels = [set(distinct(table[it])) for it in columns]
    uses = Counter(label for each in labels for label in each)
    common = {label for label, used in uses.most_common(11) if used > 1}
    return 2 * sum(bool(each) and each <= common for each in labels) > len(columns)


def _by_round(table: Table, items: dict[int, str]) -> list[dict[int, str]]:
    """Where raters answer about each item twice, the questions may differ: keep them apart."""
    rounds: list[dict[int, str]] = []
    answered: dict[str, list[np.ndarray]] = {}
    for column, item in items.items():
        filled, earlier = table[column] != "", answered.setdefault(item, [])
        turn = sum(bool((filled & other).any()) for other in earlier)
        earlier.append(filled)
        rounds += [{} for _ in range(turn + 1 - len(rounds))]
        rounds[turn][column] = item
    return rounds if len(rounds) > 1 and 2 * len(rounds[1]) >= len(rounds[0]) else [items]


def _inner(columns: list[int], described: list[int]) -> list[int]:
    """The columns less the described ones at either end. In the middle, "age" is an item."""
    skip = set(described)
    others = [position for position, column in enumerate(columns) if column not in skip]
    return columns[others[0] : others[-1] + 1] if others else []


def rater_columns(table: Table, among: list[int], scale: Scale) -> list[int]:
    """With a row for each item: the columns of ratings, one a rater. Empty if they are not that."""
    found = [it for it in among if table.header[it]]
    labelled = _share_labels(table, found)
    found = [
        it
        for it in found
        if labelled or holds_responses(table[it], scale) or not distinct(table[it])
    ]
    if called(table, names.RATING, found):
        return []
    described = "|".join((names.DESIGN, names.MEASURE, names.SUMMARY, names.MEAN))
    found = _inner(found, called(table, described, found))
    numbered = [it for it in found if re.search(r"\d", table.header[it])]
    if len(numbered) > max(2, len(found) / 2):
        found = _without_named(table, found, numbered)
    if len(found) < 2 or (len(numbered) < len(found) and not _are_people(table, found, numbered)):
        return []
    _check_scale(table, table.header, found, scale)
    return found


def _without_named(table: Table, columns: list[int], numbered: list[int]) -> list[int]:
    """Beside p1, p2 and p3, a column with a name describes the items, unless it fits the scale."""
    scale = set(distinct(table.cells[:, numbered].ravel()))
    fitting = [it for it in columns if it in numbered or set(distinct(table[it])) <= scale]
    if fitting != numbered:
        doubtful = examples(table.title(it) for it in fitting if it not in numbered)
        problem = f"In {table.name}, {doubtful} could be a rater or describe the items."
        raise _with_or_without(table, table.header, problem, fitting, numbered)
    return numbered


def _are_people(table: Table, columns: list[int], numbered: list[int]) -> bool:
    """Columns such as Anna and Ben hold whole numbers; item norms and measures seldom do."""
    named = [column for column in columns if column not in numbered]
    cells = distinct(table.cells[:, named].ravel())
    whole = not any(is_number(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in cells)
    measures = called(table, _NOT_A_NAME, named)
    return len(columns) > 2 and whole and 4 * len(measures) < len(named)


def _check_scale(table: Table, wording: Sequence[str], columns: list[int], scale: Scale) -> None:
    """Stop if a column lies far off the others' scale, as an age or a total would."""
    codes, cells = pd.factorize(table.cells[:, columns].ravel())
    numbers = to_numbers(cells, scale, [])
    values = np.array([numbers.get(cell, np.nan) for cell in cells])[codes]
    frame = pd.DataFrame(values.reshape(len(table), -1))
    low, high = frame.min().quantile(0.25), frame.max().quantile(0.75)
    # Up to 11, a column may just be the one that uses the top of the scale.
    off = frame.median() > max(2 * high - low, 11)
    if off.any():
        rest = [column for column, is_off in zip(columns, off, strict=True) if not is_off]
        odd = examples(table.title(column) for column in columns if column not in rest)
        problem = (
            f"In {table.name}, most ratings lie between {low:g} and {high:g}, but not those "
            f"under {odd}."
        )
        # Columns about the raters come first, and may fit the scale by chance.
        last = max(set(columns).difference(rest))
        after = [it for it in columns if it > last]
        raise _with_or_without(table, wording, problem, columns, rest, after)


def _with_or_without(
    table: Table,
    wording: Sequence[str],
    problem: str,
    every: list[int],
    fewer: list[int],
    after: Sequence[int] = (),
) -> OrthonetError:
    ways = {"without": fewer, "with": every}
    if len(every) / 2 < len(after) < len(fewer):
        ways["only those after it"] = list(after)
    choices = [Choice({"rating": spec(table, wording, it)}, how) for how, it in ways.items()]
    return OrthonetError(problem, "Choose", choices)


def row_labels(table: Table, among: list[int]) -> int | None:
    """The first column that could name the rows: one with no value twice."""
    for column in among[:3]:
        cells = table[column]
        if len(distinct(cells)) == len(cells) and not called(table, names.DESIGN, [column]):
            counts = all(map(str.isdecimal, cells)) and (np.diff(cells.astype(float)) > 0).all()
            if not mostly(cells, is_number) and not holds_responses(cells, {}):
                return column
            if not table.header[column] or (counts and len(cells) > 5 and column == 0):
                return column
    return None
