"""lme4's notation. formulaic expands the terms, and is never asked to evaluate one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser

from orthonet.analysis.factorial.expressions import Expression, quoted
from orthonet.core import OrthonetError, say

MAX_LENGTH, MAX_VARIABLES = 2000, 10
_EXAMPLE = "log(rt) ~ a * b + (1 + a | participant) + (1 | item)"
# A name in backticks, or a plain one that no bracket follows.
_NAME = re.compile(r"`([^`]+)`|(?<![\w.])([^\W\d][\w.]*)(?![\w.]|\s*\()")
# The effects, the bar, the group, and any "- 1" after the bracket.
_RANDOM_PART = re.compile(r"\(([^|]+)(\|\|?)([^|]+)\)\s*(-\s*1)?")
_FUNCTION_CALL = re.compile(r"\w+\((?:[^()]|\([^()]*\))*\)")

Term = tuple[Expression, ...]
"""The variables that interact in it."""
INTERCEPT: Term = ()


def term_text(term: Term) -> str:
    """As a formula writes it."""
    return ":".join(map(str, term))


def term_label(term: Term) -> str:
    """As a table names it."""
    return ":".join(variable.label for variable in term)


@dataclass(frozen=True)
class RandomPart:
    """One bracket of a formula. ``group`` has several columns for a nested effect."""

    terms: tuple[Term, ...]
    group: tuple[str, ...]
    correlated: bool

    @property
    def group_name(self) -> str:
        return ":".join(self.group)

    def __str__(self) -> str:
        slopes = [term_text(term) for term in self.terms if term != INTERCEPT]
        effects = " + ".join(["1" if INTERCEPT in self.terms else "0", *slopes])
        bar = "|" if self.correlated or not slopes else "||"
        return f"({effects} {bar} {':'.join(map(quoted, self.group))})"


@dataclass(frozen=True)
class Formula:
    response: Expression
    fixed: tuple[Term, ...]
    random: tuple[RandomPart, ...]
    #: The fixed effects as they were typed.
    typed: str

    def __str__(self) -> str:
        return f"{self.response} ~ {' + '.join([self.typed, *map(str, self.random)])}"

    @property
    def effects(self) -> list[Term]:
        """The fixed terms but the intercept."""
        return [term for term in self.fixed if term != INTERCEPT]

    @property
    def variables(self) -> list[Expression]:
        terms = [*self.fixed, *(term for part in self.random for term in part.terms)]
        return list(dict.fromkeys(variable for term in terms for variable in term))

    @property
    def factors(self) -> list[str]:
        """The columns that it declares to be factors."""
        return [variable.names[0] for variable in self.variables if variable.is_factor]

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(name for part in self.random for name in part.group))

    @property
    def columns(self) -> list[str]:
        """Every name but the response's."""
        names = [name for variable in self.variables for name in variable.names]
        return list(dict.fromkeys([*names, *self.groups]))

    def changed(self, old: RandomPart, new: RandomPart) -> "Formula":
        """With one random part in place of another. One that has no terms is left out."""
        parts = [new if part is old else part for part in self.random]
        return replace(self, random=tuple(part for part in parts if part.terms))


def parse(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise OrthonetError(f"A formula can have {MAX_LENGTH:,} characters; got {len(text):,}.")
    source, known = _with_placeholders(text)
    left, _, right = source.partition("~")
    if not (left.strip() and right.strip()) or "~" in right:
        raise _unreadable("It needs a response, one ~, and the effects")
    if odd := re.search(r"[^\w\s.,+\-*/:^()|~]", source, re.ASCII):
        raise _unreadable(f"It cannot have {odd[0]}, unless in a name between `backticks`")
    response = Expression(left.strip(), known)
    if len(response.names) > 1 or response.is_factor or response.degree:
        raise _unreadable("The response must be the numbers of one column")
    fixed, random = _fixed_and_random(right, known)
    typed = re.sub(r"\bv(\d+)\b", lambda match: quoted(known[int(match[1])]), fixed)
    formula = Formula(response, _terms(fixed, known), tuple(random), typed)
    if not formula.fixed:
        raise _unreadable("It has no fixed effect, not even an intercept")
    if response.names[0] in formula.columns:
        raise _unreadable(f"The response {response.names[0]} is among the effects too")
    return formula


def as_variable(text: str) -> str:
    """An option's value for a formula: a column's name, or a function of one as it stands."""
    is_function = re.fullmatch(r"\s*(\w+\(.+\)|-?\d+\s*/.+)\s*", text)
    return text if is_function else quoted(text.strip())


def _with_placeholders(text: str) -> tuple[str, tuple[str, ...]]:
    """The text with v0, v1 and so on for the columns, so that no name is ever code."""
    text = re.sub(r"\bas\.factor\(", "factor(", text)
    text = re.sub(r"\bscale(\([^,]*),\s*scale\s*=\s*F(?:ALSE)?\s*\)", r"center\1)", text)
    text = re.sub(r",\s*degree\s*=\s*", ", ", text)
    numbers: dict[str, int] = {}

    def placeholder(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        return f"v{numbers.setdefault(name, len(numbers))}"

    source = _NAME.sub(placeholder, text)
    return re.sub(r"\s+", " ", source), tuple(numbers)


def _fixed_and_random(effects: str, known: Sequence[str]) -> tuple[str, list[RandomPart]]:
    """The text of the fixed effects, and the random parts."""
    fixed, random = [], []
    for summand in _summands(effects):
        if match := _RANDOM_PART.fullmatch(summand):
            slopes, bar, groups, minus_one = match.groups()
            if minus_one:
                fixed.append("-1")
            for group in _terms(f"0 + {groups}", known):
                if not all(variable.is_column for variable in group):
                    raise _unreadable("After a bar comes the column of participants or of items")
                names = tuple(variable.names[0] for variable in group)
                random.append(RandomPart(_terms(slopes, known), names, correlated=bar == "|"))
        elif "|" in summand:
            raise _unreadable("Each random effect stands in brackets of its own, after a +")
        else:
            fixed.append(summand)
    if not random or not all(part.terms for part in random):
        raise _unreadable("It needs a random effect, such as (1 | participant)")
    return " + ".join(fixed) or "1", random


def _summands(text: str) -> Iterator[str]:
    """The parts between the plus signs that stand in no bracket."""
    depth = start = 0
    for place, sign in enumerate(text + "+"):
        if sign == "(":
            depth += 1
        elif sign == ")":
            depth -= 1
        if depth < 0 or (depth > 0 and place == len(text)):
            raise _unreadable("Its brackets do not pair up")
        if sign == "+" and depth == 0:
            summand = text[start:place].strip()
            if not summand:
                raise _unreadable("A + has nothing beside it")
            yield summand
            start = place + 1


def _terms(text: str, known: Sequence[str]) -> tuple[Term, ...]:
    """In R's order: main effects first, and each term's variables as they first appear."""
    _check_expansion(text)
    try:
        expanded = DefaultFormulaParser().get_terms(text).root
    except (FormulaicError, SyntaxError, ValueError, AttributeError) as error:
        raise _unreadable("Check the signs between its terms") from error
    sources = [[factor.expr for factor in term.factors if factor.expr != "1"] for term in expanded]
    order = list(dict.fromkeys(source for term in sources for source in term))
    return tuple(
        tuple(Expression(source, tuple(known)) for source in sorted(term, key=order.index))
        for term in sorted(sources, key=len)
    )


def _check_expansion(text: str) -> None:
    """Refuse a short text that would expand to more terms than memory holds."""
    bare = _FUNCTION_CALL.sub("v", text)
    powers = re.findall(r"\^\s*(\S*)", bare)
    if len(powers) > 1 or not all(re.match(r"[1-4](?![\d.])", power) for power in powers):
        raise _unreadable("Interactions can be limited once, by ^2 to ^4. A square is I(x^2)")
    if bare.count("v") > 4 * MAX_VARIABLES or bare.count("*") >= MAX_VARIABLES:
        raise _unreadable(f"It can cross {MAX_VARIABLES} variables at most")


def _unreadable(why: str) -> OrthonetError:
    return OrthonetError(say("Cannot read {formula}. {}.", why), f"An example is: {_EXAMPLE}")
