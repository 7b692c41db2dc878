"""From a design and its trials to the fitted model."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.random_effects import RandomBlock, random_blocks
from orthonet.core import Progress
from orthonet.stats.mixed import Family, MixedModel, fit_mixed_model


class Fitted(NamedTuple):
    """``blocks`` go with the model's ``random``, one for one."""

    design: Design
    blocks: list[RandomBlock]
    model: MixedModel


def fit_design(
    design: Design, outcome: np.ndarray, groups: pd.DataFrame, family: Family, progress: Progress
) -> Fitted:
    blocks = random_blocks(design, groups, family)
    names = [column.name for column in design.fixed_columns]
    random = [block.effects for block in blocks]
    model = fit_mixed_model(outcome, design.fixed_matrix(), names, random, family, progress)
    return Fitted(design, blocks, model)
