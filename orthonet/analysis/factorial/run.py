"""From participants' files to the fitted model, and the report."""

import numpy as np
from scipy import special

from orthonet.analysis.factorial import default_model, diagnostics
from orthonet.analysis.factorial.data import Data, read_data
from orthonet.analysis.factorial.design import Design, check_fixed_effects
from orthonet.analysis.factorial.document import PLOTS, SCRIPT, TABLES, describe
from orthonet.analysis.factorial.expressions import Inverse
from orthonet.analysis.factorial.formula import Formula, parse
from orthonet.analysis.factorial.random_effects import random_blocks
from orthonet.analysis.factorial.results import Analysis
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.analysis.factorial.variables import coding_notes, model_variables
from orthonet.core import OrthonetError, examples, public, say, warning
from orthonet.report.page import reserve_page, write_page
from orthonet.stats.estimates import varies
from orthonet.stats.mixed import Family, fit_mixed_model


@public(AnalyseSettings)
def analyse(settings: AnalyseSettings) -> Analysis:
    """Fit a linear or logistic mixed model to an experiment, with its contrasts and cell means.

    The model is a ``formula`` in lme4's notation, or is made from ``response`` and ``factors``.

    Parameters
    ----------
    data : path, list of paths or pandas.DataFrame
        The trials: a file, a folder, several of them or a table.

    Returns
    -------
    Analysis
        The model's tables, as DataFrames. Its ``warnings`` say if the fit is singular or did not
        converge.

    Notes
    -----
    Trials with no response, or no value of a predictor, are left out and counted in
    ``exclusions``. The model uses all other trials, however unbalanced. F1 and F2 leave out, and
    name, any participant or item with an empty cell.

    References
    ----------
    Bates, Mächler, Bolker and Walker (2015), Journal of Statistical Software, 67(1).
    Kuznetsova, Brockhoff and Christensen (2017), Journal of Statistical Software, 82(13).

    Examples
    --------
    >>> import orthonet, pandas as pd
    >>> rows = [
    ...     (f"p{n}", f"w{m}", "ab"[m % 2], 500 + 40 * (m % 2) + 9 * n + n * m % 7)
    ...     for n in range(6)
    ...     for m in range(8)
    ... ]
    >>> data = pd.DataFrame(rows, columns=["id", "item", "kind", "rt"])
    >>> orthonet.analyse(data, formula="rt ~ kind + (1 | id)").coefficients["estimate"].round()[1]
    np.float64(40.0)
    """
    if settings.out is not None:
        reserve_page(settings.out, "analysis", TABLES, PLOTS, [SCRIPT])
    notes: list[str] = []
    formula, data = _formula_and_data(settings, notes)
    family = _family(settings, formula, data, notes)
    outcome, inverse = _outcome(formula, data, family, notes)
    design = Design(formula, model_variables(formula, data, settings.levels))
    check_fixed_effects(design)
    notes += coding_notes(design)
    blocks = random_blocks(design, data, family)

    settings.progress("Fitting", 0, 1)
    names = [column.name for column in design.fixed_columns]
    random = [block.effects for block in blocks]
    fit = fit_mixed_model(outcome, design.fixed_matrix(), names, random, family)
    settings.progress("Fitting", 1, 1)

    warnings = diagnostics.fit_warnings(design, blocks, fit)
    if family == "binomial":
        warnings += diagnostics.separation_warnings(design, outcome)
    analysis = Analysis(
        formula=str(formula),
        family=family,
        trials=len(outcome),
        warnings=tuple(warnings),
        notes=tuple(dict.fromkeys(notes)),
        data=data,
        design=design,
        blocks=blocks,
        fit=fit,
        outcome=outcome,
        inverse=inverse,
    )
    if settings.out is not None:
        write_page(describe(analysis), settings.out, "analysis")
    return analysis


def _formula_and_data(settings: AnalyseSettings, notes: list[str]) -> tuple[Formula, Data]:
    """The formula says which columns to read. The default one then takes its slopes from them."""
    if settings.formula is not None:
        formula = parse(settings.formula)
        return formula, read_data(settings, formula, notes)
    formula = default_model.with_intercepts(settings)
    data = read_data(settings, formula, notes)
    if len(set(data.participants)) < 2:
        raise OrthonetError("These are one participant's trials, and a mixed model needs several.")
    return default_model.with_slopes(formula, data, settings), data


def _family(settings: AnalyseSettings, formula: Formula, data: Data, notes: list[str]) -> Family:
    if settings.family is not None:
        return "binomial" if settings.family == "binomial" else "gaussian"
    is_binary = formula.response.is_column and len(np.unique(data.response)) == 2
    if not is_binary:
        return "gaussian"
    if settings.formula is None:
        return "binomial"
    cause = "the response has two values, and this is a linear model."
    notes.append(warning(cause, say("{family:binomial} gives the logistic one.")))
    return "gaussian"


def _outcome(
    formula: Formula, data: Data, family: Family, notes: list[str]
) -> tuple[np.ndarray, Inverse | None]:
    """The response as the model has it, and the way back from predictions to the file's unit."""
    name = formula.response.names[0]
    values, inverse = formula.response.evaluate({name: data.response})
    if not varies(values):
        cause = f"In the trials that are left, {name} is always {data.response[0]:g}."
        raise OrthonetError(cause, say("Check {where}."))
    if family == "gaussian":
        return values, inverse
    distinct = np.unique(values)
    if len(distinct) != 2:
        found = examples(f"{value:g}" for value in distinct)
        cause = f"A logistic model needs a response of two values, and {name} has {found}."
        raise OrthonetError(cause, say("Leave out {family}."))
    lower, higher = distinct
    if (lower, higher) != (0, 1):
        notes.append(f"The model is of the odds that {name} is {higher:g} and not {lower:g}.")
    return (values == higher).astype(float), special.expit
