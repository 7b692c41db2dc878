"""A note or an error as the page gets it."""

from typing import Any

from orthonet.core import Note, OrthonetError, named
from orthonet.core.errors import CannotApply


def message(source: Note | OrthonetError) -> dict[str, Any]:
    """``field`` is the option that it is about. Each of ``choices`` answers it with a click."""
    text = " ".join(filter(None, (source.cause, source.remedy)))
    choices = [{"text": str(choice), "values": dict(choice.settings)} for choice in source.choices]
    if choices:
        text += ":"
    elif isinstance(source, CannotApply) and source.option:
        # The field may be folded away, or have been filled in by an earlier step.
        choices = [{"text": f"Clear {named(source.option)}", "values": {source.option: ""}}]
    return {"text": text, "field": source.option, "choices": choices}
