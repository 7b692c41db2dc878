"""The two response keys, as places on a US keyboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, digits

from orthonet.core import Note, OrthonetError, examples, say, warning

# Each punctuation key's name in PsychoPy, and its code in a browser.
_PUNCTUATION = {
    "`": ("grave", "Backquote"),
    "-": ("minus", "Minus"),
    "=": ("equal", "Equal"),
    "[": ("bracketleft", "BracketLeft"),
    "]": ("bracketright", "BracketRight"),
    "\\": ("backslash", "Backslash"),
    ";": ("semicolon", "Semicolon"),
    "'": ("apostrophe", "Quote"),
    ",": ("comma", "Comma"),
    ".": ("period", "Period"),
    "/": ("slash", "Slash"),
}
# The label and the codes of each key, by its name. The first code is the one that is drawn.
_PLACES: dict[str, tuple[str, tuple[str, ...]]] = {
    **{letter: (letter.upper(), (f"Key{letter.upper()}",)) for letter in ascii_lowercase},
    **{digit: (digit, (f"Digit{digit}", f"Numpad{digit}")) for digit in digits},
    **{mark: (mark, (code,)) for mark, (_, code) in _PUNCTUATION.items()},
    **{name: (mark, (code,)) for mark, (name, code) in _PUNCTUATION.items()},
    "left": ("←", ("ArrowLeft",)),
    "right": ("→", ("ArrowRight",)),
    "up": ("↑", ("ArrowUp",)),
    "down": ("↓", ("ArrowDown",)),
    "space": ("␣", ("Space",)),
    "return": ("↵", ("Enter", "NumpadEnter")),
}
# French or German keyboards have these letters in other places.
_MOVED_LETTERS = set("aqzwym")


@dataclass(frozen=True)
class Key:
    """``name`` is as the user gave it, and ``label`` as participants see it.

    ``codes`` are its values of a browser's ``KeyboardEvent.code``. A key that a US keyboard lacks,
    such as ö, has none, and goes by the character that it types.
    """

    name: str
    label: str
    codes: tuple[str, ...]


def read_keys(keys: str | Sequence[str]) -> tuple[Key, Key]:
    """The key for a word, and the key for a pseudoword."""
    names = [name.strip() for name in (keys.split(",") if isinstance(keys, str) else keys)]
    if len(names) == 2 and all(name.isalnum() or name in _PUNCTUATION for name in names):
        first, second = map(_key, names)
        if first.label != second.label:
            return first, second
    cause = say("{keys} takes the keys for a word and for a pseudoword; got {!r}.", keys)
    raise OrthonetError(cause, "Give two that need no Shift, as in j,f or z,/ or comma,period.")


def _key(name: str) -> Key:
    label, codes = _PLACES.get(name.lower(), (name.upper(), ()))
    return Key(name, label, codes)


def key_notes(keys: Sequence[Key], language: str) -> list[Note]:
    """What the user must know of these keys before running the page or the lists."""
    notes = []
    for key in keys:
        if not key.codes and len(key.name) > 1:
            cause = f"the page knows no key {key.name}, so it cannot be answered on a keyboard."
            remedy = say("For it, give {keys} letters, digits, punctuation or left,right.")
            notes.append(warning(cause, remedy))
        if key.name in _PUNCTUATION:
            name = _PUNCTUATION[key.name][0]
            notes.append(
                say("PsychoPy calls {} {}. For it, give {keys} that name.", key.name, name)
            )
    moved = [key.name for key in keys if key.label.lower() in {*_MOVED_LETTERS, *_PUNCTUATION}]
    if moved and not language.startswith("en"):
        cause = (
            f"The page takes {examples(moved)} from a US keyboard. "
            "On another, the key in that place may have another character."
        )
        notes.append(Note(cause, "Try the page, which shows the place."))
    return notes
