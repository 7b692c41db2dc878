"""Write reference.md from the docstrings and the commands: ``python docs/make_reference.py``."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import click
from numpydoc.docscrape import NumpyDocString, Parameter

import orthonet
from orthonet.cli.main import main
from orthonet.core import Note

PAGE = Path(__file__).with_name("reference.md")
INTRODUCTION = """\
# Reference

Every public function, what it returns, and every command's options. `help(orthonet.score)` shows
the same in Python. For a first look, read [Python, and R](api.md).

<!-- Written by docs/make_reference.py. Edit the docstrings, then run: make reference -->"""
_TABLES = ("Parameters", "Returns", "Raises", "Warns", "Attributes", "Methods", "See Also")


def functions() -> dict[str, Any]:
    public = {name: getattr(orthonet, name) for name in sorted(orthonet.__all__)}
    return {name: value for name, value in public.items() if inspect.isfunction(value)}


def classes() -> dict[str, type]:
    """Those that orthonet exports or that its functions return."""
    exported = [getattr(orthonet, name) for name in orthonet.__all__]
    returned = [function.__annotations__["return"] for function in functions().values()]
    found = [kind for kind in (*exported, *returned, Note) if inspect.isclass(kind)]
    ours = {kind.__name__: kind for kind in found if kind.__module__.startswith("orthonet")}
    return dict(sorted(ours.items()))


def parsed(documented: object) -> NumpyDocString:
    return NumpyDocString(inspect.getdoc(documented) or "")


def properties(kind: type) -> dict[str, str]:
    """Each public property's docstring, which is empty if it has none."""
    members = inspect.getmembers(kind, lambda value: isinstance(value, property | cached_property))
    return {name: inspect.getdoc(value) or "" for name, value in members if name[0] != "_"}


def names_in(entries: list[Parameter]) -> list[str]:
    """``first, second : str`` is one entry for two names."""
    headers = [entry.name or entry.type for entry in entries]
    return [name.strip(" *\\") for header in headers for name in header.split(",")]


def commands(command: Any = main, name: str = "orthonet") -> Iterator[tuple[str, click.Command]]:
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")


def reference() -> str:
    parts = [INTRODUCTION]
    for title, documented in {"Functions": functions(), "Classes": classes()}.items():
        parts.append(f"## {title}")
        parts.append(", ".join(f"[`{name}`](#{name.lower()})" for name in documented))
        for name, value in documented.items():
            parts += _entry(name, value)
    parts += ["## Commands", "`--help` describes each option.", _options_table()]
    return "\n\n".join(filter(None, parts)) + "\n"


def _entry(name: str, documented: Any) -> Iterator[str]:
    sections = parsed(documented)
    yield f"### {name}"
    if inspect.isfunction(documented):
        yield f"`{_call(name, documented)}`"
    else:
        described = names_in(sections["Attributes"])
        for attribute, text in properties(documented).items():
            if attribute not in described:
                sections["Attributes"].append(Parameter(attribute, "", text.splitlines()))
    yield _prose(sections["Summary"])
    yield _prose(sections["Extended Summary"])
    for title in _TABLES:
        if sections[title]:
            yield f"**{title}**"
            yield "\n".join(map(_item, sections[title]))
    for title in ("Notes", "References"):
        if sections[title]:
            yield f"**{title}**"
            yield _prose(sections[title])
    if sections["Examples"]:
        yield "**Examples**"
        for paragraph in "\n".join(sections["Examples"]).split("\n\n"):
            yield f"```pycon\n{paragraph}\n```" if ">>>" in paragraph else _prose([paragraph])


def _call(name: str, function: Any) -> str:
    """The arguments that can be given by position. All others are keywords."""
    parameters = inspect.signature(function).parameters.values()
    shown = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    if len(shown) < len(parameters):
        shown += ["*", "..."]
    return f"orthonet.{name}({', '.join(shown)})"


def _item(entry: Any) -> str:
    if not isinstance(entry, Parameter):  # See Also has names, each with a role, and a description.
        targets, description = entry
        entry = Parameter(", ".join(name for name, _ in targets), "", description)
    heading = f"`{entry.name or entry.type}`"
    if entry.name and entry.type:
        heading += f" ({_prose([entry.type])})"
    description = _prose([" ".join(line.strip() for line in entry.desc)])
    return f"- {heading}: {description}" if description else f"- {heading}"


def _prose(lines: list[str]) -> str:
    """reStructuredText's code and citations, as Markdown has them."""
    text = textwrap.dedent("\n".join(lines)).strip().replace("``", "`")
    text = re.sub(r"^\.\. \[(\w+)\]", r"- [\1]", text, flags=re.MULTILINE)
    return re.sub(r"(\[\w+\])_", r"\1", text)


def _options_table() -> str:
    rows = ["| command | arguments and options |", "|---|---|"]
    for name, command in commands():
        flags = [f"`{max(parameter.opts, key=len)}`" for parameter in command.params]
        if flags:
            rows.append(f"| `{name}` | {', '.join(flags)} |")
    return "\n".join(rows)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
