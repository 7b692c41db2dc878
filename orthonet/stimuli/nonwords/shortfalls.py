"""Why there are fewer nonwords than were asked for, and what to do about it."""

from collections.abc import Sequence

from orthonet.core import Note, counted, examples, named, say
from orthonet.stimuli.nonwords.design import Group
from orthonet.stimuli.nonwords.drawing import Draw

_MOST_NAMED = 50


def of_group(group: Group, made: Sequence[tuple[str, str]], *, one_each: bool) -> str:
    """A sentence on a group that fell short. ``made`` has its nonwords, with their sources."""
    wanted = counted(group.wanted, "nonword")
    if group.length is not None:
        wanted += f" of {counted(group.length, 'letter')}"
    cause = (
        f"Made only {len(made):,} of {wanted}, from {counted(len(group.sources), 'source word')}."
    )
    if not one_each:
        return cause
    served = {source for _, source in made}
    missed = [source for source in group.sources if source not in served]
    return Note(cause, f"There is none for {examples(missed, _MOST_NAMED)}.")


def causes(draw: Draw, *, scrambling: bool, is_short: bool) -> list[str]:
    """The sources that gave nothing and, after a shortfall, the constraints that ran out."""
    notes: list[str] = []
    if draw.dead_ends:
        lack = "no other order that is a nonword" if scrambling else "no substitution"
        number = counted(len(draw.dead_ends), "source word")
        cause = f"Passed over {number} with {lack} ({examples(draw.dead_ends)})."
        remedy = say("A smaller {flank} allows more.") if is_short and not scrambling else ""
        notes.append(Note(cause, remedy))
    if not is_short:
        return notes
    for name, times in draw.failures.most_common():
        if times:
            notes.append(_failure(name, times, scrambling))
    return notes or [say("Choose {lengths} that the source words have.")]


def _failure(name: str, times: int, scrambling: bool) -> str:
    if name == "repeat":
        more = "" if scrambling else say("more {iterations}, a smaller {flank} or ")
        return say("{:,} tries gave a nonword again; {}more words give new ones.", times, more)
    if name == "screen":
        return say("{:,} tries were screened out; try more {iterations}, or see {allow}.", times)
    return say("{:,} tries fell outside {}; widen it.", times, named("ranges", name))
