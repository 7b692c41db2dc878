"""The R script that repeats an analysis, and the trials that it reads."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib import resources

import jinja2
import pandas as pd

from orthonet.analysis.factorial.anovas import ANOVA_UNITS, Factorial, factorials
from orthonet.analysis.factorial.contrast_parser import Planned
from orthonet.analysis.factorial.contrasts import Contrast
from orthonet.analysis.factorial.design import Coding, Design, DesignColumn
from orthonet.analysis.factorial.expressions import Expression
from orthonet.analysis.factorial.formula import INTERCEPT, Term, term_label
from orthonet.analysis.factorial.results import Analysis
from orthonet.lexicon.alphabet import without_accents
from orthonet.tables.writing import guarded

_RESERVED = (
    "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA participant item "
    "outcome graded"
)


class _RNames(dict[str, str]):
    """Gives each of the user's names a plain one of its own, which is safe in R's code."""

    def __missing__(self, name: str) -> str:
        plain = "_".join(re.findall(r"[A-Za-z\d]+", without_accents(name), re.ASCII))
        plain = plain if plain[:1].isalpha() else f"x{plain}"
        while plain in (*_RESERVED.split(), *self.values()):
            plain += "_"
        self[name] = plain
        return plain


def for_r(analysis: Analysis) -> tuple[pd.DataFrame, str]:
    """The table for trials.csv, and the script."""
    design, names = analysis.design, _RNames(analysis.data.roles)
    trials = _trials(analysis, names)
    lines = _variable_lines(analysis, names)
    brackets = []
    for block in analysis.blocks:
        effects = [_random_effect(column, names, lines) for column in block.columns]
        group = ":".join(names[name] for name in block.part.group)
        brackets.append(f"({_sum_of(effects)} | {group})")
    terms = [_fixed_term(term, analysis, names, lines) for term in design.formula.fixed]
    has_grid = analysis.grid.is_crossed
    source = resources.files(__package__).joinpath("analysis.R").read_text("utf-8")
    script = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True).render(
        text=_r_vector(map(str, trials.select_dtypes(exclude="number"))),
        lines=dict.fromkeys(lines),
        fixed=_sum_of(terms),
        random=" + ".join(brackets),
        family=analysis.family,
        reference=", ".join(_reference_values(design, names)),
        factors=_r_vector(names[str(label)] for label in design.factors),
        pairs=[_pair_arguments(contrast, names) for contrast in analysis.comparisons if has_grid],
        planned=[_planned_row(planned, names) for planned in analysis.plans if has_grid],
        anovas=[_anova_arguments(anova, names) for anova in factorials(design)],
        units=[unit for name, unit in ANOVA_UNITS.items() if name in analysis.anovas],
    )
    return trials, script


def _trials(analysis: Analysis, names: _RNames) -> pd.DataFrame:
    data, design = analysis.data, analysis.design
    trials = pd.DataFrame({"participant": data.participants, "item": data.items})
    trials[names[design.formula.response.names[0]]] = data.response
    for name in data.columns.columns.difference(list(data.roles), sort=False):
        trials[names[name]] = data.columns[name]
    for factor in filter(design.levels, design.formula.variables):
        trials[names[factor.label]] = design.variables[factor.label].astype(str)
    return trials


def _variable_lines(analysis: Analysis, names: _RNames) -> list[str]:
    """R's statements that compute the outcome, code each factor and transform each covariate."""
    formula = analysis.design.formula
    lines = [f"trials$outcome <- with(trials, {formula.response.written(names)})"]
    if analysis.logistic:
        lines.append("trials$outcome <- as.numeric(trials$outcome == max(trials$outcome))")
    elif not analysis.linear:
        lines.append("trials$graded <- ordered(trials$outcome)")
    for variable in formula.variables:
        column = f"trials${names[variable.label]}"
        if levels := analysis.design.levels(variable):
            lines.append(f"{column} <- coded({column}, {_r_vector(levels)})")
        elif variable.degree:
            lines.append(f"{column} <- with(trials, {variable.written(names)}[, , drop = FALSE])")
        elif not variable.is_column:
            lines.append(f"{column} <- with(trials, as.numeric({variable.written(names)}))")
    return lines


def _fixed_term(term: Term, analysis: Analysis, names: _RNames, lines: list[str]) -> str:
    """Its name in R's formula. R has no coding for a factor with other levels in each place, so a
    statement for such a term's columns is added to ``lines``."""
    if analysis.grid.is_crossed or not analysis.design.nesting(term):
        return ":".join(names[variable.label] for variable in term) or "1"
    columns = [column for column in analysis.design.fixed_columns if column.term == term]
    products = ", ".join(_product(column, names) for column in columns)
    name = names[f"nested {term_label(term)}"]
    lines.append(f"trials${name} <- with(trials, cbind({products}))")
    return name


def _random_effect(column: DesignColumn, names: _RNames, lines: list[str]) -> str:
    """Its name in R's formula. If it must be computed, the statement is added to ``lines``."""
    if column.term == INTERCEPT:
        return "1"
    product = _product(column, names)
    if product in names.values():
        return product
    name = names[f"slope {column.name}"]
    lines.append(f"trials${name} <- with(trials, {product})")
    return name


def _product(column: DesignColumn, names: _RNames) -> str:
    variables = {label: variable for variable in column.term for label in variable.labels}
    return " * ".join(_coded(coding, variables[coding.label], names) for coding in column.codings)


def _coded(coding: Coding, variable: Expression, names: _RNames) -> str:
    name = names[variable.label]
    if variable.degree:
        return f"{name}[, {variable.labels.index(coding.label) + 1}]"
    if coding.level is None:
        return name
    indicator = f"({name} == {_r_string(coding.level)})"
    return f"({indicator} - 1/{len(coding.among)})" if coding.among else f"as.numeric{indicator}"


def _reference_values(design: Design, names: _RNames) -> Iterator[str]:
    for variable in design.formula.variables:
        if not design.levels(variable):
            values = ", ".join(f"{design.reference[label]:.12g}" for label in variable.labels)
            yield f"{names[variable.label]} = c({values})"


def _sum_of(terms: list[str]) -> str:
    """R adds an intercept unless it is told not to."""
    return " + ".join(terms if "1" in terms else ["0", *terms])


def _pair_arguments(contrast: Contrast, names: _RNames) -> tuple[str, str, str, str]:
    at = "".join(f", {names[name]} = {_r_string(level)}" for name, level in contrast.at)
    return names[contrast.factor], _r_string(contrast.first), _r_string(contrast.second), at


def _planned_row(planned: Planned, names: _RNames) -> str:
    parts = []
    for levels, weight in zip(planned.means, planned.weights, strict=True):
        at = ", ".join(f"{names[name]} = {_r_string(level)}" for name, level in levels.items())
        parts.append(f"{weight:+.12g} * mean_row(list({at}))")
    return " ".join(parts)


def _anova_arguments(anova: Factorial, names: _RNames) -> str:
    """Its trials, its terms, and what its table calls them."""
    place = [f"{names[name]} == {_r_string(level)}" for name, level in anova.place.items()]
    trials = f"subset(trials, {' & '.join(place)})" if place else "trials"
    terms = (":".join(names[name] for name in term) for term in anova.terms)
    return f"{trials}, {_r_vector(terms)}, {_r_vector(anova.names)}"


def _r_string(value: str) -> str:
    """As trials.csv has it, in R's quotes."""
    return json.dumps(guarded(value), ensure_ascii=False)


def _r_vector(values: Iterable[str]) -> str:
    return f"c({', '.join(map(_r_string, values))})"
