"""A selection's design: its factors, controls and limits, read from the options."""

import math
from dataclasses import dataclass

import pandas as pd
from pandas.api.types import is_numeric_dtype

from orthonet.core import Choice, OrthonetError, counted, listed, say
from orthonet.core.errors import CannotApply
from orthonet.stimuli.inputs import check_count
from orthonet.stimuli.selection.factors import Level, Values, as_range, check_factor, read_levels
from orthonet.stimuli.selection.missing_codes import NONE, likely_codes
from orthonet.stimuli.selection.pool import Pool
from orthonet.stimuli.selection.settings import MAX_WORDS, SelectSettings
from orthonet.stimuli.settings import MAX_CELLS
from orthonet.tables.keys import key


@dataclass(frozen=True)
class WordDesign:
    """``factors`` has each factor's levels, and ``limits`` what every word must meet."""

    factors: list[list[Level]]
    controls: list[str]
    limits: list[Level]

    @property
    def variables(self) -> list[str]:
        """The factors' columns, and then the controls."""
        return [*(factor[0].column for factor in self.factors), *self.controls]


def read_variables(settings: SelectSettings, pool: Pool) -> dict[str, str]:
    """Each variable's name, with the option that first gives it: split, controls or ranges."""
    variables: dict[str, str] = {}
    for option in ("split", "controls", "ranges"):
        for name in _names_in(settings, option, pool):
            pool.check(name, option)
            is_repeated = option != "ranges" and key(name) in map(key, variables)
            if is_repeated or key(name) in ("cell", "set"):
                cause = f"{name} is named twice, or is the name of one of the result's columns."
                raise OrthonetError(cause, "Give each variable once, as a factor or a control.")
            variables.setdefault(name, option)
    own_columns = {key(name) for name in variables if not pool.measure(name)}
    if unused := pool.missing.keys() - own_columns:
        cause = say("{missing} has no effect on {}, which is no column of the design.", min(unused))
        raise CannotApply(cause, "Leave it out.")
    return variables


def read_design(
    settings: SelectSettings, variables: dict[str, str], pool: Pool, values: Values
) -> WordDesign:
    """The design, once it is known to be of a possible size and to meet no codes for gaps."""

    def levels_of(text: str, option: str) -> list[Level]:
        name = text.partition("=")[0].strip()
        # All that matters of a measure here is that it is numeric, so it is not computed yet.
        column = pd.Series(dtype=float) if pool.measure(name) else values(name, pool.words.index)
        return read_levels(text, column, option)

    factors = [levels_of(text, "split") for text in listed(settings.split)]
    for factor in factors:
        check_factor(factor)
    limits = [as_range(levels_of(text, "ranges")) for text in listed(settings.ranges)]
    n_cells = math.prod(map(len, factors))
    check_count("The number of cells", n_cells, MAX_CELLS)
    check_count(say("Cells times {per_cell}"), n_cells * settings.per_cell, MAX_WORDS)
    controls = [name for name, option in variables.items() if option == "controls"]
    design = WordDesign(factors, controls, limits)
    unchecked = [
        name for name in variables if not (pool.measure(name) or key(name) in pool.missing)
    ]
    columns = {name: values(name, pool.words.index) for name in unchecked}
    _ask_about_codes(columns, design, listed(settings.missing))
    return design


def _names_in(settings: SelectSettings, option: str, pool: Pool) -> list[str]:
    names = []
    for text in listed(getattr(settings, option)):
        if option != "controls":
            names.append(text.partition("=")[0])
        else:
            names += [text] if text in pool.table else text.split(",")
    return [name.strip() for name in names]


def _ask_about_codes(columns: dict[str, pd.Series], design: WordDesign, given: list[str]) -> None:
    """Stop if words could be chosen for a value, such as -999, that may stand for none."""
    answers, findings = {}, []
    for name, column in columns.items():
        codes = likely_codes(column) if is_numeric_dtype(column) else []
        if any(_can_be_chosen(name, code, design) for code in codes):
            answers[name] = ",".join(f"{code:.10g}" for code in codes)
            is_code = column.isin(codes)
            findings.append(
                f"{name} is {answers[name].replace(',', ' or ')} for "
                f"{counted(int(is_code.sum()), 'word')}, and otherwise "
                f"{column[~is_code].min():g} to {column[~is_code].max():g}."
            )
    if not answers:
        return
    are_codes = [*given, *(f"{name}={codes}" for name, codes in answers.items())]
    are_values = [*given, *(f"{name}={NONE}" for name in answers)]
    choices = [
        Choice({"missing": are_codes}, "it means that there is no value"),
        Choice({"missing": are_values}, "it is a real value"),
    ]
    raise OrthonetError(" ".join(findings), "Say what that number means", choices)


def _can_be_chosen(name: str, value: float, design: WordDesign) -> bool:
    """Whether a word with this value would be within the limits, and at a level of its factor."""
    for levels in (*design.factors, *([limit] for limit in design.limits)):
        if key(levels[0].column) != key(name):
            continue
        if not any(level.has(pd.Series([value]))[0] for level in levels):
            return False
    return True
