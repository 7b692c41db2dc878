"""How precisely a study of one size estimates the fixed effects, and each of its variances."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from orthonet.analysis.power.layout import Layout
from orthonet.stats.planted import Effects, planted_shifts, slope_correlations
from orthonet.stats.population import Population
from orthonet.stats.slopes import UNITS


@dataclass(frozen=True, eq=False)
class Truth:
    """The model that gives the responses, on its own scale.

    ``information`` is what one trial of each block tells: 1 over the residual variance, or Fisher's
    information in a logit model. ``kept`` is the share of trials that are analysed.
    """

    coefficients: np.ndarray
    covariances: dict[str, np.ndarray]
    information: np.ndarray
    kept: float
    linear: bool


@dataclass(frozen=True, eq=False)
class Stratum:
    """Some random effects that may correlate, of participants or of items.

    One unit's own estimates of them vary by their ``covariance`` plus the ``noise`` of its trials,
    and the study has ``df`` such estimates to spare. ``loadings`` are fixed effects by kinds of
    unit by random effects: how far each kind's mean effects move the fixed ones.
    """

    covariance: np.ndarray
    noise: np.ndarray
    df: float
    unit_count: float
    loadings: np.ndarray


@dataclass(frozen=True, eq=False)
class Precision:
    """``vcov`` is the fixed effects' covariance, of which the residual gives ``from_residual``."""

    vcov: np.ndarray
    from_residual: np.ndarray
    residual_df: float
    strata: list[Stratum]


def true_model(layout: Layout, population: Population, effects: Effects) -> Truth:
    covariances, random_variance = {}, 0.0
    for unit in UNITS:
        parts = [np.array(population.model_sd(unit) ** 2)]
        for term in layout.slopes[unit]:
            sd = population.model_sd(population.slope_name(unit, term))
            parts.append(sd**2 * slope_correlations(layout.cells, term))
        covariances[unit] = linalg.block_diag(*parts)
        columns = layout.random[unit]
        random_variance += np.mean(np.sum(columns @ covariances[unit] * columns, axis=1))
    means = planted_shifts(effects, layout.cells)
    if population.points is None:
        information = np.full(len(means), population.sds["residual"] ** -2)
    else:
        scale = population.scale(random_variance**0.5)
        means = population.log_odds(means, scale)
        information = scale.information(means)
    return Truth(
        coefficients=np.linalg.lstsq(layout.fixed, means, rcond=None)[0],
        covariances=covariances,
        information=information,
        kept=1 - population.error_rate if population.response == "rt" else 1.0,
        linear=population.points is None,
    )


def precision(layout: Layout, truth: Truth, participants: int, items: int) -> Precision:
    """By generalised least squares on the blocks' means, which hold all that the trials tell of
    the fixed effects."""
    counts = layout.counts(participants, items)
    trials = truth.kept * layout.repeats
    for unit in UNITS:
        trials = trials * counts[unit][layout.kinds[unit]]
    weights = trials * truth.information

    # Blocks by kinds by random effects: how a kind's mean effects enter each block's mean.
    entries = {}
    of_means = np.diag(1 / weights)
    for unit in UNITS:
        kinds = np.eye(len(counts[unit]))[layout.kinds[unit]] / np.sqrt(counts[unit])
        entries[unit] = kinds[:, :, None] * layout.random[unit][:, None, :]
        flat = entries[unit].reshape(len(weights), -1)
        of_means += (entries[unit] @ truth.covariances[unit]).reshape(flat.shape) @ flat.T
    inverse = np.linalg.inv(of_means)
    vcov = np.linalg.inv(layout.fixed.T @ inverse @ layout.fixed)
    estimator = vcov @ layout.fixed.T @ inverse
    unexplained = inverse - inverse @ layout.fixed @ estimator

    strata, residual_df = [], trials.sum() - len(trials)
    for unit in UNITS:
        columns, unit_count = layout.random[unit], counts[unit].sum()
        noise = np.linalg.pinv(columns.T * weights @ columns / unit_count)
        within_kinds = np.clip(counts[unit] - 1, 0, None).sum()
        residual_df -= within_kinds * columns.shape[1]
        for together in layout.correlated_sets(unit):
            own = np.ix_(together, together)
            covariance, enters = truth.covariances[unit][own], entries[unit][:, :, together]
            between_kinds = _df_between(enters, covariance + noise[own], unexplained)
            loadings = np.tensordot(estimator, enters, axes=1)
            df = within_kinds + between_kinds
            strata.append(Stratum(covariance, noise[own], df, unit_count, loadings))
    return Precision(vcov, estimator / weights @ estimator.T, residual_df, strata)


def _df_between(entries: np.ndarray, covariance: np.ndarray, unexplained: np.ndarray) -> float:
    """What the differences between kinds tell of a variance, by REML's expected information."""
    standard = (entries @ np.linalg.cholesky(covariance)).reshape(len(entries), -1)
    return float(np.sum((standard.T @ unexplained @ standard) ** 2) / len(covariance))
