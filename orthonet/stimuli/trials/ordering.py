"""One list's trials in order, block by block."""

from collections.abc import Sequence
from itertools import groupby
from random import Random

from orthonet.core import OrthonetError, counted, say
from orthonet.stimuli.labelled import KINDS
from orthonet.stimuli.trials.counterbalancing import Stimulus
from orthonet.stimuli.trials.lists import can_mix, deal, mix, part_runs

_TRIES = 200


def order(
    stimuli: Sequence[Stimulus], blocks: int, longest: int, random: Random, notes: list[str]
) -> list[tuple[int, Stimulus]]:
    """Each trial with its block, from 1. Every block gets its share of each condition."""
    name = f"List {stimuli[0].list_index + 1}"
    if blocks > len(stimuli):
        raise OrthonetError(f"{name} has {counted(len(stimuli), 'trial')}.", say("Lower {blocks}."))
    kinds = [(it.lexicality, it.filler, it.level, it.cell) for it in stimuli]
    places = deal(kinds, blocks, random) if blocks > 1 else [0] * len(stimuli)
    trials: list[tuple[int, Stimulus]] = []
    for block in range(blocks):
        own = [it for it, place in zip(stimuli, places, strict=True) if place == block]
        where = f"{name}{f', block {block + 1},' * (blocks > 1)}"
        for _ in range(_TRIES):
            mixed = _mixed(own, longest, random, where)
            # A run should not go on across the break either.
            edge = [it for _, it in trials[-longest:]] + mixed[:longest]
            runs = [len(list(run)) for _, run in groupby(it.lexicality for it in edge)]
            if max(runs) <= longest or len({it.lexicality for it in own}) == 1:
                break
        trials += [(block + 1, it) for it in mixed]
    parted = part_runs(
        trials, lambda it: condition(it[1]), lambda it: (it[0], it[1].lexicality), longest, random
    )
    if not parted:
        notes.append(say("Warning: {} has a longer run of one condition than {max_run}.", name))
    return trials


def condition(stimulus: Stimulus) -> str:
    """What must not come in long runs: the rotated level, or else the cell."""
    return stimulus.level or ", ".join(filter(None, stimulus.cell))


def _mixed(stimuli: Sequence[Stimulus], longest: int, random: Random, where: str) -> list[Stimulus]:
    words, others = ([it for it in stimuli if it.lexicality == kind] for kind in KINDS)
    if not (words and others):
        return random.sample(words or others, len(words or others))
    if not can_mix(len(words), len(others), longest):
        raise OrthonetError(
            f"{where} has {counted(len(words), 'word')} and "
            f"{counted(len(others), 'pseudoword')}, which cannot be mixed in runs of {longest}.",
            say("Raise {max_run}."),
        )
    return mix(words, others, longest, random)
