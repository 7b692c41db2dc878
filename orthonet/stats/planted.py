"""The effects that a planned or simulated study is supposed to have."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples, listed, named, say
from orthonet.tables.keys import heading_for

FactorTerm = tuple[str, ...]
"""The factors that interact in it."""
Effects = Mapping[FactorTerm, Sequence[float]]
"""For each term, its sizes in the order of ``term_columns``."""


def named_sizes(texts: str | Sequence[str], option: str, example: str) -> dict[str, list[float]]:
    """An option's values of the form NAME=SIZE,SIZE."""
    found: dict[str, list[float]] = {}
    for text in listed(texts):
        name, _, sizes = str(text).rpartition("=")
        numbers = pd.to_numeric(pd.Series(sizes.split(",")).str.strip(), errors="coerce")
        if not name.strip() or not np.isfinite(numbers).all():
            raise OrthonetError(
                say("{} takes values such as {}; got {!r}.", named(option), example, text)
            )
        if name.strip() in found:
            raise OrthonetError(say("{} gives {} twice.", named(option), name.strip()))
        found[name.strip()] = numbers.astype(float).tolist()
    return found


def effect_factors(texts: str | Sequence[str]) -> list[str]:
    """Every factor that the option ``effects`` names, as it was typed."""
    terms = named_sizes(texts, "effects", "type=30")
    return list(dict.fromkeys(name.strip() for term in terms for name in term.split(":")))


def parse_effects(texts: str | Sequence[str], factors: pd.DataFrame) -> Effects:
    """``factors`` has a categorical column for each."""
    effects: dict[FactorTerm, Sequence[float]] = {}
    for text, sizes in named_sizes(texts, "effects", "type=30").items():
        term = tuple(_factor(name, list(factors)) for name in text.split(":"))
        if len(set(term)) < len(term) or set(term) in map(set, effects):
            raise OrthonetError(say("{effects}: {} comes twice.", text))
        needed = term_columns(factors[:1], term).shape[1]
        if len(sizes) != needed:
            levels = "; ".join(", ".join(factors[name].cat.categories) for name in term)
            cause = say(
                "{effects}: {} needs {}, and got {}.", text, counted(needed, "size"), len(sizes)
            )
            raise OrthonetError(
                cause, f"Give each level's distance from the first. They are {levels}."
            )
        effects[term] = sizes
    return effects


def crossed_terms(factors: Collection[str]) -> list[FactorTerm]:
    """The main effects, then each order of interactions."""
    orders = range(1, len(factors) + 1)
    return [term for order in orders for term in combinations(factors, order)]


def term_columns(factors: pd.DataFrame, term: FactorTerm) -> np.ndarray:
    """Centred contrasts of each level with the first, as ``analyse`` codes them. The first factor's
    level changes fastest."""
    columns = np.ones((len(factors), 1))
    for name in term:
        count = len(factors[name].cat.categories)
        contrasts = np.eye(count)[factors[name].cat.codes, 1:] - 1 / count
        columns = (contrasts[:, :, None] * columns[:, None, :]).reshape(len(factors), -1)
    return columns


def slope_correlations(factors: pd.DataFrame, term: FactorTerm) -> np.ndarray:
    """Those of a term's contrasts, if the difference between any two levels varies as much."""
    correlations: np.ndarray = np.ones((1, 1))
    for name in term:
        count = len(factors[name].cat.categories) - 1
        correlations = np.kron((np.eye(count) + 1) / 2, correlations)
    return correlations


def planted_shifts(effects: Effects, factors: pd.DataFrame) -> np.ndarray:
    """How far each row's cell lies from the mean of all cells."""
    shifts = np.zeros(len(factors))
    for term, sizes in effects.items():
        shifts += term_columns(factors, term) @ sizes
    return shifts


def check_crossed(factors: pd.DataFrame) -> None:
    """Refuse factors of which some cell has no trial."""
    cell_count = math.prod(len(factors[name].cat.categories) for name in factors)
    if not factors.columns.empty and len(factors.drop_duplicates()) < cell_count:
        cause = (
            f"The lists do not cross {examples(map(str, factors), 10)}: some cells have no item."
        )
        raise OrthonetError(cause, "Leave one of them out, or make one factor of the cells.")


def _factor(name: str, factors: list) -> str:
    if heading := heading_for(name, factors):
        return heading
    cause = say("{effects} names {!r}, which is no factor.", name.strip())
    raise OrthonetError(cause, f"The factors are {examples(factors, 10)}.")
