"""Settings as flags: making a command from them, and wording them in messages."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass
from functools import cached_property
from typing import Any

import click
from click.core import ParameterSource

from orthonet.core import check_writable, listed, say
from orthonet.core.notes import worded
from orthonet.core.settings import Declared, Option, Settings, options_of


@dataclass(frozen=True)
class Flags:
    """The ``Wording`` of a command line. ``known`` has the flag of each of its options."""

    known: Mapping[str, str]

    def __call__(self, settings: Mapping[str, object]) -> str:
        words = []
        for name, value in settings.items():
            flag = self.known.get(name) or _dashed(name)
            alone = value is None or isinstance(value, bool)
            words += [flag] if alone else [f"{flag} {quoted(str(it))}" for it in listed(value)]
        return " ".join(words)


def quoted(value: str) -> str:
    """A value as it must be typed, in quotes that every shell knows."""
    return value if re.fullmatch(r"([\w.:=-]|!=)+", value) else f'"{value}"'


class Command(click.Command):
    """Has a flag for each option of ``settings``, then for each of ``also``.

    Its function gets only what the user typed, and the ``defaults`` that differ from Python's.
    """

    def __init__(
        self,
        *args: Any,
        settings: type[Settings],
        also: Sequence[Declared] = (),
        defaults: Mapping[str, object] | None = None,
        **attributes: Any,
    ) -> None:
        super().__init__(*args, **attributes)
        self._arguments = vars(self).pop("params")
        self._declared = list({it.name: it for it in [*options_of(settings), *also]}.values())
        self._defaults = defaults or {}

    @cached_property
    def params(self) -> list[click.Parameter]:  # type: ignore[override]
        # Made when first needed, since an option's choices may take heavy imports to list.
        shown = [
            it._replace(default=self._defaults.get(it.name, it.default)) for it in self._declared
        ]
        with worded(self._flags):
            return [*self._arguments, *map(_option, shown)]

    @property
    def _flags(self) -> Flags:
        return Flags({it.name: _flag(it) for it in self._declared})

    def invoke(self, ctx: click.Context) -> Any:
        ctx.params = dict(self._defaults) | {
            name: value
            for name, value in ctx.params.items()
            if value is not None and ctx.get_parameter_source(name) is not ParameterSource.DEFAULT
        }
        with worded(self._flags):
            return super().invoke(ctx)


def writing(help: str, name: str = "out") -> Declared:
    """A file that the command writes, where the function would return its contents."""
    return Declared(name, str, None, Option(help, writes="file"))


TABLE_OUT = writing("Write the table to this file.")
AS_JSON = Declared("as_json", bool, False, Option("Print the results as JSON.", called="json"))


def _dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


def _flag(declared: Declared) -> str:
    name = declared.option.called or declared.name
    return _dashed(f"no_{name}" if declared.default is True else name)


def _option(declared: Declared) -> click.Option:
    name, kind, default, option = declared
    names, help = [_flag(declared), name], str(say(option.help))
    if kind is bool:
        help = f"Leave out {help[0].lower()}{help[1:]}" if default else help
        return click.Option(names, flag_value=not default, default=default, help=help)
    if option.choices and option.shape:
        help += f" Of {', '.join(map(str, option.allowed))}."
    help += " Repeatable." * option.many
    if default not in (None, (), MISSING):
        help += f"  [default: {default}]"
    shape = {"file": "FILE", "folder": "DIR"}[option.writes] if option.writes else option.shape
    bare: dict[str, Any] = {"is_flag": False, "flag_value": option.alone} if option.alone else {}
    limited = click.IntRange(option.low, option.high) if option.lenient else kind
    return click.Option(
        names,
        type=click.Choice(list(option.allowed)) if option.choices else limited,
        metavar=shape or ("N" if kind is int else None),
        multiple=option.many,
        required=default is MISSING,
        callback=_place if option.writes else None,
        help=help,
        **bare,
    )


def _place(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
    """A place to write to is checked before the work starts. ``-`` is standard output."""
    if path is None or path == "-":
        return None
    check_writable(path, folder=option.metavar == "DIR")
    return path
