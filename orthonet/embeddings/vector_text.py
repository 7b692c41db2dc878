"""The text format of word2vec, GloVe and fastText: a token and its numbers on each line."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from orthonet.core import OrthonetError
from orthonet.core.files import reading
from orthonet.embeddings.vectors import Embeddings

_HEADER = re.compile(r"([0-9]+) ([0-9]+)")
_NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")
_GAPS = re.compile(r" {2,}")
_FORMAT = (
    "Give word2vec, GloVe or fastText vectors as UTF-8 text: on each line a token and its "
    "numbers, with spaces between them. Binary and pickled files are not read."
)


def read_vector_text(path: Path, *, limit: int | None = None) -> Embeddings:
    """The first ``limit`` vectors of a file, or all. It may be compressed with gzip."""
    reading(path)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        # These files run to gigabytes, so they are read a line at a time.
        with opener(path, "rt", encoding="utf-8-sig") as file:
            return _parse(str(path), _filled(file), limit)
    except UnicodeDecodeError as error:
        raise OrthonetError(f"{path} is not UTF-8 text. {_FORMAT}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise OrthonetError(f"Cannot read {path}: {error}. Copy it again.") from error


def _filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    # Only the ASCII space and tab separate: fastText has tokens that hold no-break spaces.
    for number, line in enumerate(lines, 1):
        if line := _GAPS.sub(" ", line.replace("\t", " ")).strip(" \n"):
            yield number, line


def _parse(name: str, lines: Iterator[tuple[int, str]], limit: int | None) -> Embeddings:
    first_number, first_line = next(lines, (0, ""))
    if header := _HEADER.fullmatch(first_line):
        promised, width = map(int, header.groups())
    else:
        promised = None
        width = first_line.count(" ")
        lines = chain([(first_number, first_line)], lines)
    if not width:
        raise OrthonetError(f"{name} holds no vectors. {_FORMAT}")
    found: dict[str, np.ndarray] = {}
    count = 0
    for number, line in islice(lines, limit):
        token, vector = _row(line, width, f"Line {number:,} of {name}")
        found.setdefault(token, vector)
        count += 1
    notes = []
    if next(lines, None):
        notes.append(f"Using the first {count:,} vectors of {name}.")
    elif promised not in (None, count):
        raise OrthonetError(
            f"The vocabulary of {name} does not match its matrix: the first line promises "
            f"{promised:,} vectors, and {count:,} follow. Copy it again, or correct that line."
        )
    if count > len(found):
        notes.append(f"Left out {count - len(found):,} lines that repeat an earlier token.")
    vectors = np.array(list(found.values()), np.float32).reshape(len(found), width)
    return Embeddings(name, tuple(found), vectors, notes=tuple(notes))


def _row(line: str, width: int, place: str) -> tuple[str, np.ndarray]:
    token, *numbers = line.rsplit(" ", width)
    # A few of GloVe's tokens hold spaces, but none ends in a number.
    if len(numbers) < width or (" " in token and _is_number(token.rsplit(" ", 1)[1])):
        raise OrthonetError(
            f"{place} has {line.count(' '):,} values after its token, where the file's vectors "
            f"have {width:,}. Correct or remove that line."
        )
    try:
        with np.errstate(over="ignore"):
            return token, np.array(numbers, np.float32)
    except ValueError as error:
        raise OrthonetError(f"{place} has a value that is not a number. {_FORMAT}") from error


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and any(map(str.isdigit, text))
