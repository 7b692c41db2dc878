"""Responses as numbers: labelled scale points, yes and no."""

import math
import re
from collections.abc import Iterable, Mapping

from orthonet.core import Note, OrthonetError, say
from orthonet.tables.numbers import PLAIN, is_missing, is_number, settle, value_of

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


def parse_scale(text: str) -> dict[str, float]:
    """``bad,fair,good`` counts from 1; ``j=0,f=1`` gives each label its number."""
    scale = {}
    for rank, part in enumerate(text.split(";" if ";" in text else ","), 1):
        name, equals, value = part.rpartition("=")
        if not part.strip() or (equals and not is_number(value.strip())):
            raise OrthonetError(
                say("Cannot read {scale} {!r}.", text),
                "List the labels from lowest to highest, as in "
                '"bad,fair,good", or give their numbers, as in "j=0,f=1".',
            )
        scale[_label(name if equals else value)] = value_of(value.strip()) if equals else rank
    return scale


def is_response(cell: str, scale: Mapping[str, float]) -> bool:
    """Whether a cell could be read as a rating."""
    return _digits(cell) is not None or _label(cell) in scale or _label(cell) in _LABELS


def to_numbers(
    cells: Iterable[str], scale: Mapping[str, float], notes: list[str]
) -> dict[str, float]:
    """The number in each of a column's distinct cells: NaN if missing, absent if unreadable."""
    values, digits, words = {}, {}, []
    for cell in cells:
        if scale and _label(cell) in scale:
            values[cell] = scale[_label(cell)]
        elif (found := _digits(cell)) is not None:
            digits[cell] = found
        elif is_missing(cell):
            values[cell] = math.nan
        else:
            words.append(cell)
    if words and not digits and not scale:
        # The closest scale is taken, so that the error names a stray label and not a good one.
        known = max(_SCALES, key=lambda each: sum(_label(word) in each for word in words))
        read = {word: known[_label(word)] for word in words if _label(word) in known}
        pairs = [f"{word} = {read[word]:g}" for word in sorted(read, key=read.__getitem__)]
        notes.append(Note(f"Labels were read as {', '.join(pairs)}.", say("{scale} changes that.")))
        values.update(read)
    numbers = settle(set(digits.values()), notes)
    return values | {cell: numbers[it] for cell, it in digits.items() if math.isfinite(numbers[it])}


def _digits(cell: str) -> str | None:
    cell = cell.replace("−", "-")
    if is_number(cell):
        return cell
    dressed = _DRESSED.fullmatch(cell) if len(cell) < 200 else None
    return dressed[dressed.lastindex or 0] if dressed else None


def _label(cell: str) -> str:
    label = " ".join(cell.casefold().strip("[]'\" ").split())
    return "neutral" if label.startswith("neither ") else label


_SCALES = [parse_scale(text) for text in (*_YES_NO, *_VERBAL)]
_LABELS = frozenset(label for scale in _SCALES for label in scale)
