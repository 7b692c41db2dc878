"""The column of a long table that holds the responses."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from orthonet.core import Choice, OrthonetError, examples, named, say
from orthonet.responses import names
from orthonet.responses.columns import called, correspond, count_pairs, not_called
from orthonet.responses.program import Program
from orthonet.responses.scales import LONGEST_SCALE, Scale, holds_responses, to_numbers, write_scale
from orthonet.responses.screens import goes_on
from orthonet.responses.times import time_columns
from orthonet.tables.keys import key, matching, words_of
from orthonet.tables.numbers import is_missing
from orthonet.tables.table import NothingToRead, Table, each

# So many responses do not all agree by chance. Fewer are enough if another column could be meant.
_CERTAIN, _LIKELY = 20, 6


def named_response(table: Table, program: Program, name: str, rating: str | None) -> str | None:
    """The heading of a model's response. ``rt`` and ``correct`` mean any column of their kind."""
    if table.lookup(name):
        if rating and table.lookup(rating) != table.lookup(name):
            clash = say("The model's response is {}, but {rating} is {}.", name, rating)
            raise OrthonetError(clash, say("Leave out {rating}, or use"), [named("rating", name)])
        return name
    if rating or re.fullmatch(names.RATING, key(name)):
        return rating
    kinds = {"rt": time_columns(table, program), "correct": matching(table.keys, names.CORRECT)}
    found = kinds.get(key(name), [])
    if len(found) > 1:
        cause = f"In {table.name}, several columns could be {name}."
        raise OrthonetError(cause, "Choose one", table.offer("rating", found))
    if not found:
        cause = f"{table.name} has no column {name!r}."
        raise NothingToRead(cause, f"It has {examples(filter(None, table.header), 60)}.")
    return table.title(found[0])


def rating_column(
    table: Table,
    program: Program,
    among: Sequence[int],
    scale: Scale,
    items: np.ndarray,
    people: np.ndarray,
) -> int:
    """The one column that is headed as a response or, if none is, the one column of numbers."""
    filled = [column for column in among if _answers(table[column])]
    numeric = [column for column in filled if holds_responses(table[column], scale, goes_on)]
    undescribed = not_called(table, f"{names.DESIGN}|{names.MEASURE}", numeric)
    varying = [column for column in undescribed if len(_answers(table[column])) > 1]
    column = _headed_rating(table, program, filled, numeric)
    has_empty_one = any(n not in filled for n in called(table, names.RATING, among))
    if column is None and len(varying) == 1 and not has_empty_one:
        column = varying[0]
    if column is None and len(varying) > 1:
        raise _which_rating(table, varying, [])
    if column is None:
        choices = table.offer("rating", varying or numeric or filled)
        remedy = "Name their column" if choices else ""
        raise NothingToRead(f"Found no ratings in {table.name}.", remedy, choices)
    _check_varies(table, column, varying, items, people)
    return column


def _answers(cells: np.ndarray) -> list[str]:
    """A column's first different answers: enough to tell a scale from a longer one."""
    answers = (cell for cell in pd.unique(cells) if not is_missing(cell) and not goes_on(cell))
    return list(islice(answers, LONGEST_SCALE + 1))


def _headed_rating(
    table: Table, program: Program, filled: list[int], numeric: list[int]
) -> int | None:
    times = [column for column in time_columns(table, program) if column in filled]
    candidates = [column for column in filled if column not in times]
    candidates = [n for n in candidates if not _is_practice(table.header[n])] or candidates
    for pattern in (f"{names.RATING}|{program.response}", names.PERHAPS_RATING):
        headed = called(table, pattern, candidates)
        ratings = [column for column in headed if column in numeric]
        keys = [
            column
            for column in headed
            if column not in numeric and _holds_keys(table[column])
            if not any(correspond(table[column], table[rating]) for rating in ratings)
        ]
        if keys:
            accuracy = called(table, f"{names.ACCURACY}|correct.*", numeric)
            raise _which_rating(table, list(dict.fromkeys(ratings + accuracy + times)), keys)
        if not all(_same_numbers(table[ratings[0]], table[other]) for other in ratings[1:]):
            raise _which_rating(table, ratings, [])
        if ratings:
            return ratings[0]
    return None


def _is_practice(heading: str) -> bool:
    return any(re.match("prac(?!tical)|train|example", word) for word in words_of(heading))


def _holds_keys(cells: np.ndarray) -> bool:
    return 1 < len(_answers(cells)) <= LONGEST_SCALE


def _same_numbers(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two columns agree wherever both have a number, however it is written."""
    numbers = to_numbers({*first, *second}, {}, [])
    pairs = pd.DataFrame({"first": first, "second": second}).drop_duplicates()
    both = pairs.map(numbers.get).dropna()
    return len(both) > 0 and bool((both["first"] == both["second"]).all())


def _check_varies(
    table: Table, column: int, others: list[int], items: np.ndarray, people: np.ndarray
) -> None:
    """Ask if the column describes the items, as a norm does, or the participants."""
    rows = ~each(table[column], is_missing, bool)
    cells = table[column][rows]
    if len(pd.unique(cells)) == 1:
        return
    others = [other for other in others if other != column]
    n_agreements = _LIKELY if others else _CERTAIN
    for description, unit in (
        ("the same for everyone who saw an item", items),
        ("the same in all of a rater's trials", people),
    ):
        if not _is_constant_within(unit[rows], cells):
            continue
        if count_pairs(items[rows], people[rows]) - len(pd.unique(unit[rows])) >= n_agreements:
            choices = table.offer("rating", others)
            choices.append(Choice({"rating": table.title(column)}, description))
            cause = f"In {table.name}, {table.title(column)} is {description}. Responses vary."
            raise OrthonetError(cause, "Name their column", choices)


def _is_constant_within(groups: np.ndarray, cells: np.ndarray) -> bool:
    """It stops at the first difference, which responses show within a few rows."""
    first: dict[str, str] = {}
    pairs = zip(groups, cells, strict=True)
    return all(first.setdefault(group, cell) == cell for group, cell in pairs)


def _which_rating(table: Table, ratings: list[int], keys: list[int]) -> OrthonetError:
    choices = table.offer("rating", ratings)
    for column in keys:
        labels = sorted({label.lower() for label in _answers(table[column])})
        answer = {"rating": table.title(column), "scale": write_scale(labels)}
        choices.append(Choice(answer, "with these labels put in order, lowest first"))
    if not ratings:
        cause = f"In {table.name}, the responses are labels ({examples(_answers(table[keys[0]]))})."
        return OrthonetError(cause, "Use", choices)
    # Blocks may each have their own columns, as key_resp.rt and key_resp_2.rt.
    by_ending: dict[str, list[int]] = {}
    for column in ratings:
        by_ending.setdefault(table.header[column].partition(".")[2], []).append(column)
    for alike in by_ending.values():
        if len(alike) > 1 and (table.cells[:, alike] != "").sum(axis=1).max() == 1:
            answer = {"rating": ",".join(map(table.title, alike))}
            choices.append(Choice(answer, "whichever a row has"))
    cause = f"In {table.name}, several columns could be the rating."
    return OrthonetError(cause, "Choose one", choices)
