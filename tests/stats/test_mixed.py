import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import linalg, optimize, special
from statsmodels.tools.numdiff import approx_fprime

from orthonet.stats.estimates import Undefined
from orthonet.stats.mixed import RandomEffects, Separated, fit_mixed_model
from orthonet.stats.mixed.linear import LinearDeviance
from orthonet.stats.mixed.logit import LogitDeviance
from orthonet.stats.mixed.structure import Structure

FIXED = ["one", "x", "half"]


@pytest.fixture(scope="module")
def sloped(designs):
    """As data/slopes.R makes it."""
    frame = designs["gaps"]
    person, item = (frame[name].str[1:].astype(int) for name in ("participant", "item"))
    half, long = np.where(frame.draw > 0.55, 0.5, -0.5), 1 * (frame.length > 6)
    y = frame.rt + 40 * np.sin(person) * frame.x + 60 * np.cos(2 * person) * half
    y += 90 * np.sin(item) * half + 70 * np.cos(3 * person + 5 * long)
    return frame.assign(one=1.0, half=half, y=y, nested=2 * person + long)


def brackets(frame, *parts):
    """Each part is a group, then its effects."""
    return [
        RandomEffects(group, pd.factorize(frame[group])[0], names, frame[names].to_numpy())
        for group, *names in map(str.split, parts)
    ]


SLOPES = ("participant one x", "item one half", "participant half", "nested one")


def fit(frame, response, parts, family="gaussian"):
    columns, random = frame[FIXED].to_numpy(), brackets(frame, *parts)
    return fit_mixed_model(response.to_numpy(float), columns, FIXED, random, family)


def test_slopes_and_three_grouping_factors_equal_lmer(algebra, sloped, from_r):
    model = fit(sloped, sloped.y, SLOPES)
    found = model.table()[["estimate", "se", "df"]].to_numpy().T.ravel()
    assert [*found, model.residual_sd] == approx(from_r["lmer_slopes"], rel=1e-3)
    assert list(model.test(np.eye(3)[1:])) == approx(from_r["lmer_slopes_f"], rel=1e-3)
    assert model.random[1].matrix.ravel() == approx(from_r["lmer_slopes_items"], rel=1e-3)
    assert model.fitted[:6] == approx(from_r["lmer_slopes_fitted"], rel=1e-4)
    assert model.converged and pickle.loads(pickle.dumps(model)).terms == model.terms


def test_a_logistic_model_with_a_slope_equals_glmer(algebra, sloped, from_r):
    parts = ("participant one", "participant x", "item one")
    model = fit(sloped, sloped.y > 760, parts, "binomial")
    found = model.table()[["estimate", "se"]].to_numpy().T.ravel()
    assert found == approx(from_r["glmer_slopes"], rel=2e-3)
    assert model.fitted[:6] == approx(from_r["glmer_slopes_fitted"], rel=1e-3)


def test_an_ordinal_model_with_a_slope_equals_clmm(algebra, sloped, from_r):
    person = sloped.participant.str[1:].astype(int)
    stars = (sloped.rating + np.sin(person) * sloped.x).round().clip(1, 5).to_numpy()
    random = brackets(sloped, "participant one x", "item one")
    model = fit_mixed_model(stars, sloped[FIXED[1:]].to_numpy(), FIXED[1:], random, "ordinal")
    found = model.table([*model.thresholds, *model.terms]).set_index("term")
    assert found.index.tolist() == ["1|2", "2|3", "3|4", "4|5", "x", "half"]
    assert [*found["estimate"], *found["se"]] == approx(from_r["clmm_slopes"], rel=2e-3)
    assert model.fitted.mean() == approx(stars.mean(), rel=0.01)


def scaled_z(random, theta):
    """ZΛ as one dense matrix."""
    parts, entries = [], iter(theta)
    for effects in random:
        template = np.zeros((len(effects.names),) * 2)
        for place in zip(*np.tril_indices_from(template), strict=True):
            template[place] = next(entries)
        for group in np.unique(effects.groups):
            parts.append((effects.groups == group)[:, None] * effects.columns @ template)
    return np.hstack(parts)


def textbook_reml(response, fixed, random, theta):
    z = scaled_z(random, theta)
    root = np.linalg.cholesky(z @ z.T + np.eye(len(z)))
    x, y = (linalg.solve_triangular(root, values, lower=True) for values in (fixed, response))
    df, squares = len(y) - x.shape[1], np.linalg.lstsq(x, y, rcond=None)[1][0]
    determinants = 2 * np.log(np.diag(root)).sum() + np.linalg.slogdet(x.T @ x)[1]
    return determinants + df * np.log(squares / df)


def textbook_laplace(response, fixed, random, parameters):
    z, offset = scaled_z(random, parameters), fixed @ parameters[-fixed.shape[1] :]

    def curvature(modes):
        p = special.expit(offset + z @ modes)
        return z.T * (p * (1 - p)) @ z + np.eye(len(modes))

    def slope(modes):
        return modes - z.T @ (response - special.expit(offset + z @ modes))

    modes = optimize.root(slope, np.zeros(z.shape[1]), jac=curvature, tol=1e-13).x
    p = special.expit(offset + z @ modes)
    misfit = -2 * np.log(np.where(response, p, 1 - p)).sum()
    return misfit + modes @ modes + np.linalg.slogdet(curvature(modes))[1]


def textbook_cumulative(response, fixed, random, parameters):
    """With the derivatives of a difference of two logistic distribution functions."""
    z, offset = scaled_z(random, parameters), fixed @ parameters[-fixed.shape[1] - 3 : -3]
    cuts = np.r_[0, np.cumsum(np.exp(parameters[-3:]))]
    edges = np.r_[-50, cuts - cuts.mean(), 50]

    def derivatives(modes):
        f = special.expit(edges[[response, response + 1]] - offset - z @ modes)
        (p,), (first,), (second,) = (
            np.diff(it, axis=0) for it in (f, f * (1 - f), f * (1 - f) * (1 - 2 * f))
        )
        weights = (first / p) ** 2 - second / p
        return p, modes + z.T @ (first / p), z.T * weights @ z + np.eye(len(modes))

    start = np.zeros(z.shape[1])
    modes = optimize.root(lambda it: derivatives(it)[1:], start, jac=True, tol=1e-13).x
    p, _, curvature = derivatives(modes)
    return -2 * np.log(p).sum() + modes @ modes + np.linalg.slogdet(curvature)[1]


@pytest.mark.parametrize("parts", [SLOPES, SLOPES[:1]])
@pytest.mark.parametrize("family", ["gaussian", "binomial", "ordinal"])
def test_deviances_and_gradients_equal_the_textbooks(algebra, sloped, family, parts):
    frame = sloped[sloped.item <= "i16"]
    fixed, random = frame[FIXED].to_numpy(), brackets(frame, *parts)
    structure = Structure(random)
    if family == "gaussian":
        response, count = frame.rating.to_numpy(float), structure.theta_count
        ours, textbook = LinearDeviance(response, fixed, structure), textbook_reml
    elif family == "binomial":
        response, count = (frame.rating > 3).to_numpy(float), structure.theta_count + len(FIXED)
        ours, textbook = LogitDeviance(response, fixed, structure), textbook_laplace
    else:
        response, count = frame.rating.to_numpy(int) - 1, structure.theta_count + len(FIXED) + 3
        ours, textbook = LogitDeviance(response, fixed, structure), textbook_cumulative

    def expected(parameters):
        return textbook(response, fixed, random, parameters)

    point = np.random.default_rng(1).normal(0, 0.4, count)
    assert ours(point).deviance == approx(expected(point))
    slopes = approx_fprime(point, expected, 1e-4, centered=True)
    assert ours(point).gradient == approx(slopes, abs=1e-4)


@pytest.mark.parametrize(
    ("response", "family", "term"),
    [
        (lambda trials: (trials.rating > 3) | (trials.half > 0), "binomial", "half"),
        (lambda trials: trials.x > trials.x.median(), "binomial", "x"),
        (lambda trials: trials.rating.clip(1, 3) + 2 * (trials.half > 0), "ordinal", "half"),
    ],
)
def test_separation_is_named_before_any_search(sloped, response, family, term):
    def progress(*step):
        pytest.fail("The search began.")

    names = FIXED[family == "ordinal" :]
    given = response(sloped).to_numpy(float), sloped[names].to_numpy(), names
    with pytest.raises(Separated, match=f"separated by (x, )?{term}"):
        fit_mixed_model(*given, brackets(sloped, "participant one"), family, progress)


def test_responses_that_the_fixed_effects_determine_have_no_standard_errors(sloped):
    with pytest.raises(Undefined, match="fits the responses exactly"):
        fit(sloped, 500 + 3 * sloped.x, ["participant one"])
