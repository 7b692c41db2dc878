"""A user's file as bytes, and bytes as text."""

import re
import sys
from contextlib import suppress
from pathlib import Path

import chardet

from orthonet.core import Note, OrthonetError, PathLike, say
from orthonet.core.files import as_bytes, reading

MAX_BYTES = 2 * 10**9

# What Excel and Notepad write in Europe and the Americas. More candidates mean more wrong guesses.
_ENCODINGS = (
    "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "koi8-r", "mac-roman",
)  # fmt: skip
_ACCENTED = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f]\w*")


def read_text(path: PathLike, *, encoding: str | None = None) -> str:
    """The text of a file in any usual encoding. ``-`` is standard input."""
    return decode(read_bytes(path), label(path), encoding, [])


def label(path: PathLike) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == "-" else as_bytes(str(path)).decode()


def read_bytes(path: PathLike) -> bytes:
    try:
        if str(path) == "-":
            with suppress(OSError):  # Standard input may have no descriptor.
                reading(sys.stdin.fileno())
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        elif Path(path).is_dir():
            raise OrthonetError(f"{path} is a folder. Name a file in it.")
        elif Path(path).stat().st_size > MAX_BYTES:
            raise _too_large(path)
        else:
            reading(path)
            with Path(path).open("rb") as file:
                data = file.read(Path(path).stat().st_size or MAX_BYTES + 1)
    except OSError as error:
        raise OrthonetError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_BYTES:
        raise _too_large(path)
    return data


def _too_large(path: PathLike) -> OrthonetError:
    return OrthonetError(
        f"{label(path)} is larger than the limit of {MAX_BYTES / 1e9:g} GB. "
        "Keep only the columns that you need, or split it."
    )


def decode(data: bytes, name: str, encoding: str | None, notes: list[str]) -> str:
    """The text of ``data``. An encoding that had to be guessed is named in ``notes``."""
    codec = encoding or _detect(data)
    if codec is None:
        raise _not_text(name)
    try:
        text = data.decode(codec)
    except LookupError as error:
        raise OrthonetError(
            f"There is no encoding called {codec!r}. Usual ones are utf-8, utf-16, cp1252 "
            "(Western), cp1250 (Central European), cp1251 (Cyrillic) and cp1254 (Turkish)."
        ) from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise OrthonetError(
            f"{name}, line {line}, is not in the encoding {codec}.",
            say("Name the right one with {encoding}, or save the file again as UTF-8."),
        ) from error
    if "\0" in text:
        raise _not_text(name)
    if not encoding and not codec.startswith("utf") and not text.isascii():
        words = dict.fromkeys(_ACCENTED.findall(text))
        cause = (
            f"{name} is not UTF-8 and was read as {codec}, which gives "
            f"{', '.join(list(words)[:4]):.80}."
        )
        notes.append(Note(cause, say("If that is misspelt, use {encoding}.")))
    # Files joined with cat keep a byte-order mark at each seam.
    return text.replace("\ufeff", "")


def _detect(data: bytes) -> str | None:
    # UTF-8 needs no guess, and chardet would take a list that starts with OTTO for a font.
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf-8"
    # The detector reads only so far, and a long table's first accent may come late.
    accent = re.search(rb"[\x80-\xff]", data)
    start = accent.start() // 1000 * 1000 if accent else 0
    sample = data[start : start + 10**6]
    return chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]


def _not_text(name: str) -> OrthonetError:
    return OrthonetError(
        f"{name} is neither text nor a workbook.", say("Save it as CSV, or name its {encoding}.")
    )
