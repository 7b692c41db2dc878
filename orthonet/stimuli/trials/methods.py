"""The experiment's methods paragraph. Its counts are taken from the lists themselves."""

from collections.abc import Mapping, Sequence

import pandas as pd

from orthonet.core import counted
from orthonet.core.wording import in_words, span
from orthonet.lexicon.corpora import built_in_corpus, has_corpus, language_code
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.measures import language
from orthonet.measures.provenance import language_sentence, word_list
from orthonet.stimuli.lexicality import KINDS
from orthonet.stimuli.trials.audit import Check
from orthonet.stimuli.trials.confounds import audit_sentences
from orthonet.stimuli.trials.experiment import BLANK_MS, MISSES_BEFORE_PAUSE, Experiment
from orthonet.tables.variables import as_cells, one_case
from orthonet.version import __version__

_JSPSYCH = "jsPsych 8.3.0"
_CASES = {"lower": " in lower case", "upper": " in upper case", "as-is": ""}


def methods_paragraph(
    experiment: Experiment, texts: Mapping[str, str], checks: Sequence[Check]
) -> str:
    """The design, counterbalancing, timing and keys, and then the sentences on assignment."""
    sentences = [
        *_design(experiment),
        *_lists(experiment),
        *audit_sentences(checks),
        *_trial(experiment),
        *_responses(experiment, texts),
        f"The lists and the page were made with orthonet {__version__} (random seed "
        f"{experiment.settings.seed}), and the page ran in a web browser with {_JSPSYCH}.",
    ]
    paragraphs = [" ".join(sentences), *_assignment(experiment)]
    return "\n\n".join(paragraphs) + "\n"


def describe_strings(trials: pd.DataFrame) -> str:
    """``40 words and 40 pseudowords``."""
    counts = trials.drop_duplicates("item")["lexicality"].value_counts()
    return " and ".join(counted(counts[kind], kind) for kind in KINDS if kind in counts)


def _factors(trials: pd.DataFrame, names: list[str]) -> str:
    """``type (identity, unrelated) and soa (33, 50)``."""
    described = []
    for name in names:
        # The lists take Related and related for one level.
        cells = one_case(as_cells(trials[name]), name, notes=[])
        levels = sorted(set(cells) - {""})
        described.append(f"{name} ({', '.join(levels)})")
    return in_words(described)


def _design(experiment: Experiment) -> list[str]:
    trials = experiment.main_trials
    if experiment.task == "rating":
        task = "a rating task"
    elif experiment.task == "lexical-decision":
        task = "a lexical decision task"
    elif experiment.settings.mask_ms:
        task = "a lexical decision task with masked priming"
    else:
        task = "a primed lexical decision task"
    sentences = [f"The experiment was {task}, with {describe_strings(trials)}."]
    code = language_code(experiment.language)
    codes = language.stated(language.column_of(trials)) or [code]
    sentences += language_sentence(*codes)
    makes_practice = experiment.practice is not None and experiment.settings.practice_items is None
    if has_corpus(code) and (experiment.prime_column or makes_practice):
        lexicon = word_list(load_lexicon(built_in_corpus(code)))
        sentences.append(
            f"The lexicon for any added items and primes, and the audit, was {lexicon}."
        )
    if experiment.between_items:
        sentences.append(f"Items differed in {_factors(trials, experiment.between_items)}.")
    return sentences


def _lists(experiment: Experiment) -> list[str]:
    settings, plan, trials = experiment.settings, experiment.plan, experiment.main_trials
    list_numbers = plan["list_number"][trials.index]
    n_lists = experiment.n_lists
    sentences = []
    if experiment.rotated:
        sentences += _latin_square(experiment)
    elif n_lists > 1:
        sentences.append(f"The items were divided among {n_lists} lists.")
    if "pair_number" in trials and n_lists > 1:
        per_list = trials.groupby([list_numbers, "pair_number"]).size()
        if per_list.max() == 1:
            sentences.append("No list had both a word and the pseudoword that was matched to it.")
    fillers = experiment.trials[plan["phase"] == "filler"]
    if len(fillers):
        sentences.append(f"Every list also had the same fillers: {describe_strings(fillers)}.")

    size = f"Each participant had {span(plan['list_number'].value_counts())} trials"
    if settings.blocks > 1:
        size += f" in {settings.blocks} blocks, with a self-paced break between blocks"
    if experiment.practice is not None:
        size += f", after {counted(len(experiment.practice), 'practice trial')}"
        if experiment.task != "rating":
            size += " with feedback"
    sentences.append(f"{size}.")
    return [*sentences, _order(experiment)]


def _latin_square(experiment: Experiment) -> list[str]:
    trials, n_lists = experiment.main_trials, experiment.n_lists
    # An item that is not rotated has the same row in every list.
    rows = trials.apply(as_cells)
    lists_with_row = rows.groupby(list(rows.columns)).transform("size")
    is_rotated = lists_with_row < n_lists
    factors = _factors(trials[is_rotated], experiment.rotated)
    sentences = [
        f"The levels of {factors} were rotated over {n_lists} lists in a Latin square, so that "
        "each list had each item once, and each rotated item occurred equally often at every level."
    ]
    if not is_rotated.all():
        unrotated = describe_strings(trials[~is_rotated])
        sentences.append(f"The {unrotated} with one level were not rotated.")
    return sentences


def _order(experiment: Experiment) -> str:
    plan, lexicality = experiment.plan, experiment.trials["lexicality"]
    within = " within blocks" if experiment.settings.blocks > 1 else ""
    if plan["condition"].nunique() == 1:
        return f"The items were shuffled{within} for each participant."
    limit = ""
    if lexicality.nunique() == len(KINDS):
        starts_run = (lexicality != lexicality.shift()) | (plan["list_number"].diff() != 0)
        longest = starts_run.cumsum().value_counts().max()
        limit = f", with at most {longest} words or pseudowords in a row"
    return (
        f"Each list had one pseudorandom sequence of conditions{limit}, and the items of each "
        f"condition were shuffled{within} for each participant."
    )


def _trial(experiment: Experiment) -> list[str]:
    settings = experiment.settings
    events = []
    if settings.fixation_ms:
        events.append(f"a fixation cross for {settings.fixation_ms:,} ms")
    if experiment.task == "priming":
        if settings.mask_ms:
            mask = f"a forward mask of {experiment.mask_length} hash marks"
            events.append(f"{mask} for {settings.mask_ms:,} ms")
        events.append(f"the prime{_CASES[settings.prime_case]} for {settings.prime_ms:,} ms")
    target = "the target" if experiment.task == "priming" else "the item"
    layout = "Stimuli were centred, in a black fixed-width font on white"
    if events:
        layout += f", and the durations before {target} were rounded to whole frames of the screen"
    deadline = f" or for at most {experiment.timeout_ms:,} ms" if experiment.timeout_ms else ""
    events.append(f"{target}{_CASES[experiment.target_case]} until the response{deadline}")
    return [
        f"A trial showed {in_words(events, 'and then')}.",
        f"The next began after a blank of {BLANK_MS} ms.",
        f"{layout}.",
    ]


def _responses(experiment: Experiment, texts: Mapping[str, str]) -> list[str]:
    settings = experiment.settings
    if experiment.task == "rating":
        instructions = " ".join(texts["instructions"].split())
        how = (
            f"The instructions were: “{instructions}” Participants answered by button or key, on "
            f"a scale from 1 (“{texts['lowest']}”) to {settings.points} (“{texts['highest']}”)."
        )
    else:
        word, pseudoword = (key.name.upper() for key in experiment.keys)
        how = f"The response keys were {word} for a word and {pseudoword} for a pseudoword"
        if experiment.swaps_keys:
            how += " or the reverse"
        if all(key.codes for key in experiment.keys):
            how += ", by their places on a US keyboard"
        if not settings.keyboard_only:
            how += "; touch screens had two buttons instead"
        how += "."
    sentences = [how]
    if settings.keyboard_only:
        sentences.append("A keyboard was required.")
    pause = "The experiment paused when its window lost the focus, and a trial under way was marked"
    if experiment.timeout_ms:
        pause += f"; it also paused after {MISSES_BEFORE_PAUSE} missed deadlines in a row"
    return [*sentences, f"{pause}."]


def _assignment(experiment: Experiment) -> list[str]:
    """How lists were assigned depends on where the page ran, so there is a sentence for each."""
    assigned = []
    if experiment.n_lists > 1:
        assigned.append("list")
    if experiment.swaps_keys:
        assigned.append("key mapping")
    if not assigned:
        return []
    what = in_words(assigned)
    dropout_time = counted(experiment.settings.dropout_minutes, "minute")
    sentences = [
        "The column assignment of your data says which of these sentences to add.",
        f"number: The {what} rotated over participants, in the order of their numbers.",
        f"batch: The experiment ran on JATOS, and each new participant got the {what} with the "
        "fewest participants who had finished or were still taking part. A place was given out "
        f"again after about {dropout_time} without a response.",
        f"chance: Each participant's {what} came from a hash of their id, without balancing.",
    ]
    if experiment.n_lists > 1:
        sentences.append("link: Each participant's list was set in their link to the experiment.")
    return sentences
