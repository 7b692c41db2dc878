"""Settings as flags: making a command from them, and wording them in messages."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING
from functools import cached_property, partial
from itertools import chain
from typing import Any

import click
from click.core import ParameterSource

from orthonet.core import OrthonetError, check_writable, listed, named, say
from orthonet.core.files import one_job, reserve
from orthonet.core.flags import Flags, flag_of, quoted
from orthonet.core.notes import worded
from orthonet.core.record import shareable, started_by
from orthonet.core.settings import Declared, Option, Settings, options_of, refined
from orthonet.core.suffixes import TABLES, format_of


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
        by_name = {declared.name: declared for declared in [*options_of(settings), *also]}
        self._defaults = defaults or {}
        self._declared = [
            declared._replace(default=self._defaults.get(name, declared.default))
            for name, declared in by_name.items()
        ]

    @cached_property
    def params(self) -> list[click.Parameter]:  # type: ignore[override]
        # Made when first needed, since an option's choices may take heavy imports to list.
        with worded(self._flags):
            return [*self._arguments, *map(_option, self._declared)]

    @property
    def _flags(self) -> Flags:
        return Flags.of(self._declared)

    def invoke(self, ctx: click.Context) -> Any:
        typed = {
            name: value
            for name, value in ctx.params.items()
            if value is not None and ctx.get_parameter_source(name) is not ParameterSource.DEFAULT
        }
        with worded(self._flags), one_job():
            given = [declared for declared in self._declared if declared.name in typed]
            for declared in given:
                typed[declared.name] = _value(declared, typed[declared.name])
            for declared in given:
                if declared.option.writes and typed[declared.name] == "-":
                    _check_printable(declared)
                    del typed[declared.name]
                elif declared.option.writes:
                    _check_place(typed[declared.name], declared.option.writes)
            ctx.params = dict(self._defaults) | typed
            with started_by(partial(self._as_typed, ctx, typed)):
                return super().invoke(ctx)

    def _as_typed(self, ctx: click.Context, typed: Mapping[str, object]) -> str:
        """The command line."""
        values = {name: shareable(value) for name, value in typed.items()}
        arguments = [listed(values.pop(str(argument.name), None)) for argument in self._arguments]
        subcommands = ctx.command_path.removeprefix(ctx.find_root().command_path).split()
        words = ["orthonet", *subcommands, *(quoted(str(each)) for each in chain(*arguments))]
        return " ".join([*words, self._flags(values)]).strip()


def writing(help: str, formats: tuple[str, ...] = TABLES, name: str = "out") -> Declared:
    """A file that the command writes, where the function would return its contents."""
    return Declared(name, str, None, Option(help, writes=formats))


TABLE_OUT = writing("Write the table to this file: .csv, .tsv, .xlsx, .json or .jsonl.")
AS_JSON = Declared("as_json", bool, False, Option("Print the results as JSON.", called="json"))


def _option(declared: Declared) -> click.Option:
    name, kind, default, option = declared
    names, help = [flag_of(declared), name], str(say(option.help))
    if kind is bool:
        help = f"Leave out {help[0].lower()}{help[1:]}" if default else help
        return click.Option(names, flag_value=not default, default=default, help=help)
    if option.choices and option.shape:
        help += f" Of {', '.join(map(str, option.allowed))}."
    if option.many:
        help += " Repeatable."
    if default not in (None, (), MISSING):
        help += f"  [default: {', '.join(map(str, listed(default)))}]"
    bare: dict[str, Any] = {"is_flag": False, "flag_value": option.alone} if option.alone else {}
    # click only collects the text. ``Declared.parsed`` checks it, as for every front end.
    return click.Option(
        names,
        metavar=_placeholder(declared),
        multiple=True,
        required=default is MISSING,
        help=help,
        **bare,
    )


def _placeholder(declared: Declared) -> str:
    option = declared.option
    if option.writes:
        return "DIR" if option.writes == "folder" else "FILE"
    if option.shape:
        return option.shape
    if option.choices:
        return f"[{'|'.join(map(str, option.allowed))}]"
    return {int: "N", float: "FLOAT"}.get(declared.kind, "TEXT")


def _value(declared: Declared, typed: Any) -> object:
    """An option's value, from each time that it was typed. click would keep only the last."""
    if declared.kind is bool:
        return typed
    values = [declared.parsed(text) for text in typed]
    if declared.option.many:
        return tuple(values)
    values = refined(values)
    distinct = [quoted(str(value)) for value in dict.fromkeys(values)]
    if len(distinct) > 1:
        cause = say("{} takes one value, and got {}.", named(declared.name), " and ".join(distinct))
        raise OrthonetError(cause, "Give it once, and run the command again for each other value.")
    return values[0]


def _check_place(path: str, writes: str | tuple[str, ...]) -> None:
    """A place to write to is checked before the work starts."""
    if writes == "folder":
        check_writable(path, folder=True)
    else:
        reserve(path)
        format_of(path, writes)


def _check_printable(declared: Declared) -> None:
    """``-`` is standard output, where only a table can go."""
    if TABLES[0] not in (declared.option.writes or ()):
        cause = say("{} cannot be used: only a table can be printed.", named(declared.name, "-"))
        raise OrthonetError(cause, "Give a name, or leave it out.")
