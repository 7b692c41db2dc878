"""What the search for matched sets is given: the features to level, and the kinds to limit."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.core import OrthonetError
from orthonet.stimuli.selection import results
from orthonet.stimuli.selection.balancing import Limit, MatchedSets
from orthonet.stimuli.selection.factors import Cell, Values
from orthonet.stimuli.selection.morphology import Morphology

# Each level of a control is a feature to balance, and the search slows with their number.
_MOST_CONTROL_LEVELS = 30
# At most these shares of a cell's words have one length, and one affix, if it has others.
_OF_ONE_LENGTH, _OF_ONE_AFFIX = 0.6, 0.1


def matched_sets(
    cells: Mapping[Cell, pd.Index],
    controls: Sequence[str],
    values: Values,
    morphology: Morphology | None,
    size: int,
    random: np.random.Generator,
) -> MatchedSets:
    """All cells agree on a control. Those at one level of a numeric factor agree on that too."""
    words = pd.Index(np.concatenate(list(cells.values())))
    all_cells = [0] * len(cells)
    # A constant feature gives the search something to work on where nothing is controlled.
    features = [pd.DataFrame({"": 0.0}, words)]
    features += [_control_features(values(name, words).rename(name)) for name in controls]
    limits = [Limit([own.str.len().to_numpy(int) for own in cells.values()], _OF_ONE_LENGTH)]
    if morphology:
        features.append(morphology.shares)
        affixes = morphology.affixes
        features.append(_commonest_affixes(affixes, cells))
        numbers = pd.Series(pd.factorize(affixes.mask(affixes == ""))[0] + 1, affixes.index)
        limits.append(Limit([numbers[own].to_numpy() for own in cells.values()], _OF_ONE_AFFIX))
    groups = [all_cells for table in features for _ in table.columns]
    for level_of_each_cell in zip(*cells, strict=True):
        if level_of_each_cell[0].bounds:
            features.append(values(level_of_each_cell[0].column, words).to_frame())
            groups.append([level_of_each_cell.index(level) for level in level_of_each_cell])
    table = pd.concat(features, axis=1)
    by_cell = [table.loc[own].to_numpy(float) for own in cells.values()]
    return MatchedSets(by_cell, limits, np.array(groups).T, size, random)


def _commonest_affixes(affixes: pd.Series, cells: Mapping[Cell, pd.Index]) -> pd.DataFrame:
    """A column for each affix that would fill its limit in some cell, if left to chance.

    Otherwise one cell's words in -ing could be set against another's that only seem affixed.
    """
    common = {}
    for words in cells.values():
        shares = affixes[words].value_counts(normalize=True)
        for affix in shares.index[shares >= _OF_ONE_AFFIX].drop("", errors="ignore"):
            common[affix] = affixes == affix
    return pd.DataFrame(common, affixes.index, dtype=float)


def _control_features(column: pd.Series) -> pd.DataFrame:
    if not is_numeric_dtype(column) and column.nunique() > _MOST_CONTROL_LEVELS:
        cause = f"The control {column.name} is text with {column.nunique():,} values."
        raise OrthonetError(cause, f"It can have {_MOST_CONTROL_LEVELS} at most.")
    return results.features(column)
