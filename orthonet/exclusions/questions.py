"""Checking that the trials all answer one question, and not wordlikeness and confidence both."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from orthonet.core import Choice, Note, OrthonetError, examples
from orthonet.exclusions.conditions import fits, name_for, where
from orthonet.responses import names
from orthonet.responses.columns import called, count_pairs, pair_codes
from orthonet.responses.programs.own import ORTHONET
from orthonet.responses.scales import LONGEST_SCALE, to_numbers
from orthonet.responses.screens import MOST_KINDS, kinds_of
from orthonet.responses.trials import TrialTable
from orthonet.tables.item_columns import FEW_LEVELS
from orthonet.tables.keys import matching
from orthonet.tables.table import distinct

#: Values that name a design's rounds or conditions, in which one question comes again.
CONDITION = re.compile(
    r"(block|round|run|rep\w*|session|day|time|part|trial)[\W_]*\d+"
    r"|practi[cs]e.*|train(ing)?|warm.?up|main|exp(eriment(al)?)?|(pre|post|re)?.?test|pre|post"
    r"|first|second|third|(un)?(related|primed|masked)|identi(ty|cal)|control|(in)?congruent"
    r"|true|false|yes|no|left|right|(upper|lower)(.?case)?|old|new"
)
# One of those, a letter or a number.
_ROUND = re.compile(rf"{CONDITION.pattern}|[^\W\d_]?|[\W\d_]+|(list|[bst])[\W_]*\d+")
# Two tasks measure one thing if their means for so many items correlate so well.
_FEWEST_ITEMS, _AGREEMENT = 40, 0.95
_SAMPLE_OF_REPEATS = 4000


def check_one_question(
    trials: TrialTable, chosen: Collection[int], predictors: Collection[int], notes: list[str]
) -> None:
    """Ask if a column tells apart two kinds of response to the same items.

    The user has asked to pool over the ``chosen`` columns, and to compare the ``predictors``.
    """
    table = trials.table
    rows = np.flatnonzero(trials.kept & (trials["reply"] != ""))
    factors = [n for n in predictors if len(distinct(table[n])) <= MOST_KINDS]
    for column, is_task in _candidates(trials, rows):
        frame = trials.frame.iloc[rows].astype({"item": object, "response": object})
        kinds = kinds_of(trials.cells(column)[rows], trials["item"][rows])
        if _follows(kinds, trials, rows, chosen) or _follows(kinds, trials, rows, factors):
            continue
        by_kind = {str(kind): part for kind, part in frame.groupby(kinds, sort=False)}
        if len(by_kind) > MOST_KINDS or not _share_items(list(by_kind.values())):
            continue
        numbers = to_numbers(pd.unique(frame["response"]), {}, [])
        ratings = [part["response"].map(numbers).astype(float) for part in by_kind.values()]
        are_rounds = all(_ROUND.fullmatch(kind.lower()) for kind in by_kind)
        if are_rounds and not is_task and not _scales_differ(ratings):
            continue
        choices = _choices(name_for(table, column), by_kind)
        if not _agree(ratings, frame["item"]):
            cause = f"In {table.name}, the same items get several kinds of response."
            raise OrthonetError(cause, "Choose one", choices)
        cause = (
            f"Pooled {table.title(column)} {examples(by_kind)} as one question, "
            f"since their item means agree (r > {_AGREEMENT})."
        )
        notes.append(Note(cause, "To keep them apart, use", choices[:-1]))


def _candidates(trials: TrialTable, rows: np.ndarray) -> Iterator[tuple[int, bool]]:
    """The columns that are headed as tasks, then those that differ whenever an item comes again."""
    table, items = trials.table, trials["item"]
    stated = matching(table.keys, trials.program.tasks)
    for column in called(table, f"{trials.program.tasks}|{names.TASK}", trials.other_columns):
        # Many numbers under "question" are places in a random order.
        most = MOST_KINDS if column in stated else FEW_LEVELS
        if 1 < len(distinct(trials.cells(column)[rows])) <= most:
            yield column, True
    pairs = pd.Series(pair_codes(trials["participant"][rows], items[rows]))
    repeated = pairs[pairs.duplicated()].unique()[:_SAMPLE_OF_REPEATS]
    in_sample = pairs.isin(repeated).to_numpy()
    sample = rows[in_sample]
    # orthonet's experiment asks one question, however often someone takes part.
    if len(repeated) <= 2 or trials.program is ORTHONET:
        return
    # The items' column may have the question's wording.
    others = [column for column in table.positions if column not in trials.response_columns]
    for column in others:
        kinds = pd.Series(kinds_of(table[column][trials["row"][sample]], items[sample]))
        by_pair = kinds.groupby(pairs.to_numpy()[in_sample])
        has_few = kinds.nunique() <= min(MOST_KINDS, 2 * by_pair.size().max())
        if has_few and (by_pair.nunique() > 1).mean() > 0.9:
            yield column, False


def _follows(
    kinds: np.ndarray, trials: TrialTable, rows: np.ndarray, columns: Collection[int]
) -> bool:
    """Whether the values of these columns settle each row's kind."""
    cells = np.zeros(len(rows), dtype=int)
    for column in columns:
        cells = pair_codes(cells, trials.cells(column)[rows])
    return count_pairs(cells, kinds) == len(pd.unique(cells))


def _share_items(parts: list[pd.DataFrame]) -> bool:
    largest, *others = sorted((set(part["item"]) for part in parts), key=len, reverse=True)
    return any(2 * len(largest & other) > len(largest) for other in others)


def _scales_differ(ratings: list[pd.Series]) -> bool:
    """Whether one kind of screen has a short scale and another a long one."""
    tops = [part.max() for part in ratings]
    return 0 < min(tops) <= LONGEST_SCALE and max(tops) > 4 * min(tops)


def _agree(ratings: list[pd.Series], items: pd.Series) -> bool:
    """Whether the kinds give the same means for many items, within a quarter of an SD."""
    means = pd.concat([part.groupby(items).mean() for part in ratings], axis=1).dropna()
    if len(means) < _FEWEST_ITEMS or not means.std().all():
        return False
    is_level = np.ptp(means.mean()) < pd.concat(ratings).std() / 4
    return bool(is_level and means.corr().to_numpy().min() > _AGREEMENT)


def _choices(name: str, by_kind: dict[str, pd.DataFrame]) -> list[Choice]:
    choices = []
    for kind, part in by_kind.items():
        # A pattern such as "<p>*</p>" would also keep "<p>How sure? *</p>".
        caught = [other for other in by_kind if other != kind and "*" in kind and fits(other, kind)]
        conditions = [f"{name}={kind}", *(f"{name}!={other}" for other in caught)]
        choices.append(where(conditions, examples(distinct(part["response"].to_numpy()), 4)))
    every = [f"{name}=*", f"{name}="] if "" in by_kind else [f"{name}=*"]
    return [*choices, where(every, "pools them, if it is one question asked again")]
