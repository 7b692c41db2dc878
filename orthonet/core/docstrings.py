"""A public function's Parameters section, in numpydoc's format, from its settings."""

import inspect
import json
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import MISSING

from orthonet.core.notes import as_keywords, say, worded
from orthonet.core.settings import Declared
from orthonet.core.wording import capital, in_words

_HEADING = re.compile(r"^([A-Z][A-Za-z ]+)\n-{3,}\n", re.MULTILINE)
_WIDTH = 88
_PROGRESS = (
    "progress : callable, optional\n"
    "    Called with the name of the current stage, the units done and the units in all."
)
# An annotation's names, as a researcher would say them. The first that fits a name is used.
_TYPE_NAMES = {
    r"(os\.)?PathLike(\[str\])?|(pathlib\.(_local\.)?)?\bPath\b": "path",
    r"Sequence\[(CorpusSource|ModelSource|.*path.*)\]": "list",
    r"(Iterable|Sequence)\[(\w+)\]": r"list of \2",
    r"Mapping\[.*\]": "dict",
    r"tuple\[.*\]": "tuple",
    r"\bWords\b": "path | list of str | DataFrame",
    r"\bModelSource\b": "path | Model",
    r"\bRatingsSource\b": "path | list | DataFrame",
}


def with_parameters(
    docstring: str, parameters: Sequence[inspect.Parameter], options: Iterable[Declared]
) -> str:
    """The docstring with an entry for each parameter. One that it already has is kept."""
    introduction, *rest = _HEADING.split(docstring)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    written = _entries(sections.pop("Parameters", ""))
    declared = {option.name: option for option in options}
    entries = []
    for parameter in _most_useful_first(parameters, list(declared)):
        if parameter.name in written:
            entries.append(written.pop(parameter.name))
        elif parameter.name in declared:
            entries.append(_entry(declared[parameter.name], parameter.annotation))
        elif parameter.name == "progress":
            entries.append(_PROGRESS)
    # An entry for no parameter stays, so that the test of the docstrings finds it.
    entries += written.values()
    sections = {"Parameters": "\n".join(dict.fromkeys(entries))} | sections
    parts = [f"{title}\n{'-' * len(title)}\n{body.rstrip()}" for title, body in sections.items()]
    return "\n\n".join([introduction.rstrip(), *parts])


def _most_useful_first(
    parameters: Sequence[inspect.Parameter], options: list[str]
) -> list[inspect.Parameter]:
    """Those that have a position, then the options in the order of the help, then the others."""
    by_name = {parameter.name: parameter for parameter in parameters}
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    return [by_name[name] for name in dict.fromkeys([*positional, *options, *by_name])]


def _entries(section: str) -> dict[str, str]:
    """Each entry's text, by name. ``first, second : str`` is one entry under two names."""
    entries = {}
    for entry in filter(None, re.split(r"\n(?=\S)", section.strip())):
        names = entry.splitlines()[0].partition(" :")[0]
        for name in names.split(","):
            entries[name.strip(" *\\")] = entry.rstrip()
    return entries


def _entry(declared: Declared, annotation: object) -> str:
    option = declared.option
    with worded(as_keywords):
        description = str(say(option.help))
    if option.limits:
        description += f" {capital(option.limits)}."
    kind = _type(declared, annotation)
    if declared.default is None or declared.default == ():
        kind += ", optional"
    elif declared.default is not MISSING:
        kind += f", default {_literal(declared.default)}"
    body = textwrap.fill(
        description, _WIDTH, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
    )
    return f"{declared.name} : {kind}\n{body}"


def _type(declared: Declared, annotation: object) -> str:
    option = declared.option
    if declared.kind is not str:
        return declared.kind.__name__
    # Choices that must be computed would need heavy imports.
    if option.choices and not callable(option.choices):
        choices = "{" + ", ".join(map(_literal, option.allowed)) + "}"
        return f"{choices} or a list of them" if option.many else choices
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"\b(?!os\.)(\w+\.)+(?=[A-Z])", "", text)
    for pattern, words in _TYPE_NAMES.items():
        text = re.sub(pattern, words, text)
    names = [name.strip() for name in text.split("|") if name.strip() != "None"]
    if "path" in names and option.shape != "NAME|FILE":
        names = [name for name in names if name != "str"]
    return in_words(list(dict.fromkeys(names)), "or")


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
