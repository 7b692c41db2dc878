"""From participants' files to the fitted model, and the report."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from orthonet.analysis.factorial import diagnostics
from orthonet.analysis.factorial.data import Data, read_data
from orthonet.analysis.factorial.design import MAX_CORRELATED, Block, make_design
from orthonet.analysis.factorial.document import PLOTS, SCRIPT, TABLES, describe
from orthonet.analysis.factorial.expressions import Inverse, quoted
from orthonet.analysis.factorial.formula import Formula, as_variable, parse
from orthonet.analysis.factorial.results import Analysis
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.core import OrthonetError, examples, listed, public, say, warning
from orthonet.report.page import reserve_page, write_page
from orthonet.stats import fits
from orthonet.stats.estimates import varies


@public(AnalyseSettings)
def analyse(settings: AnalyseSettings) -> Analysis:
    """A linear or logistic mixed model of an experiment, with its contrasts and cell means.

    ``data`` is a file, a folder, a list of them or a DataFrame. The model is a ``formula`` in
    lme4's notation, or is made from ``response`` and ``factors``.

    >>> import orthonet, pandas as pd
    >>> rows = [(f"p{n}", f"w{m}", "ab"[m % 2], 500 + 40 * (m % 2) + 9 * n + n * m % 7)
    ...         for n in range(6) for m in range(8)]
    >>> data = pd.DataFrame(rows, columns=["id", "item", "kind", "rt"])
    >>> orthonet.analyse(data, formula="rt ~ kind + (1 | id)").coefficients["estimate"].round()[1]
    np.float64(40.0)
    """
    if settings.out is not None:
        reserve_page(settings.out, "analysis", TABLES, PLOTS, [SCRIPT])
    notes: list[str] = []
    formula = _plain(settings) if settings.formula is None else parse(settings.formula)
    factors = [it.names[0] for it in formula.variables if it.is_factor]
    response = formula.response.names[0] if settings.formula or settings.response else None
    groups = [] if settings.formula is None else formula.groups
    data = read_data(settings, response, formula.columns, groups, factors, notes)
    if settings.formula is None and len(set(data.participants)) < 2:
        raise OrthonetError("These are one participant's trials, and a mixed model needs several.")
    if settings.formula is None:
        formula = _with_slopes(formula, data, settings)
    binomial = _is_binomial(settings, formula, data, notes)
    outcome, inverse = _outcome(formula, data, binomial, notes)
    design = make_design(formula, data, settings.levels, notes)
    blocks = design.blocks(data)
    _check_size(blocks, binomial)
    settings.progress("Fitting", 0, 1)
    fit = fits.fit(outcome, design.fixed()[1], [it.random for it in blocks], binomial=binomial)
    settings.progress("Fitting", 1, 1)
    warnings = diagnostics.fit_warnings(design, blocks, fit)
    warnings += diagnostics.separation(design, outcome) if binomial else []
    analysis = Analysis(
        str(formula),
        "binomial" if binomial else "gaussian",
        len(outcome),
        tuple(warnings),
        tuple(dict.fromkeys(notes)),
        data,
        design,
        blocks,
        fit,
        outcome,
        inverse,
    )
    if settings.out is not None:
        write_page(describe(analysis), settings.out, "analysis")
    return analysis


def _plain(settings: AnalyseSettings) -> Formula:
    """The model that the options describe, before the data show which slopes it can have."""
    crossed = " * ".join(f"factor({quoted(it)})" for it in listed(settings.factors))
    covariates = [f"center({as_variable(it)})" for it in listed(settings.covariates)]
    fixed = " + ".join(filter(None, [crossed, *covariates])) or "1"
    response = as_variable(settings.response or "response")
    return parse(f"{response} ~ {fixed} + (1 | participant) + (1 | item)")


def _with_slopes(formula: Formula, data: Data, settings: AnalyseSettings) -> Formula:
    """Add an uncorrelated slope for each effect that a participant or an item has several trials
    of. Items that come only once have no random effect."""
    names = listed(settings.factors)
    written = {
        it: f"factor({quoted(it)})"
        if data.columns[it].astype(str).str.match(r"[-+.\d]").any()
        else quoted(it)
        for it in names
    }
    parts = []
    for group, units in (("participant", data.participants), ("item", data.items)):
        if len(set(units)) == len(units):
            continue
        within = [it for it in names if data.columns[it].groupby(units).nunique().median() > 1]
        slopes = [
            ":".join(map(written.__getitem__, term))
            for size in range(len(within))
            for term in combinations(within, size + 1)
            if pd.Series(units).groupby([units, *(data.columns[it] for it in term)]).size().mean()
            > 1.5
        ]
        # Which contrasts of three levels are uncorrelated would depend on the levels' order.
        sizes = [data.columns[it].nunique() for it in within]
        bar = "|" if max(sizes, default=2) > 2 and np.prod(sizes) <= MAX_CORRELATED else "||"
        parts.append(f"({' + '.join(['1', *slopes])} {bar} {group})")
    fixed = formula.typed
    for name, text in written.items():
        fixed = fixed.replace(f"factor({quoted(name)})", text)
    response = formula.response if settings.response else quoted(data.response_name)
    return parse(f"{response} ~ {' + '.join([fixed, *parts])}")


def _is_binomial(settings: AnalyseSettings, formula: Formula, data: Data, notes: list[str]) -> bool:
    two = len(np.unique(data.response)) == 2 and formula.response.is_column
    if settings.family is None and two and settings.formula is not None:
        cause = "the response has two values, and this is a linear model."
        notes.append(warning(cause, say("{family:binomial} gives the logistic one.")))
    return settings.family == "binomial" or (two and settings.family is settings.formula is None)


def _outcome(
    formula: Formula, data: Data, binomial: bool, notes: list[str]
) -> tuple[np.ndarray, Inverse | None]:
    name = formula.response.names[0]
    values, inverse = formula.response.evaluate({name: data.response})
    if not varies(values):
        cause = f"In the trials that are left, {name} is always {data.response[0]:g}."
        raise OrthonetError(cause, say("Check {where}."))
    if not binomial:
        return values, inverse
    if len(points := np.unique(values)) != 2:
        found = examples(f"{it:g}" for it in points)
        cause = f"A logistic model needs a response of two values, and {name} has {found}."
        raise OrthonetError(cause, say("Leave out {family}."))
    if list(points) != [0, 1]:
        notes.append(
            f"The model is of the odds that {name} is {points[1]:g} and not {points[0]:g}."
        )
    return (values == points[1]).astype(float), special.expit


def _check_size(blocks: list[Block], binomial: bool) -> None:
    """lme4's rule: with an effect for every trial, a linear model has no residual to tell apart."""
    for block in blocks:
        trials, size = block.random.columns.shape
        effects = (block.random.groups.max() + 1) * size
        if effects > trials - (not binomial):
            raise OrthonetError(
                f"{block.part} has {effects:,} random effects for {trials:,} trials.",
                "Take out a slope, or the whole bracket if each of its groups has one trial.",
            )
