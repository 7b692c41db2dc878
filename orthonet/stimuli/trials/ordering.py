"""One list's trials in order, block by block."""

from collections.abc import Sequence
from itertools import groupby
from random import Random

from orthonet.core import OrthonetError, counted, say, warning
from orthonet.stimuli.trials.allocation import Stratum, allocate
from orthonet.stimuli.trials.counterbalancing import Stimulus
from orthonet.stimuli.trials.lists import break_runs, can_mix, mix

# About half of all orders suit the end of the block before, so these never run out in practice.
_TRIES = 200


def order(
    stimuli: Sequence[Stimulus], blocks: int, max_run: int, random: Random, notes: list[str]
) -> list[tuple[int, Stimulus]]:
    """Each trial with its block, from 1. Every block gets its share of each condition."""
    name = f"List {stimuli[0].list_index + 1}"
    if blocks > len(stimuli):
        raise OrthonetError(f"{name} has {counted(len(stimuli), 'trial')}.", say("Lower {blocks}."))
    strata = [Stratum((each.lexicality, each.filler, each.level), each.cell) for each in stimuli]
    block_of = allocate(strata, blocks, random) if blocks > 1 else [0] * len(stimuli)
    trials: list[tuple[int, Stimulus]] = []
    for block in range(blocks):
        own = [stimulus for stimulus, of in zip(stimuli, block_of, strict=True) if of == block]
        where = f"{name}, block {block + 1}," if blocks > 1 else name
        before = [stimulus for _, stimulus in trials[-max_run:]]
        trials += [(block + 1, each) for each in _block(own, before, max_run, random, where)]
    succeeded = break_runs(
        trials,
        condition=lambda trial: condition(trial[1]),
        group=lambda trial: (trial[0], trial[1].lexicality),
        max_run=max_run,
        random=random,
    )
    if not succeeded:
        notes.append(warning(say("{} has a longer run of one condition than {max_run}.", name)))
    return trials


def condition(stimulus: Stimulus) -> str:
    """What must not come in long runs: the rotated level, or else the cell."""
    return stimulus.level or ", ".join(filter(None, stimulus.cell))


def _block(
    stimuli: Sequence[Stimulus],
    before: Sequence[Stimulus],
    max_run: int,
    random: Random,
    where: str,
) -> list[Stimulus]:
    """A random order, with no long run of words or pseudowords even from the trials ``before``."""
    words = [stimulus for stimulus in stimuli if stimulus.lexicality == "word"]
    pseudowords = [stimulus for stimulus in stimuli if stimulus.lexicality == "pseudoword"]
    if not (words and pseudowords):
        return random.sample(stimuli, len(stimuli))
    if not can_mix(len(words), len(pseudowords), max_run):
        raise OrthonetError(
            f"{where} has {counted(len(words), 'word')} and "
            f"{counted(len(pseudowords), 'pseudoword')}, which cannot be mixed in runs of "
            f"{max_run}.",
            say("Raise {max_run}."),
        )
    for _ in range(_TRIES):
        mixed = mix(words, pseudowords, max_run, random)
        around_break = [stimulus.lexicality for stimulus in (*before, *mixed[:max_run])]
        if all(len(list(run)) <= max_run for _, run in groupby(around_break)):
            break
    return mixed
