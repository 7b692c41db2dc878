"""A user's file as bytes, and bytes as text."""

import re
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

from orthonet.core import Choice, Note, OrthonetError, PathLike, say
from orthonet.core.files import as_bytes, reading, was_piped

MAX_BYTES = 2 * 10**9

# What Excel and Notepad write in Europe and the Americas. More candidates mean more wrong guesses.
_UNICODE = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "koi8-r", "mac-roman")
# chardet tells code pages apart by the letters in this many bytes at the start.
_BYTES_JUDGED = 16_384
_ACCENTED = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}")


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
            was_piped(data)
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
    if not encoding and codec in _CODE_PAGES and not text.isascii():
        notes.append(_about_guess(data, name, codec))
    # Files joined with cat keep a byte-order mark at each seam.
    return text.replace("\ufeff", "")


def _detect(data: bytes) -> str | None:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        include_encodings=_UNICODE + _CODE_PAGES,
        compat_names=False,
    )
    return found["encoding"]


def _about_guess(data: bytes, name: str, codec: str) -> Note:
    """A note that shows what a code page gives, or a question if it was chosen blindly."""
    accented = dict.fromkeys(match[0] for match in islice(_ACCENTED.finditer(data), 100))
    words = b", ".join(list(accented)[:4])
    if data[:_BYTES_JUDGED].isascii():
        choices = [
            Choice({"encoding": page}, words.decode(page, "replace")) for page in _CODE_PAGES
        ]
        raise OrthonetError(f"{name} is not UTF-8.", "Choose the one that is spelt right", choices)
    cause = f"{name} is not UTF-8 and was read as {codec}, which gives {words.decode(codec)}."
    return Note(cause, say("If that is misspelt, use {encoding}."))


def _not_text(name: str) -> OrthonetError:
    return OrthonetError(
        f"{name} is neither text nor a workbook.", say("Save it as CSV, or name its {encoding}.")
    )
