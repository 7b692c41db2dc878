"""Responses as numbers: labelled scale points, yes and no."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from orthonet.core import Note, OrthonetError, listed, say
from orthonet.tables.numbers import PLAIN, is_missing, is_number, settle, value_of

Scale = Mapping[str, float]
#: The most points that a scale has, short of a slider: 0 to 10.
LONGEST_SCALE = 11
_MOST_VALUES_JUDGED = 500

_MONTH = (
    r"(?:j[aä]n(?:v|uary?)?|f[eé][bv](?:r|ruary?)?|m[aä]r(?:s|ch|z)?|mr[zt]|a[pbv]r(?:il)?|ma[yi]|mei"
    r"|ju[nl][eiy]?|jui[nl]|aug(?:ust)?|août|ago|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?"
    r"|d[eéi][cz](?:ember)?|ene)\.?"
)
_DATE = re.compile(
    rf"\d+[-./ ]*{_MONTH}([-./ ]+\d+)?|{_MONTH}[-./ ]*\d+|\d+[-./]\d+[-./]\d+([ T][\d:.]+)?",
    re.IGNORECASE,
)
_DRESSED = re.compile(
    rf"({PLAIN})(?:\s*[-–—=:.)(]\s*|\s+)\(?[^\W\d_]{{2}}\D*"  # 1 - Not at all
    rf"|\D+\(({PLAIN})\)"  # Not at all (1)
    rf"|[^\W\d_]{{2}}\D*?(?:\n|\s[-–—=]\s|:\s)\s*({PLAIN})"  # Not at all - 1
    r"|(\d+)[A-Z][a-z]{2}\D*|[A-Z][a-z]+ [a-z ]*[a-z](\d+)"  # 1Not at all: a lost line break
    rf"|({PLAIN})\s?%"
    rf"|\[['\"]?(?:num_)?({PLAIN})['\"]?\]|num_(\d)"  # PsychoPy's list of keys, and its keypad
)
_YES_NO = (
    "no=0,yes=1,n=0,y=1,false=0,true=1,nein=0,ja=1,non=0,oui=1,sí=1,si=1,нет=0,да=1",
    "nonword=0,non-word=0,pseudoword=0,not a word=0,word=1",
)
_VERBAL = (
    "strongly disagree,disagree,neutral,agree,strongly agree",
    "strongly disagree,somewhat disagree,neutral,somewhat agree,strongly agree",
    "strongly disagree,disagree,somewhat disagree,neutral,somewhat agree,agree,strongly agree",
    "very unlikely,unlikely,neutral,likely,very likely",
    "very unlikely,somewhat unlikely,neutral,somewhat likely,very likely",
    "extremely unlikely,somewhat unlikely,neutral,somewhat likely,extremely likely",
    "extremely unlikely,moderately unlikely,slightly unlikely,neutral,"
    "slightly likely,moderately likely,extremely likely",
    "definitely not,probably not,might or might not,probably yes,definitely yes",
    "not at all,slightly,moderately,very,extremely",
)


def parse_scale(texts: str | Sequence[str]) -> dict[str, float]:
    """``bad,fair,good`` counts from 1; ``j=0,f=1`` gives each label its number. Several add up."""
    scale: dict[str, float] = {}
    for text in listed(texts):
        for label, point in _points(text):
            if scale.setdefault(label, point) != point:
                cause = say("{scale} makes {!r} both {:g} and {:g}.", label, scale[label], point)
                raise OrthonetError(cause, "List each label once.")
    return scale


def _points(text: str) -> Iterator[tuple[str, float]]:
    for rank, part in enumerate(text.split(";" if ";" in text else ","), 1):
        name, equals, value = part.rpartition("=")
        if not part.strip() or (equals and not is_number(value.strip())):
            raise OrthonetError(
                say("Cannot read {scale} {!r}.", text),
                "List the labels from lowest to highest, as in "
                '"bad,fair,good", or give their numbers, as in "j=0,f=1".',
            )
        yield _label(name if equals else value), value_of(value.strip()) if equals else rank


def is_response(cell: str, scale: Scale) -> bool:
    """Whether a cell could be read as a rating."""
    return has_number(cell) or _label(cell) in scale or _label(cell) in _LABELS


def holds_responses(
    cells: np.ndarray, scale: Scale, ignoring: Callable[[str], bool] = is_missing
) -> bool:
    """Whether most of the cells that are not missing could be read as ratings."""
    counts = Counter(cells).most_common(_MOST_VALUES_JUDGED)
    given = {cell: n for cell, n in counts if not (is_missing(cell) or ignoring(cell))}
    return 2 * sum(n for cell, n in given.items() if is_response(cell, scale)) > sum(given.values())


def to_numbers(cells: Iterable[str], scale: Scale, notes: list[str]) -> dict[str, float]:
    """The number in each of a column's distinct cells: NaN if missing, absent if unreadable."""
    values, digits, words = {}, {}, []
    for cell in cells:
        if scale and (point := point_of(cell, scale)) is not None:
            values[cell] = point
        elif (found := _digits(cell)) is not None:
            digits[cell] = found
        elif is_missing(cell):
            values[cell] = math.nan
        else:
            words.append(cell)
    if words and not digits and not scale:
        known = usual_scale(words)
        read = {word: known[_label(word)] for word in words if _label(word) in known}
        pairs = [f"{word} = {read[word]:g}" for word in sorted(read, key=read.__getitem__)]
        notes.append(Note(f"Labels were read as {', '.join(pairs)}.", say("{scale} changes that.")))
        values.update(read)
    numbers = settle(set(digits.values()), notes)
    return values | {
        cell: numbers[text] for cell, text in digits.items() if math.isfinite(numbers[text])
    }


def point_of(cell: str, scale: Scale) -> float | None:
    """The number that a scale gives a cell, which it may know by its label or by its number."""
    return scale.get(_label(cell), scale.get(_label(_digits(cell) or cell)))


def usual_scale(words: Collection[str]) -> Scale:
    """The usual scale that has most of these labels, so that a stray one is the one unread."""
    return max(_SCALES, key=lambda scale: sum(_label(word) in scale for word in words))


def write_scale(parts: Collection[str]) -> str:
    """Labels, or labels with their numbers, as ``parse_scale`` reads them."""
    return (";" if any("," in part for part in parts) else ",").join(parts)


def has_number(cell: str) -> bool:
    return _digits(cell) is not None


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell)) and not is_number(cell)


def _digits(cell: str) -> str | None:
    cell = cell.replace("−", "-")
    if is_number(cell):
        return cell
    dressed = _DRESSED.fullmatch(cell) if len(cell) < 200 and not is_date(cell) else None
    return dressed[dressed.lastindex or 0] if dressed else None


def _label(cell: str) -> str:
    label = " ".join(cell.casefold().strip("[]'\" ").split())
    if is_number(number := label.replace("−", "-")):
        return f"{value_of(number):.15g}"
    return "neutral" if label.startswith("neither ") else label


_SCALES = [parse_scale(text) for text in (*_YES_NO, *_VERBAL)]
_LABELS = frozenset(label for scale in _SCALES for label in scale)
