"""Trial lists for PsychoPy and jsPsych."""

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import pandas as pd

from orthonet.core import defaults
from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike, check_writable, write_atomically
from orthonet.core.wording import counted, examples
from orthonet.lexicon.corpora import read_words
from orthonet.lexicon.scripts import is_letter
from orthonet.lexicon.word_lists import read_columns
from orthonet.stimuli.inputs import Words, check_count
from orthonet.stimuli.trials.lists import can_mix, deal, mix
from orthonet.tables.writing import write_table

MAX_LISTS, MAX_TRIALS = 200, 200_000
_COLUMNS = ("word", "pseudoword")
# PsychoPy reads its conditions with pandas, which takes these for missing values.
_LOST_IN_PSYCHOPY = {"null", "NULL", "nan", "NaN", "NA", "None"}


class _Stimulus(NamedTuple):
    item: str
    lexicality: str
    pair_number: int | None
    list_index: int


def make_trials(
    stimuli: Words | pd.DataFrame,
    *,
    words: Words | None = None,
    lists: int | None = None,
    max_run: int = 4,
    keys: str | Sequence[str] = "j,f",
    out: PathLike | None = None,
    item: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    seed: int = defaults.SEED,
) -> pd.DataFrame:
    """Every list's trials in order. With ``out``, each list is also written to that folder.

    ``stimuli`` is a table with the columns ``word`` and ``pseudoword``, whose pairs are parted
    over two lists by default, or any list of nonwords. ``words`` adds real words without a pair.
    ``keys`` are the right answers to a word and to a pseudoword.
    """
    answers = _read_keys(keys)
    check_count("--max-run", max_run, MAX_TRIALS)
    notes: list[str] = []
    columns = _read(stimuli, notes, item=item, sheet=sheet, encoding=encoding)
    pairs = _first_pairs(columns, notes) if len(columns) == 2 else []
    loose = {kind: [] if pairs else columns.get(kind, []) for kind in _COLUMNS}
    if words is not None:
        loose["word"] = loose["word"] + _strings(words, notes)
    lists = (2 if pairs else 1) if lists is None else lists
    check_count("--lists", lists, MAX_LISTS)

    random = Random(seed)
    dealt = []
    places = deal([len(word) for word, _ in pairs], lists, random)
    for number, ((word, pseudoword), place) in enumerate(zip(pairs, places, strict=True), 1):
        dealt.append(_Stimulus(word, "word", number, place))
        dealt.append(_Stimulus(pseudoword, "pseudoword", number, (place + 1) % lists))
    for kind, given in loose.items():
        items = list(dict.fromkeys(filter(None, given)))
        if len(items) < len(given):
            notes.append(
                f"Left out {counted(len(given) - len(items), f'repeated or empty {kind}')}."
            )
        places = deal(list(map(len, items)), lists, random)
        dealt += [_Stimulus(it, kind, None, at) for it, at in zip(items, places, strict=True)]
    _check(dealt, lists, notes)

    rows = [
        (
            trial.item,
            trial.lexicality,
            answers[trial.lexicality],
            trial.pair_number,
            index + 1,
            turn,
        )
        for index in range(lists)
        for turn, trial in enumerate(_order(dealt, index, max_run, random), 1)
    ]
    names = ["item", "lexicality", "correct_key", "pair_number", "list_number", "trial_number"]
    table = pd.DataFrame(rows, columns=names).astype({"pair_number": "Int64"})
    if not pairs:
        table = table.drop(columns="pair_number")
    if table["lexicality"].nunique() == 1:
        table = table.drop(columns="correct_key")
    notes.append(_summary(table, bool(pairs), seed))
    if out is not None:
        _write(table, Path(out), notes)
    table.attrs["notes"] = tuple(notes)
    return table


def _read_keys(keys: str | Sequence[str]) -> dict[str, str]:
    names = [key.strip() for key in (keys.split(",") if isinstance(keys, str) else keys)]
    if len(names) != 2 or names[0] == names[1] or not all(map(str.isalnum, names)):
        raise OrthonetError(
            f"--keys takes the keys for a word and for a pseudoword, as in j,f; got {keys!r}."
        )
    return dict(zip(_COLUMNS, names, strict=True))


def _read(
    stimuli: Words | pd.DataFrame, notes: list[str], **how: str | None
) -> dict[str, list[str]]:
    """The words and the pseudowords that ``stimuli`` holds. Unlabelled strings are pseudowords."""
    if isinstance(stimuli, str | os.PathLike):
        columns, own = read_columns(stimuli, (*_COLUMNS, "nonword"), **how)
        notes.extend(own)
    elif isinstance(stimuli, pd.DataFrame):
        found = [name for name in (*_COLUMNS, "nonword") if name in stimuli]
        columns = {name: list(stimuli[name].fillna("").astype(str)) for name in found}
    else:
        columns = {"": [str(string) for string in stimuli]}
    others = [columns[name] for name in ("pseudoword", "nonword", "") if name in columns]
    if not others:
        raise OrthonetError(
            "The table needs a column called pseudoword or nonword; --item names another. "
            "To get pseudowords for your words, run orthonet match."
        )
    paired = {"word": columns["word"]} if "word" in columns else {}
    return {
        kind: list(map(_clean, it)) for kind, it in (paired | {"pseudoword": others[0]}).items()
    }


def _strings(words: Words, notes: list[str]) -> list[str]:
    if isinstance(words, str | os.PathLike):
        _, words, own = read_words(words, option="words")
        notes.extend(own)
    return [_clean(str(word)) for word in words]


def _clean(string: str) -> str:
    return unicodedata.normalize("NFC", string.strip())


def _first_pairs(columns: dict[str, list[str]], notes: list[str]) -> list[tuple[str, str]]:
    pairs: dict[str, str] = {}
    for word, pseudoword in zip(columns["word"], columns["pseudoword"], strict=True):
        if bool(word) != bool(pseudoword):
            raise OrthonetError(
                f"The row of {word or pseudoword!r} has half a pair. Complete it or delete it."
            )
        if word:
            pairs.setdefault(word, pseudoword)
    if spare := sum(map(bool, columns["word"])) - len(pairs):
        notes.append(f"Took the first pseudoword of each word, and left {counted(spare, 'other')}.")
    return list(pairs.items())


def _check(dealt: Sequence[_Stimulus], lists: int, notes: list[str]) -> None:
    check_count("The number of stimuli", len(dealt), MAX_TRIALS)
    twice = [item for item, times in Counter(it.item.lower() for it in dealt).items() if times > 1]
    if twice:
        raise OrthonetError(f"These stimuli occur twice: {examples(twice)}. Keep one of each.")
    if len({stimulus.list_index for stimulus in dealt}) < lists:
        raise OrthonetError(f"There are too few stimuli for {lists} lists. Lower --lists.")
    if odd := [it.item for it in dealt if not all(map(is_letter, it.item))]:
        notes.append(f"Check these, which hold more than letters: {examples(odd)}.")
    if lost := sorted(_LOST_IN_PSYCHOPY.intersection(it.item for it in dealt)):
        notes.append(f"PsychoPy may read {examples(lost)} as an empty cell: check those trials.")
    cases = {
        kind: {it.item.islower() for it in dealt if it.lexicality == kind} for kind in _COLUMNS
    }
    if all(cases.values()) and cases["word"] != cases["pseudoword"]:
        notes.append("Only one of the two sets has capitals, which gives the answer away.")


def _order(dealt: Sequence[_Stimulus], index: int, max_run: int, random: Random) -> list[_Stimulus]:
    words, others = (
        [it for it in dealt if it.list_index == index and it.lexicality == kind]
        for kind in _COLUMNS
    )
    if not (words and others):
        return random.sample(words or others, len(words or others))
    if not can_mix(len(words), len(others), max_run):
        raise OrthonetError(
            f"List {index + 1} has {counted(len(words), 'word')} and "
            f"{counted(len(others), 'pseudoword')}, which cannot be mixed in runs of {max_run}. "
            "Raise --max-run."
        )
    return mix(words, others, max_run, random)


def _summary(table: pd.DataFrame, paired: bool, seed: int) -> str:
    sizes = table["list_number"].value_counts()
    each = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
    kinds = table["lexicality"].value_counts()
    shared = " and ".join(counted(kinds[kind], kind) for kind in _COLUMNS if kind in kinds)
    text = f"Made {counted(len(sizes), 'list')} of {each} trials from {shared}, seed {seed}."
    apart = " No list has both a word and its pseudoword." if paired and len(sizes) > 1 else ""
    return text + apart


def _write(table: pd.DataFrame, folder: Path, notes: list[str]) -> None:
    check_writable(folder, folder=True)
    for number, trials in table.groupby("list_number"):
        write_table(trials, folder / f"list{number}.csv")
        records = json.dumps(json.loads(trials.to_json(orient="records")), indent=1)
        write_atomically(folder / f"list{number}.json", f"{records}\n")
        write_atomically(folder / f"list{number}.js", f"var list{number} = {records};\n")
    last = table["list_number"].max()
    notes.append(f"Wrote each list to {folder}: .csv for PsychoPy, and .js and .json for jsPsych.")
    found = (re.fullmatch(r"list(\d+)\.(csv|js|json)", path.name) for path in folder.iterdir())
    if stale := sorted(name[0] for name in found if name and int(name[1]) > last):
        notes.append(f"These are from an earlier run, so delete them: {examples(stale)}.")
