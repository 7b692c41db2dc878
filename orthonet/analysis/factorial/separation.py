"""What to tell a user whose responses are separated."""

from collections.abc import Sequence

import pandas as pd

from orthonet.analysis.factorial.data import Data
from orthonet.analysis.factorial.design import Design
from orthonet.analysis.factorial.response import LINEAR
from orthonet.core import OrthonetError, examples
from orthonet.core.wording import in_words
from orthonet.exclusions.conditions import where


def separation_error(cause: str, design: Design, data: Data) -> OrthonetError:
    """It names the cells in which every response is at one end of the scale, if there are any."""
    responses, ends = pd.Series(data.response), (data.response.min(), data.response.max())
    found: list[str] = []
    choices = []
    for term in design.factor_terms:
        labels = [factor.label for factor in term]
        for levels, cell in responses.groupby(
            [design.variables[label] for label in labels], observed=True
        ):
            if cell.nunique() > 1 or cell.iloc[0] not in ends:
                continue
            found.append(f"always {cell.iloc[0]:g} where {_described(labels, levels)}")
            for label, level in zip(labels, levels, strict=True):
                if design.variables[label].nunique() > 2:
                    choices.append(where([f"{label}!={level}"], "leaves that level out"))
        if found:
            cause = (
                f"The response is {examples(found, 3, 120)}. With this separation, log odds have "
                "no finite estimate."
            )
            break
    remedy = "Take the term out of the model, or use"
    return OrthonetError(cause, remedy, [*choices[:3], LINEAR])


def _described(labels: Sequence[str], levels: Sequence[object]) -> str:
    return in_words([f"{label} is {level}" for label, level in zip(labels, levels, strict=True)])
