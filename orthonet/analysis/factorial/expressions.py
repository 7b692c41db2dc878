"""One variable of a formula, such as ``log(rt)``. Its arithmetic is read, and never run as code."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from orthonet.core import OrthonetError, examples

Inverse = Callable[[Any], Any]
_FUNCTIONS: dict[str, tuple[Inverse, Inverse]] = {
    "log": (np.log, np.exp),
    "log2": (np.log2, np.exp2),
    "log10": (np.log10, lambda power: 10.0**power),
    "sqrt": (np.sqrt, np.square),
    "exp": (np.exp, np.log),
    "I": (np.positive, np.positive),
}
_KNOWN = (*_FUNCTIONS, "scale", "center", "factor")
MAX_DEGREE = 5
_NEGATION: tuple[Inverse, Inverse] = (np.negative, np.negative)
_Evaluated = tuple[Any, Inverse | None]
"""Values, and the function that turns them back into their column's."""
_Operator = tuple[Any, Any, Any]
"""An operation, then how to find its left side and its right from the result and the other side."""
_OPERATORS: dict[type, _Operator] = {
    ast.Add: (np.add, np.subtract, np.subtract),
    ast.Sub: (np.subtract, np.add, lambda result, left: left - result),
    ast.Mult: (np.multiply, np.divide, np.divide),
    ast.Div: (np.divide, np.multiply, lambda result, left: left / result),
    ast.Pow: (np.power, lambda result, right: result ** (1 / right), None),
}


def quoted(name: str) -> str:
    """A column's name as a formula must write it."""
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) else f"`{name}`"


@dataclass(frozen=True)
class Expression:
    """``source`` is arithmetic on v0, v1 and so on, which stand for the names in ``known``."""

    source: str
    known: tuple[str, ...] = field(compare=False)

    def __post_init__(self) -> None:
        try:
            nodes = list(ast.walk(self._tree))
        except (SyntaxError, RecursionError) as error:
            raise OrthonetError(f"Cannot read {self} in the formula.") from error
        for node in nodes:
            if not _allowed(node, top=node is nodes[0]):
                raise OrthonetError(
                    f"A formula cannot have {self}.",
                    f"It can have + - * / ^ and these, of one argument: {', '.join(_KNOWN)}. "
                    f"It can also have poly(x, 2), to a degree of {MAX_DEGREE}.",
                )
        if not self.names:
            raise OrthonetError(f"In the formula, {self} names no column.")

    def __str__(self) -> str:
        return self.written({name: quoted(name) for name in self.known})

    def written(self, names: Mapping[str, str]) -> str:
        """In R's notation, with the columns under these names."""
        return re.sub(r"\bv(\d+)\b", lambda match: names[self.known[int(match[1])]], self.source)

    @property
    def names(self) -> list[str]:
        numbers = re.findall(r"\bv(\d+)\b", self.source)
        return list(dict.fromkeys(self.known[int(number)] for number in numbers))

    @property
    def is_column(self) -> bool:
        """Whether it is a column as it stands, or one that is declared a factor."""
        return bool(re.fullmatch(r"v\d+|factor\(v\d+\)", self.source))

    @property
    def is_factor(self) -> bool:
        return self.source.startswith("factor")

    @property
    def label(self) -> str:
        return self.names[0] if self.is_column else str(self)

    @property
    def degree(self) -> int | None:
        """That of ``poly``. Anything else has none."""
        match self._tree:
            case ast.Call(func=ast.Name(id="poly"), args=[_, ast.Constant(value=int(degree))]):
                return degree
        return None

    @property
    def labels(self) -> list[str]:
        """One for each column of its values. As in R, those of a polynomial end in their degree."""
        if self.degree is None:
            return [self.label]
        return [f"{self.label}{power}" for power in range(1, self.degree + 1)]

    def evaluate(
        self, columns: Mapping[str, np.ndarray], basis: slice = slice(None)
    ) -> tuple[np.ndarray, Inverse | None]:
        """Its values, and the function that turns them back into its one column's, if any does.

        ``basis`` are the rows from which center, scale and poly take their constants.
        """
        with np.errstate(all="ignore"):
            values, inverse = self._walk(self._tree, columns, basis)
        if not (finite := np.isfinite(values)).all():
            found = [f"{value:g}" for value in np.unique(columns[self.names[0]][~finite])]
            raise OrthonetError(
                f"{self} is undefined where {self.names[0]} is {examples(found)}.",
                "Leave those trials out, or change the formula.",
            )
        if self.degree is None:
            return values, inverse
        if len(np.unique(values[basis])) <= self.degree:
            raise OrthonetError(f"{self} needs more than {self.degree} different values.")
        return _orthogonal_polynomials(values, self.degree, basis), None

    @property
    def _tree(self) -> ast.expr:
        return ast.parse(self.source.replace("^", "**"), mode="eval").body

    def _walk(self, node: Any, columns: Mapping[str, np.ndarray], basis: slice) -> _Evaluated:
        if isinstance(node, ast.Constant):
            return np.float64(str(node.value)), None
        if isinstance(node, ast.Name):
            return columns[self.known[int(node.id[1:])]], np.positive
        if isinstance(node, ast.BinOp):
            left = self._walk(node.left, columns, basis)
            right = self._walk(node.right, columns, basis)
            return _combine(_OPERATORS[type(node.op)], left, right)
        if isinstance(node, ast.UnaryOp):
            values, inverse = self._walk(node.operand, columns, basis)
            apply, undo = _NEGATION
        else:
            values, inverse = self._walk(node.args[0], columns, basis)
            apply, undo = _function(node.func.id, np.atleast_1d(values)[basis])
        if inverse is None:
            return apply(values), None
        return apply(values), lambda result: inverse(undo(result))


def _function(name: str, values: np.ndarray) -> tuple[Inverse, Inverse]:
    """A function and its inverse. Those of ``center`` and ``scale`` depend on the values."""
    if name in _FUNCTIONS:
        return _FUNCTIONS[name]
    if name == "poly":  # Its powers are taken last, in ``evaluate``.
        return _FUNCTIONS["I"]
    mean = np.mean(values)
    sd = np.std(values, ddof=1) if name == "scale" else 1
    return (lambda raw: (raw - mean) / sd), (lambda standard: standard * sd + mean)


def _orthogonal_polynomials(values: np.ndarray, degree: int, basis: slice) -> np.ndarray:
    """As R's ``poly``: each power less what the lower ones explain of it, with a length of 1."""
    powers = np.vander(values - values[basis].mean(), degree + 1, increasing=True)
    triangle = np.linalg.qr(powers[basis], mode="r")
    return (powers @ np.linalg.inv(triangle) * np.sign(np.diag(triangle)))[:, 1:]


def _combine(operator: _Operator, left: _Evaluated, right: _Evaluated) -> _Evaluated:
    """An operation can be undone only if one of its sides is a plain number."""
    (left_values, left_inverse), (right_values, right_inverse) = left, right
    apply, find_left, find_right = operator
    values = apply(left_values, right_values)
    if left_inverse and np.ndim(right_values) == 0:
        return values, lambda result: left_inverse(find_left(result, right_values))
    if right_inverse and find_right and np.ndim(left_values) == 0:
        return values, lambda result: right_inverse(find_right(result, left_values))
    return values, None


def _allowed(node: ast.AST, *, top: bool) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="factor"), args=[ast.Name()], keywords=[]):
            return top
        case ast.Call(func=ast.Name(id="poly"), args=[_, ast.Constant(value=int(degree))]):
            return top and 1 <= degree <= MAX_DEGREE
        case ast.Call(func=ast.Name(id=name), args=[_], keywords=[]):
            return name in _KNOWN and name != "factor"
        case ast.Constant(value=value):
            return type(value) in (int, float)
        case ast.BinOp(op=operator):
            return type(operator) in _OPERATORS
        case ast.UnaryOp(op=operator):
            return isinstance(operator, ast.USub)
    return isinstance(node, ast.Name | ast.Load | ast.operator | ast.unaryop)
