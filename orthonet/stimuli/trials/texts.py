"""The page's words: the built-in ones of its language, and the user's own."""

import tomllib
from importlib import resources

from orthonet.core import OrthonetError, PathLike, examples, say, warning
from orthonet.lexicon.corpora import language_code
from orthonet.stimuli.trials.experiment import Experiment
from orthonet.tables.keys import heading_for
from orthonet.tables.text import read_text
from orthonet.tables.variables import as_cells
from orthonet.tables.word_lists import read_table

_BUILT_IN = resources.files(__package__).joinpath("page", "texts.toml")


def page_texts(experiment: Experiment, notes: list[str]) -> dict[str, str]:
    """Each text of the page, by its key."""
    settings, task = experiment.settings, experiment.task
    by_language = tomllib.loads(_BUILT_IN.read_text("utf-8"))
    built_in = by_language.get(experiment.page_language)
    texts = dict(built_in or by_language["en"])
    rating, decision = texts.pop("rating"), texts.pop("decision")
    texts["instructions"] = rating if task == "rating" else decision
    texts["consent"] = ""

    own = {} if settings.texts is None else _read_texts(settings.texts, list(texts), notes)
    if settings.consent is not None:
        own["consent"] = read_text(settings.consent).strip()
    if settings.instructions is not None:
        own["instructions"] = read_text(settings.instructions).strip()

    is_foreign = experiment.page_language != language_code(experiment.language)
    if task == "rating" and is_foreign and "instructions" not in own:
        cause = "The built-in instructions would ask about words of the page's language."
        raise OrthonetError(cause, say("With {page_language}, give your own {instructions}."))
    in_english = [name for name, text in texts.items() if text and name not in own]
    if built_in is None and in_english:
        which = "own words" if settings.texts is None else f"texts {', '.join(in_english)}"
        cause = f"the page's {which} are in English, as it has only {', '.join(by_language)}."
        notes.append(
            warning(cause, say("{texts} replaces them, and {page_language} chooses others."))
        )
    texts |= own
    if not texts["consent"]:
        notes.append(say("The page asks for no consent until {consent} gives it your form."))
    return texts


def _read_texts(path: PathLike, known: list[str], notes: list[str]) -> dict[str, str]:
    found = read_table(path)
    notes += found.notes
    table = found.others
    key_column, text_column = heading_for("key", table.columns), heading_for("text", table.columns)
    if key_column is None or text_column is None:
        raise OrthonetError(say("{texts} needs the columns key and text."))
    names = as_cells(table[key_column]).str.lower()
    if unknown := [name for name in names if name not in known]:
        cause = say("{texts}: the page has no text called {}.", examples(unknown))
        raise OrthonetError(cause, f"It has {', '.join(known)}.")
    return dict(zip(names, as_cells(table[text_column]), strict=True))
