"""Measures of a list of strings, as one table."""

import os
from pathlib import Path

import pandas as pd

from orthonet.core import OrthonetError, listed, public, say
from orthonet.core.files import with_column
from orthonet.lexicon.settings import BUILT_IN
from orthonet.measures import readings, registry
from orthonet.measures.items import given_strings
from orthonet.measures.settings import ALL, ScoreSettings
from orthonet.models.loading import open_model
from orthonet.tables.carrying import carry


@public(ScoreSettings)
def score(settings: ScoreSettings) -> pd.DataFrame:
    """A row for each string, in order, with its measures and then the rest of its table.

    ``items`` are strings, a DataFrame or a ``Path``. A string with a letter outside the model's
    alphabet is an error. ``attrs["notes"]`` names the model and the lexicon.

    >>> import orthonet
    >>> orthonet.score(["blick", "bnick"], "reference", measures=["n", "length"])
        item  n  length
    0  blick  8       5
    1  bnick  3       5
    """
    strings, model = given_strings(settings), open_model(settings.model)
    alphabet, notes = model.corpus.alphabet, [*strings.notes, model.note]
    asked = listed(settings.measures)
    registry.check_model(set(asked) - {ALL}, model)
    if ALL in asked:
        lacking = registry.every(model)
        asked = [name for name, reason in lacking.items() if not reason or name in asked]
        notes += dict.fromkeys(filter(None, lacking.values()))
    names = list(dict.fromkeys([*(asked or registry.usual(model)), *registry.covariates(model)]))
    if not asked:
        notes += dict.fromkeys(filter(None, (registry.lack(it, model) for it in registry.DEFAULT)))

    spellings = [alphabet.normalise(item) for item in strings.items]
    faults = readings.faults(spellings, alphabet)
    distinct = [spelling for spelling in dict.fromkeys(spellings) if spelling not in faults]
    if faults:
        if not (settings.skip_unreadable and distinct):
            error = readings.refusal(faults, alphabet)
            skip = say(" {skip_unreadable} leaves their rows empty.") if distinct else ""
            raise OrthonetError(error.cause, say("{}{}", error.remedy, skip))
        notes.append(f"Left empty the rows of {readings.unreadable(faults)}.")

    measurer = registry.Measurer(model.corpus, settings.lexicon, model)
    notes += measurer.lexicon_notes(names) or _idle_lexicon(settings)
    notes += measurer.notes(names)
    table = pd.DataFrame(measurer(distinct, names, settings.progress))
    if faults:
        table = table.astype(dict.fromkeys(table.select_dtypes("integer"), "Int64"))
    table = table.set_axis(distinct).reindex(spellings).reset_index(drop=True)
    table.insert(0, "item", strings.items)
    table = carry(table, strings.others)
    if strings.index is not None:
        table.index = strings.index
    table.attrs["notes"] = tuple(notes)
    return table


def _idle_lexicon(settings: ScoreSettings) -> list[str]:
    """The warning for a lexicon that no measure counts."""
    source, reason = settings.lexicon, "on these measures, which count no neighbours"
    if isinstance(source, str | os.PathLike) and not BUILT_IN.fullmatch(name := str(source)):
        found = Path(with_column(name)[0]).exists()
        reason += "" if found else f", and there is no file {name}"
    return settings.idle(["lexicon"], reason)
