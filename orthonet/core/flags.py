"""Settings as a command line spells them: for the commands, and for the app that shows them."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from orthonet.core.settings import Declared, listed


@dataclass(frozen=True)
class Flags:
    """The ``Wording`` of a command line. ``known`` has the flag of each of its options."""

    known: Mapping[str, str]

    @classmethod
    def of(cls, options: Iterable[Declared]) -> "Flags":
        return cls({declared.name: flag_of(declared) for declared in options})

    def __call__(self, settings: Mapping[str, object]) -> str:
        words = []
        for name, value in settings.items():
            flag = self.known.get(name) or _dashed(name)
            if value is None or isinstance(value, bool):
                words.append(flag)
            else:
                words += [f"{flag} {quoted(str(entry))}" for entry in listed(value)]
        return " ".join(words)


def quoted(value: str) -> str:
    """A value as it must be typed, if possible in the quotes that every shell knows."""
    if re.search(r"[\"$`]|!(?![=\s])", value):
        return shlex.quote(value)
    return value if re.fullmatch(r"([\w.:=-]|!=)+", value) else f'"{value}"'


def _dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


def flag_of(declared: Declared) -> str:
    name = declared.option.called or declared.name
    return _dashed(f"no_{name}" if declared.default is True else name)
