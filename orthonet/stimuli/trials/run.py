"""From stimuli to every list's trials, in order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, public, say, warning
from orthonet.lexicon.scripts import is_letter
from orthonet.stimuli.inputs import check_count
from orthonet.stimuli.labelled import KINDS
from orthonet.stimuli.trials import counterbalancing, extras, ordering
from orthonet.stimuli.trials.counterbalancing import Dealt, Stimulus
from orthonet.stimuli.trials.experiment import Experiment
from orthonet.stimuli.trials.files import PAGE, reserve_lists, write_lists
from orthonet.stimuli.trials.settings import MAX_TRIALS, TrialSettings
from orthonet.stimuli.trials.simulation import simulate
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for
from orthonet.tables.writing import to_csv

# PsychoPy reads its conditions with pandas, which takes these for missing values.
_LOST_IN_PSYCHOPY = {"null", "NULL", "nan", "NaN", "NA", "None"}


@public(TrialSettings)
def make_trials(settings: TrialSettings) -> pd.DataFrame:
    """Every list's trials in order, with the other columns of their stimuli.

    ``stimuli`` is a table with the columns ``word`` and ``pseudoword``, whose pairs are parted
    over two lists by default, or any list of strings. A column ``lexicality`` says which of
    those are words. For a Latin square it has a row for each item and level of ``rotate``.

    >>> import orthonet
    >>> trials = orthonet.make_trials(["blark", "plim"], words=["table", "frog"])
    >>> trials.sort_values("item")["correct_key"].tolist()
    ['f', 'j', 'f', 'j']
    """
    answers, notes, random = _read_keys(settings.keys), list[str](), Random(settings.seed)
    if settings.out is not None:
        reserve_lists(Path(settings.out))
    dealt = (counterbalancing.rotate if settings.rotate else counterbalancing.share)(
        settings, random, notes
    )
    _check(dealt, bool(settings.rotate), notes)
    _add_fillers(dealt, settings, notes)
    task, by_list = _task(settings, dealt, notes), defaultdict(list)
    for stimulus in dealt.stimuli:
        by_list[stimulus.list_index].append(stimulus)
    trials = [
        (turn, *trial)
        for _, own in sorted(by_list.items())
        for turn, trial in enumerate(
            ordering.order(own, settings.blocks, settings.max_run, random, notes), 1
        )
    ]
    rows = [
        (
            it.item,
            it.lexicality,
            answers[it.lexicality],
            it.pair_number,
            it.list_index + 1,
            turn,
            block,
            int(it.filler),
        )
        for turn, block, it in trials
    ]
    names = ["item", "lexicality", "correct_key", "pair_number", "list_number", "trial_number"]
    table = pd.DataFrame(rows, columns=[*names, "block_number", "filler"]).astype(
        {"pair_number": "Int64"}
    )
    paired, one_kind = table["pair_number"].notna().any(), table["lexicality"].nunique() == 1
    idle = {
        "pair_number": not paired,
        "correct_key": task == "rating" and one_kind,
        "block_number": settings.blocks == 1,
        "filler": settings.fillers is None,
    }
    if idle["correct_key"]:
        unused = ["keys", *["max_run"] * (not any(map(ordering.condition, dealt.stimuli)))]
        settings.refuse(unused, "unless there are both words and pseudowords")
    notes.append(_summary(table, settings))
    own = table[["block_number", "filler"]].assign(
        condition=[ordering.condition(it[2]) for it in trials]
    )
    table = table.drop(columns=[name for name, spare in idle.items() if spare])
    table = carry(table, dealt.others, [it.row for *_, it in trials])
    if "correct" in table:
        notes.append("The column correct comes with the stimuli. It is not participants' accuracy.")
    if paired and {"control", "old20_control"} <= set(table):
        notes.append(
            "The strings of the column control are not among the trials. To show them, give a "
            "table that has them and the pseudohomophones in one column."
        )
    if settings.out is not None:
        practice = extras.practice(settings, dealt.stimuli, task, random, notes)
        if practice is not None and "correct_key" in table:
            practice["correct_key"] = practice["lexicality"].map(answers)
        experiment = Experiment(settings, task, table, own, practice, answers, notes)
        files = {PAGE: experiment.page()}
        files |= {} if practice is None else {"practice.csv": to_csv(practice)}
        if settings.simulate:
            files["simulated.csv"] = to_csv(simulate(experiment, settings))
        write_lists(table, Path(settings.out), files, notes)
    table.attrs["notes"] = tuple(dict.fromkeys(notes))
    return table


def _read_keys(keys: str | Sequence[str]) -> dict[str, str]:
    names = [key.strip() for key in (keys.split(",") if isinstance(keys, str) else keys)]
    if len(names) != 2 or names[0].lower() == names[1].lower() or not all(map(str.isalnum, names)):
        template = "{keys} takes the keys for a word and for a pseudoword, as in j,f; got {!r}."
        raise OrthonetError(say(template, keys))
    return dict(zip(KINDS, names, strict=True))


def _check(dealt: Dealt, rotated: bool, notes: list[str]) -> None:
    stimuli = dealt.stimuli
    check_count("The number of stimuli", len(stimuli), MAX_TRIALS)
    times = Counter((it.item.lower(), it.list_index * rotated) for it in stimuli)
    if twice := list(dict.fromkeys(item for (item, _), count in times.items() if count > 1)):
        raise OrthonetError(f"These stimuli occur twice: {examples(twice)}. Keep one of each.")
    if len({stimulus.list_index for stimulus in stimuli}) < dealt.lists:
        raise OrthonetError(
            f"There are too few stimuli for {dealt.lists} lists.", say("Lower {lists}.")
        )
    items = dict.fromkeys(it.item for it in stimuli)
    if odd := [it for it in items if not all(map(is_letter, it))]:
        notes.append(f"Check these, which hold more than letters: {examples(odd)}.")
    if lost := sorted(_LOST_IN_PSYCHOPY.intersection(items)):
        notes.append(f"PsychoPy may read {examples(lost)} as an empty cell: check those trials.")
    cases = {kind: {it.item.islower() for it in stimuli if it.lexicality == kind} for kind in KINDS}
    if all(cases.values()) and cases["word"] != cases["pseudoword"]:
        notes.append(warning("Only one of the two sets has capitals, which gives the answer away."))


def _add_fillers(dealt: Dealt, settings: TrialSettings, notes: list[str]) -> None:
    if settings.fillers is None:
        return
    used, start = {it.item.lower() for it in dealt.stimuli}, len(dealt.others)
    found, others = extras.read_extras(settings.fillers, "fillers", settings.language, used, notes)
    check_count("The number of trials", len(dealt.stimuli) + len(found) * dealt.lists, MAX_TRIALS)
    if prime := heading_for("prime", dealt.others.columns):
        if own := heading_for("prime", others.columns):
            others = others.rename(columns={own: prime})
        else:
            primes = extras.unrelated([it.item for it in found], settings)
            # A pair's two strings share a row, and each needs a prime of its own.
            others = others.iloc[[it.row for it in found]].assign(**{prime: primes})
            found = [it._replace(row=row) for row, it in enumerate(found)]
            notes.append("The fillers had no primes, so they got unrelated ones.")
    dealt.others = counterbalancing.stacked(dealt.others, others)
    dealt.stimuli += [
        Stimulus(it.item, it.lexicality, start + it.row, index, filler=True)
        for index in range(dealt.lists)
        for it in found
    ]


def _task(settings: TrialSettings, dealt: Dealt, notes: list[str]) -> str:
    primed = heading_for("prime", dealt.others.columns) is not None
    both = len({it.lexicality for it in dealt.stimuli}) == 2
    usual = "lexical-decision" if both else "rating"
    task = settings.task or ("priming" if primed and (both or settings.rotate) else usual)
    if task == "priming" and not primed:
        raise OrthonetError(say("{task:priming} needs a column called prime."), "primes makes one.")
    if task != "rating" and not both:
        cause = f"every item is a {dealt.stimuli[0].lexicality}, so one key is always right."
        notes.append(warning(cause, say("Add the other kind, with match or as {fillers}.")))
    return task


def _summary(table: pd.DataFrame, settings: TrialSettings) -> str:
    sizes = table["list_number"].value_counts()
    each = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
    kinds = table.drop_duplicates("item")["lexicality"].value_counts()
    shared = " and ".join(counted(kinds[kind], kind) for kind in KINDS if kind in kinds)
    text = (
        f"Made {counted(len(sizes), 'list')} of {each} trials from {shared}, seed {settings.seed}."
    )
    if table["pair_number"].notna().any() and len(sizes) > 1:
        return f"{text} No list has both a word and its pseudoword."
    return text + " Each list has each item once, and at another level." * bool(settings.rotate)
