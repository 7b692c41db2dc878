"""From stimuli to every list's trials, in order."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, listed, public, say, warning
from orthonet.core.record import record
from orthonet.core.wording import span
from orthonet.lexicon.corpora import language_code
from orthonet.lexicon.scripts import is_letter
from orthonet.measures import language
from orthonet.stimuli.inputs import check_count
from orthonet.stimuli.lexicality import KINDS
from orthonet.stimuli.own_measures import with_own_measures
from orthonet.stimuli.trials import extras, files, ordering
from orthonet.stimuli.trials.audit import Check
from orthonet.stimuli.trials.confounds import audit_notes, check_design
from orthonet.stimuli.trials.counterbalancing import CounterbalancedLists, Stimulus, counterbalance
from orthonet.stimuli.trials.experiment import (
    Experiment,
    refuse_missing_primes,
    rename_reserved_columns,
)
from orthonet.stimuli.trials.jatos import study_archive
from orthonet.stimuli.trials.keys import Key, key_notes, read_keys
from orthonet.stimuli.trials.methods import describe_strings, methods_paragraph
from orthonet.stimuli.trials.settings import MAX_TRIALS, TrialSettings
from orthonet.stimuli.trials.shares import share_notes
from orthonet.stimuli.trials.simulation import shown_ms, simulate
from orthonet.stimuli.trials.texts import page_texts
from orthonet.stimuli.trials.web_page import render_page
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for
from orthonet.tables.writing import to_csv

# PsychoPy reads its conditions with pandas, which takes these for missing values.
_LOST_IN_PSYCHOPY = {"null", "NULL", "nan", "NaN", "NA", "None"}
_NOT_IN_TASK = {
    "lexical-decision": ("mask_ms", "prime_ms", "prime_case", "points"),
    "priming": ("points",),
    "rating": ("mask_ms", "prime_ms", "prime_case", "fixed_keys"),
}
# The lists' columns that the page works out for each participant.
_PER_PARTICIPANT = ("correct_key", "list_number", "trial_number", "block_number", "filler")
_MOST_ORDERS = 10


class _Trial(NamedTuple):
    number: int
    block: int
    stimulus: Stimulus


@public(TrialSettings)
def make_trials(settings: TrialSettings) -> pd.DataFrame:
    """Make counterbalanced lists and, with ``out``, an experiment that runs in a browser.

    Parameters
    ----------
    stimuli : path, DataFrame or list of str
        A table with the columns ``word`` and ``pseudoword``, whose pairs are divided over two
        lists by default, or any list of strings. A column ``lexicality`` says which of those are
        words. For a Latin square it has a row for each item and each level of ``rotate``.

    Returns
    -------
    DataFrame
        Every list's trials in order: ``item``, ``lexicality``, ``correct_key``, ``list_number``,
        ``trial_number``, the other columns of their stimuli, and ``language``. Its
        ``attrs["notes"]`` say what was done, and warn of any confound that the audit finds.

    Notes
    -----
    Missing data: an item that lacks a level of the Latin square is left out, and named in a
    warning. A measure of a word alone, such as ``zipf``, is missing in its pseudoword's row.

    Examples
    --------
    >>> import orthonet
    >>> trials = orthonet.make_trials(["blark", "plim"], words=["table", "frog"])
    >>> trials.sort_values("item")["correct_key"].tolist()
    ['f', 'j', 'f', 'j']
    """
    keys = read_keys(settings.keys)
    notes: list[str] = []
    random = Random(settings.seed)
    if settings.out is not None:
        files.reserve_folder(Path(settings.out))
    lists = counterbalance(settings, random, notes)
    _check_stimuli(lists, bool(settings.rotate), notes)
    extras.add_fillers(lists, settings, notes)
    task = _choose_task(settings, lists, notes)
    _refuse_unused_options(settings, task, lists)

    # An order in which the position predicts something, by chance, is drawn again.
    for _ in range(_MOST_ORDERS):
        order_notes: list[str] = []
        table, experiment = _arrange(lists, settings, task, keys, random, order_notes)
        checks = check_design(experiment)
        if not any(check.confounded and check.property == "position" for check in checks):
            break
    notes += [*order_notes, *audit_notes(checks)]

    if settings.out is not None:
        practice = extras.practice(settings, lists, task, random, notes)
        if practice is not None and "correct_key" in table:
            practice["correct_key"] = practice["lexicality"].map(_key_names(keys))
        recorded = rename_reserved_columns(experiment.trials, notes)
        experiment = replace(experiment, trials=recorded, practice=practice)
        contents = _experiment_files(experiment, checks, notes)
        files.write_folder(Path(settings.out), table, contents, notes)
    table.attrs["notes"] = tuple(dict.fromkeys(notes))
    return table


def _arrange(
    lists: CounterbalancedLists,
    settings: TrialSettings,
    task: str,
    keys: tuple[Key, Key],
    random: Random,
    notes: list[str],
) -> tuple[pd.DataFrame, Experiment]:
    """Every list's trials in order: as the user gets them, and as an experiment."""
    trials = _in_order(lists, settings, random, notes)
    notes += share_notes([(trial.block, trial.stimulus) for trial in trials], lists.balanced)
    ours = _our_columns(trials, settings, task, keys)
    notes.append(_summary(ours, lists.stimuli, settings))
    table = _with_users_columns(ours, trials, lists, settings, notes)
    repeated = table.drop(columns=[name for name in _PER_PARTICIPANT if name in ours])
    return table, Experiment(settings, task, lists.language, keys, repeated, _plan(trials), None)


def _check_stimuli(lists: CounterbalancedLists, is_rotated: bool, notes: list[str]) -> None:
    stimuli = lists.stimuli
    check_count("The number of stimuli", len(stimuli), MAX_TRIALS)
    # In a Latin square an item is in every list. Otherwise it is in one.
    occurrences = Counter(
        (stimulus.item.lower(), stimulus.list_index if is_rotated else None) for stimulus in stimuli
    )
    if twice := dict.fromkeys(item for (item, _), count in occurrences.items() if count > 1):
        raise OrthonetError(f"These stimuli occur twice: {examples(twice)}. Keep one of each.")
    if len({stimulus.list_index for stimulus in stimuli}) < lists.lists:
        cause = f"There are too few stimuli for {lists.lists} lists."
        raise OrthonetError(cause, say("Lower {lists}."))

    items = dict.fromkeys(stimulus.item for stimulus in stimuli)
    if odd := [item for item in items if not all(map(is_letter, item))]:
        notes.append(f"Check these, which hold more than letters: {examples(odd)}.")
    if lost := sorted(_LOST_IN_PSYCHOPY.intersection(items)):
        notes.append(f"PsychoPy may read {examples(lost)} as an empty cell: check those trials.")


def _has_both_kinds(lists: CounterbalancedLists) -> bool:
    return len({stimulus.lexicality for stimulus in lists.stimuli}) == len(KINDS)


def _choose_task(settings: TrialSettings, lists: CounterbalancedLists, notes: list[str]) -> str:
    has_primes = heading_for("prime", lists.others.columns) is not None
    has_both = _has_both_kinds(lists)
    if settings.task is not None:
        task = settings.task
    elif has_primes and (has_both or settings.rotate):
        task = "priming"
    else:
        task = "lexical-decision" if has_both else "rating"
    if task == "priming" and not has_primes:
        raise OrthonetError(say("{task:priming} needs a column called prime."), "primes makes one.")
    if task != "rating" and not has_both:
        cause = f"every item is a {lists.stimuli[0].lexicality}, so one key is always right."
        notes.append(warning(cause, say("Add the other kind, with match or as {fillers}.")))
    return task


def _refuse_unused_options(settings: TrialSettings, task: str, lists: CounterbalancedLists) -> None:
    settings.refuse(_NOT_IN_TASK[task], f"in the task {task}")
    if task == "rating" and not _has_both_kinds(lists):
        reason = "unless there are both words and pseudowords"
        settings.refuse(["keys"], reason)
        if not any(map(ordering.condition, lists.stimuli)):
            settings.refuse(["max_run"], reason)
    if lists.lists == 1 and (task == "rating" or settings.fixed_keys):
        settings.refuse(["dropout_minutes"], "when everyone gets the same list and keys")


def _in_order(
    lists: CounterbalancedLists, settings: TrialSettings, random: Random, notes: list[str]
) -> list[_Trial]:
    by_list = defaultdict(list)
    for stimulus in lists.stimuli:
        by_list[stimulus.list_index].append(stimulus)
    trials = []
    for _, stimuli in sorted(by_list.items()):
        ordered = ordering.order(stimuli, settings.blocks, settings.max_run, random, notes)
        for number, (block, stimulus) in enumerate(ordered, 1):
            trials.append(_Trial(number, block, stimulus))
    return trials


def _key_names(keys: tuple[Key, Key]) -> dict[str, str]:
    return {kind: key.name for kind, key in zip(KINDS, keys, strict=True)}


def _our_columns(
    trials: list[_Trial], settings: TrialSettings, task: str, keys: tuple[Key, Key]
) -> pd.DataFrame:
    stimuli = [trial.stimulus for trial in trials]
    table = pd.DataFrame({"item": [stimulus.item for stimulus in stimuli]})
    table["lexicality"] = [stimulus.lexicality for stimulus in stimuli]
    if task != "rating" or table["lexicality"].nunique() > 1:
        table["correct_key"] = table["lexicality"].map(_key_names(keys))
    pair_numbers = pd.Series([stimulus.pair_number for stimulus in stimuli], dtype="Int64")
    if pair_numbers.notna().any():
        table["pair_number"] = pair_numbers
    table["list_number"] = [stimulus.list_index + 1 for stimulus in stimuli]
    table["trial_number"] = [trial.number for trial in trials]
    if settings.blocks > 1:
        table["block_number"] = [trial.block for trial in trials]
    if settings.fillers is not None:
        table["filler"] = [int(stimulus.filler) for stimulus in stimuli]
    return table


def _with_users_columns(
    ours: pd.DataFrame,
    trials: list[_Trial],
    lists: CounterbalancedLists,
    settings: TrialSettings,
    notes: list[str],
) -> pd.DataFrame:
    table = carry(ours, lists.others, [trial.stimulus.row for trial in trials], notes=notes)
    if "correct" in table:
        notes.append("The column correct comes with the stimuli. It is not participants' accuracy.")
    if "pair_number" in ours and {"control", "old20_control"} <= set(table):
        notes.append(
            "The strings of the column control are not among the trials. To show them, give a "
            "table that has them and the pseudohomophones in one column."
        )
    carried = [name for name in table.columns if name not in ours]
    named = [*listed(settings.rotate), *listed(settings.balance), *listed(settings.by)]
    design = [heading for name in named if (heading := heading_for(name, carried))]
    table = with_own_measures(table, carried, design, notes)
    return language.with_column(table, language_code(lists.language), notes)


def _summary(ours: pd.DataFrame, stimuli: list[Stimulus], settings: TrialSettings) -> str:
    sizes = ours["list_number"].value_counts()
    each = span(sizes)
    strings = describe_strings(ours)
    lists = counted(len(sizes), "list")
    text = f"Made {lists} of {each} trials from {strings}, seed {settings.seed}."
    if "pair_number" in ours and len(sizes) > 1:
        return f"{text} No list has both a word and its pseudoword."
    if settings.rotate:
        uses_of_rows = Counter(stimulus.row for stimulus in stimuli if not stimulus.filler)
        if max(uses_of_rows.values()) < len(sizes):
            return f"{text} Each list has each item once, and at another level."
        return f"{text} Each list has each item once."
    return text


def _plan(trials: list[_Trial]) -> pd.DataFrame:
    """Where each trial stands. Its condition is a number for its lexicality and level together."""
    conditions: dict[tuple[str, str], int] = {}
    rows = []
    for _, block, stimulus in trials:
        levels = (stimulus.lexicality, ordering.condition(stimulus))
        condition = conditions.setdefault(levels, len(conditions))
        phase = "filler" if stimulus.filler else "main"
        rows.append((stimulus.list_index + 1, block, phase, condition))
    return pd.DataFrame(rows, columns=["list_number", "block_number", "phase", "condition"])


def _experiment_files(
    experiment: Experiment, checks: list[Check], notes: list[str]
) -> dict[str, str | bytes]:
    settings, task = experiment.settings, experiment.task
    refuse_missing_primes(experiment)
    if task != "rating":
        notes += key_notes(experiment.keys, experiment.language)
    shown = shown_ms(settings.prime_ms)
    if task == "priming" and abs(shown - settings.prime_ms) > 1:
        notes.append(f"On a screen of 60 Hz, the prime will be shown for {shown:.0f} ms.")
    texts = page_texts(experiment, notes)
    page = render_page(experiment, texts)
    contents: dict[str, str | bytes] = {
        files.PAGE: page,
        files.JATOS_STUDY: study_archive(page, task),
        files.METHODS: methods_paragraph(experiment, texts, checks),
        files.AUDIT: to_csv(pd.DataFrame(checks, columns=list(Check._fields))),
        files.RECORD: record(),
    }
    if experiment.practice is not None:
        contents["practice.csv"] = to_csv(experiment.practice)
    if settings.simulate:
        contents["simulated.csv"] = to_csv(simulate(experiment, settings.simulate, notes))
    return contents
