"""From a model's columns to its fit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import linalg

from orthonet.stats.estimates import Undefined
from orthonet.stats.mixed.linear import LinearDeviance
from orthonet.stats.mixed.logistic import LogisticDeviance
from orthonet.stats.mixed.model import Family, MixedModel, RandomCovariance
from orthonet.stats.mixed.search import Deviance, minimise
from orthonet.stats.mixed.structure import RandomEffects, Structure

_DEVIANCES: dict[Family, type[Deviance]] = {
    "gaussian": LinearDeviance,
    "binomial": LogisticDeviance,
}
# lme4's bound on a random effect's SD, relative to the residual's.
_SINGULAR = 1e-4
# A residual SD under this share of the response's is rounding error.
_EXACT = 1e-6
_FITS_EXACTLY = "The model has no standard errors, as it fits the responses exactly."


def fit_mixed_model(
    response: np.ndarray,
    fixed: np.ndarray,
    names: Sequence[str],
    random: Sequence[RandomEffects],
    family: Family = "gaussian",
) -> MixedModel:
    """Fit a model with any crossed or nested random effects, as lmerTest or ``lme4::glmer`` does.

    Parameters
    ----------
    response : numpy.ndarray
        A value for each trial, with none missing. For the binomial family, 0 or 1.
    fixed : numpy.ndarray
        A row for each trial and a column for each fixed effect, the intercept included. No column
        may be determined by the others.
    names : sequence of str
        The names of those columns.
    random : sequence of RandomEffects
        The effects within one of these may correlate, and those of two may not.
    family : {"gaussian", "binomial"}
        A linear model by REML, or a logistic one by Laplace's approximation.

    Returns
    -------
    MixedModel
        Check its ``converged`` before using its numbers.

    Raises
    ------
    Undefined
        If the terms determine the responses, so that there are no standard errors.
    """
    # The search runs on orthogonal columns of one size, so that units make no difference to it.
    columns, to_fixed = _orthogonal(fixed)
    structure, to_random = _orthogonal_structure(random)
    least_squares, unit = np.zeros(len(names)), 1.0
    if family == "gaussian":
        least_squares = response @ columns / len(response)
        unit = float(np.sqrt(np.mean((response - columns @ least_squares) ** 2)))
        if unit <= _EXACT * response.std():
            raise Undefined(_FITS_EXACTLY)

    try:
        with np.errstate(all="ignore"):
            standard = (response - columns @ least_squares) / unit
            deviance = _DEVIANCES[family](standard, columns, structure)
            optimum = minimise(deviance)
            found = deviance.estimates(optimum)
    except np.linalg.LinAlgError as error:
        cause = "The model cannot be fitted: some of its terms may determine the responses."
        raise Undefined(cause, "Try one with fewer terms.") from error
    sigma = 1.0 if found.residual_sd is None else found.residual_sd
    if sigma < _EXACT or not np.isfinite(found.vcov).all() or linalg.eigvalsh(found.vcov)[0] <= 0:
        raise Undefined(_FITS_EXACTLY)

    covariances = []
    for effects, places, back in zip(random, structure.theta_places, to_random, strict=True):
        template = np.where(places >= 0, optimum.parameters[places], 0)
        root = back @ template * sigma * unit
        singular = bool(np.abs(np.diag(template)).min() < _SINGULAR)
        covariances.append(
            RandomCovariance(effects.group, tuple(effects.names), root @ root.T, singular)
        )
    back, satterthwaite = to_fixed * unit, found.satterthwaite
    if satterthwaite is not None:
        vcov_slopes = back @ satterthwaite.vcov_slopes @ back.T
        satterthwaite = replace(satterthwaite, vcov_slopes=vcov_slopes)
    return MixedModel(
        family=family,
        names=tuple(names),
        estimates=to_fixed @ least_squares + back @ found.coefficients,
        vcov=back @ found.vcov @ back.T,
        random=tuple(covariances),
        residual_sd=None if found.residual_sd is None else sigma * unit,
        fitted=columns @ least_squares + found.fitted * unit,
        converged=optimum.converged,
        identified=optimum.identified,
        satterthwaite=satterthwaite,
    )


def _orthogonal(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Columns that span the same, and the matrix that turns their weights into the old ones'."""
    if columns.shape[1] == 1 and (columns == 1).all():
        return columns, np.eye(1)
    axes, triangle = linalg.qr(columns, mode="economic")
    sizes = np.sqrt(len(columns)) * np.sign(np.diag(triangle))
    axes *= sizes
    return axes, np.linalg.inv(triangle) * sizes


def _orthogonal_structure(random: Sequence[RandomEffects]) -> tuple[Structure, list[np.ndarray]]:
    orthogonal, to_given = [], []
    for effects in random:
        columns, back = _orthogonal(effects.columns)
        orthogonal.append(effects._replace(columns=columns))
        to_given.append(back)
    return Structure(orthogonal), to_given
