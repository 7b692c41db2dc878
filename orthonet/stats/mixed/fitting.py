"""From a model's columns to its fit."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np
from scipy import linalg, special

from orthonet.core import Progress, examples, silent
from orthonet.stats.estimates import Undefined
from orthonet.stats.mixed.linear import LinearDeviance
from orthonet.stats.mixed.logit import LogitDeviance
from orthonet.stats.mixed.model import Family, MixedModel, RandomCovariance, wald_effect
from orthonet.stats.mixed.search import Deviance, Estimates, Optimum, minimise
from orthonet.stats.mixed.separation import Separated, separating_columns
from orthonet.stats.mixed.structure import RandomEffects, Structure
from orthonet.stats.scale import Scale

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
    progress: Progress = silent,
) -> MixedModel:
    """Fit a model with any crossed or nested random effects, as lmerTest, ``lme4::glmer`` or
    ``ordinal::clmm`` does.

    Parameters
    ----------
    response : numpy.ndarray
        A value for each trial, with none missing. For the binomial family, 0 or 1.
    fixed : numpy.ndarray
        A row for each trial and a column for each fixed effect. No column may be determined by the
        others. It includes the intercept, except in an ordinal model, which has thresholds instead.
    names : sequence of str
        The names of those columns.
    random : sequence of RandomEffects
        The effects within one of these may correlate, and those of two may not.
    family : {"gaussian", "binomial", "ordinal"}
        A linear model by REML, or a logistic or cumulative logit one by Laplace's approximation.
    progress : callable
        Called after each step of the search.

    Returns
    -------
    MixedModel
        Check its ``converged`` before using its numbers.

    Raises
    ------
    Undefined
        If the terms determine the responses, so that there are no standard errors. In a logit
        model that is ``Separated``.
    """
    if family == "gaussian":
        return _fit_linear(response, fixed, names, random, progress)
    return _fit_logit(response, fixed, names, random, family, progress)


def _fit_linear(
    response: np.ndarray,
    fixed: np.ndarray,
    names: Sequence[str],
    random: Sequence[RandomEffects],
    progress: Progress,
) -> MixedModel:
    """The search runs on what least squares leaves, in units of its SD."""
    columns, to_fixed = _orthogonal(fixed)
    structure, to_random = _orthogonal_structure(random)
    least_squares = response @ columns / len(response)
    residuals = response - columns @ least_squares
    unit = float(np.sqrt(np.mean(residuals**2)))
    if unit <= _EXACT * response.std():
        raise Undefined(_FITS_EXACTLY)
    optimum, found = _search(LinearDeviance(residuals / unit, columns, structure), progress)
    if found.satterthwaite is None or found.residual_sd < _EXACT:
        raise Undefined(_FITS_EXACTLY)

    back, residual_sd = to_fixed * unit, found.residual_sd * unit
    vcov_slopes = back @ found.satterthwaite.vcov_slopes @ back.T
    return MixedModel(
        family="gaussian",
        names=tuple(names),
        estimates=to_fixed @ least_squares + back @ found.coefficients,
        vcov=back @ found.vcov @ back.T,
        random=_covariances(random, structure, to_random, optimum, residual_sd),
        residual_sd=residual_sd,
        fitted=columns @ least_squares + found.fitted * unit,
        deviance=optimum.deviance,
        converged=optimum.converged,
        identified=optimum.identified,
        satterthwaite=replace(found.satterthwaite, vcov_slopes=vcov_slopes),
    )


def _fit_logit(
    response: np.ndarray,
    fixed: np.ndarray,
    names: Sequence[str],
    random: Sequence[RandomEffects],
    family: Family,
    progress: Progress,
) -> MixedModel:
    """The search always has an intercept. An ordinal model's then goes into its thresholds."""
    if (separating := separating_columns(response, fixed)).any():
        terms = examples(compress(names, separating))
        raise Separated(f"The responses are separated by {terms}, so no estimate is finite.")
    points, categories = np.unique(response, return_inverse=True)
    has_thresholds = family == "ordinal"
    if has_thresholds:
        fixed = np.column_stack([np.ones(len(fixed)), fixed])
    columns, to_fixed = _orthogonal(fixed)
    structure, to_random = _orthogonal_structure(random)
    optimum, found = _search(LogitDeviance(categories, columns, structure), progress)

    back = linalg.block_diag(to_fixed, np.eye(len(points) - 1))
    above = special.expit(found.fitted[:, None] - found.coefficients[fixed.shape[1] :])
    if has_thresholds:
        back[fixed.shape[1] :] -= back[0]
        back = back[1:]
    estimates, vcov = back @ found.coefficients, back @ found.vcov @ back.T
    coefficients, cuts = np.split(estimates, [len(names)])
    thresholds = []
    if has_thresholds:
        cut_names = [f"{low:g}|{high:g}" for low, high in pairwise(points)]
        thresholds = list(map(wald_effect, cut_names, cuts, np.diag(vcov)[len(names) :]))

    covariances = _covariances(random, structure, to_random, optimum, 1.0)
    random_variance = sum(
        covariance.variance_added(effects.columns)
        for covariance, effects in zip(covariances, random, strict=True)
    )
    return MixedModel(
        family=family,
        names=tuple(names),
        estimates=coefficients,
        vcov=vcov[: len(names), : len(names)],
        random=covariances,
        residual_sd=None,
        fitted=points[0] + above @ np.diff(points),
        deviance=optimum.deviance,
        converged=optimum.converged,
        identified=optimum.identified,
        satterthwaite=None,
        thresholds=tuple(thresholds),
        scale=Scale(points, cuts, random_variance**0.5),
    )


def _search(deviance: Deviance, progress: Progress) -> tuple[Optimum, Estimates]:
    try:
        with np.errstate(all="ignore"):
            optimum = minimise(deviance, progress)
            found = deviance.estimates(optimum)
    except np.linalg.LinAlgError as error:
        cause = "The model cannot be fitted: some of its terms may determine the responses."
        raise Undefined(cause, "Try one with fewer terms.") from error
    of_fixed = found.vcov[: deviance.fixed.shape[1], : deviance.fixed.shape[1]]
    if not np.isfinite(found.vcov).all() or linalg.eigvalsh(of_fixed)[0] <= 0:
        raise Undefined(_FITS_EXACTLY)
    return optimum, found


def _covariances(
    random: Sequence[RandomEffects],
    structure: Structure,
    to_given: Sequence[np.ndarray],
    optimum: Optimum,
    residual_sd: float,
) -> tuple[RandomCovariance, ...]:
    covariances = []
    for effects, places, back in zip(random, structure.theta_places, to_given, strict=True):
        template = np.where(places >= 0, optimum.parameters[places], 0)
        root = back @ template * residual_sd
        singular = bool(np.abs(np.diag(template)).min() < _SINGULAR)
        covariances.append(
            RandomCovariance(effects.group, tuple(effects.names), root @ root.T, singular)
        )
    return tuple(covariances)


def _orthogonal(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Orthogonal columns of one size that span the same, so that units make no difference to the
    search. And the matrix that turns their weights into the old ones'."""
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
