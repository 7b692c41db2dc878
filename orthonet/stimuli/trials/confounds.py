"""The audit of an experiment's lists: what is checked in them, and what is said of it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from orthonet.core import counted, say, warning
from orthonet.core.wording import in_words
from orthonet.lexicon.corpora import built_in_corpus, has_corpus, language_code
from orthonet.lexicon.familiar import familiar_words
from orthonet.measures.registry import NUMERIC
from orthonet.stimuli.labelled import is_condition
from orthonet.stimuli.lexicality import KINDS
from orthonet.stimuli.match.balance import FEWEST_PAIRS, ld1nn_of_list
from orthonet.stimuli.primes.kinds import overlap
from orthonet.stimuli.primes.settings import CONTROLS, RELATIONS, TYPES
from orthonet.stimuli.trials.audit import ANSWER, Check, audit, order_properties
from orthonet.stimuli.trials.experiment import Experiment
from orthonet.tables.keys import words_of
from orthonet.tables.variables import as_cells, one_case

RESEMBLANCE = "resemblance between strings"
_LARGEST_Z = 2
# A list that is too short for LD1NN is biased if over this share of its pseudowords keep half the
# letters of one of its words.
_MOST_LOOKALIKES = 0.75
# The types of prime that are longer or shorter than their targets.
_RESIZING = ("deleted", "inserted", "pseudohomophone", *RELATIONS)
_OF_LENGTH = {"length", "len", "nsyll", "letters", "syllable", "syllables"}
_NO_FACTORS = (
    "item",
    "target",
    "prime",
    "lexicality",
    "lexicality_input",
    "language",
    "ending",
    "edits",
    "pseudoword_edits",
    "position",
    "set",
)
_REMEDIES = {
    "target's length": "match gives each pseudoword its word's length.",
    "prime's length": "Give words and pseudowords primes of the same lengths.",
    "prime's lexicality": "Give words and pseudowords the same kinds of prime.",
    "prime's overlap": "Give words and pseudowords related primes equally often.",
    RESEMBLANCE: "match makes pseudowords that do not.",
}


def check_design(experiment: Experiment) -> list[Check]:
    """Every check that applies to these lists."""
    own = experiment.trials
    primes = as_cells(own[experiment.prime_column]) if experiment.prime_column else ""
    trials = pd.DataFrame({"item": own["item"], "prime": primes, "lexicality": own["lexicality"]})
    trials["filler"] = experiment.plan["phase"] == "filler"
    factors = _factors(experiment)
    for name in factors:
        trials[name] = one_case(as_cells(own[name]), name, notes=[])
    properties = _properties(trials, experiment)
    if experiment.task == "rating":
        return audit(trials, properties, factors, answer="lexicality")
    return audit(trials, properties, factors) + _resemblance(trials, experiment)


def audit_notes(checks: Sequence[Check]) -> list[str]:
    """A warning for each confound, or a note that there is none."""
    notes: list[str] = []
    for check in checks:
        if check.confounded:
            notes.append(warning(f"{_finding(check)}.", _remedy(check)))
    return notes or ([_all_clear(checks)] if checks else [])


def audit_sentences(checks: Sequence[Check]) -> list[str]:
    """For the methods paragraph."""
    if findings := [_finding(check) for check in checks if check.confounded]:
        return [f"An audit of the lists found that {'; and that '.join(findings)}."]
    return [_all_clear(checks)] if checks else []


def _finding(check: Check) -> str:
    if check.predicts == ANSWER:
        return f"the {check.property} gave the answer away ({check.details})"
    where = f"{check.predicts} among {check.among}"
    return f"the {check.property} differed with {where} ({check.details})"


def _all_clear(checks: Sequence[Check]) -> str:
    properties = in_words(list(dict.fromkeys(f"the {check.property}" for check in checks)))
    outcomes = in_words(list(dict.fromkeys(check.predicts for check in checks)), "or")
    text = f"An audit found no unintended predictor of {outcomes}. It checked {properties}."
    with_length = {check.predicts for check in checks if check.property == "target's length"}
    if exempt := [check.predicts for check in checks if check.predicts not in with_length]:
        text += f" Length was taken to be part of {in_words(list(dict.fromkeys(exempt)))}."
    return text


def _remedy(check: Check) -> str:
    if check.property == "target's capitals":
        return say("Write both alike, or give {target_case:upper}.")
    if check.property == "prime's capitals":
        return say("Write both alike, or give {prime_case:lower}.")
    if check.predicts == ANSWER:
        return _REMEDIES.get(check.property, "")
    return "Match the conditions on that, or make it a covariate."


def _properties(trials: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """What a participant could go by, as numbers."""
    items, primes = trials["item"], trials["prime"]
    properties: dict[str, pd.Series] = {"target's length": items.str.len()}
    if experiment.target_case == "as-is":
        properties["target's capitals"] = (items != items.str.lower()).astype(int)
    if experiment.prime_column:
        small_items, small_primes = items.str.lower(), primes.str.lower()
        properties["prime's length"] = primes.str.len()
        if has_corpus(code := language_code(experiment.language)):
            corpus = built_in_corpus(code)
            is_word = primes.map(corpus.alphabet.normalise).isin(familiar_words(corpus).keys())
            # An identity prime is its target, and a blank is nothing.
            is_other_string = (small_primes != small_items) & (primes != "")
            properties["prime's lexicality"] = is_word.astype(float).where(is_other_string)
        if experiment.settings.prime_case == "as-is":
            properties["prime's capitals"] = (primes != small_primes).astype(int)
        overlaps = list(map(overlap, small_primes, small_items))
        properties["prime's overlap"] = pd.Series(overlaps, trials.index)
    order = order_properties(experiment.plan["list_number"])
    if experiment.n_lists == 1:
        order = order.drop(columns="list")
    return pd.DataFrame(properties).join(order)


def _factors(experiment: Experiment) -> Mapping[str, set[str]]:
    """The design's factors, each with the properties that it is meant to change."""
    trials = experiment.main_trials
    between = experiment.between_items or [
        name for name in trials.columns if _may_be_factor(name) and is_condition(trials[name])
    ]
    factors = {}
    for name in dict.fromkeys([*experiment.rotated, *between]):
        levels = set(as_cells(trials[name]).str.casefold())
        factors[name] = _intended(name, levels, is_rotated=name in experiment.rotated)
    factors.pop("lexicality", None)
    return factors


def _may_be_factor(name: str) -> bool:
    """Our own columns describe the strings, even where they have just two values."""
    is_measure = name in NUMERIC or name.endswith(("_word", "_pseudoword", "_control", "_zipf"))
    return not (is_measure or name in _NO_FACTORS)


def _intended(factor: str, levels: set[str], *, is_rotated: bool) -> set[str]:
    intended = {"prime's overlap"} if is_rotated else set()
    words = {word for text in (factor, *levels) for word in words_of(text)}
    # The long and short of a rotated factor may be durations.
    if words & _OF_LENGTH or (words & {"long", "short"} and not is_rotated):
        intended |= {"target's length", "prime's length"}
    if "case" in words:
        intended |= {"target's capitals", "prime's capitals"}
    kinds = [level.partition(":")[0] for level in levels]
    if set(kinds) <= set(TYPES):
        intended |= {"prime's overlap", "prime's lexicality"}
        is_one_with_its_control = len(kinds) == 2 and bool(set(kinds) & set(CONTROLS))
        if set(kinds) & set(_RESIZING) and not is_one_with_its_control:
            intended.add("prime's length")
    return intended


def _resemblance(trials: pd.DataFrame, experiment: Experiment) -> list[Check]:
    """LD1NN on each different list."""
    lists = set()
    for _, own in trials.groupby(experiment.plan["list_number"]):
        items = own["item"].str.lower()
        strings = [tuple(sorted(items[own["lexicality"] == kind])) for kind in KINDS]
        if all(strings):
            lists.add(tuple(strings))
    if not lists:
        return []
    ordered = sorted(lists)
    if min(len(strings) for both in ordered for strings in both) < FEWEST_PAIRS:
        return [_lookalikes(ordered)]
    biases = [ld1nn_of_list(words, others, experiment.settings.seed) for words, others in ordered]
    z = float(np.mean([bias.z for bias in biases]))
    whom = "each other" if z > 0 else "the words of their list"
    details = f"the pseudowords resembled {whom}; LD1NN's z = {z:.1f}"
    is_biased = abs(z) > _LARGEST_Z
    details = details if is_biased else f"LD1NN's z = {z:z.1f}"
    return [Check(RESEMBLANCE, ANSWER, "all trials", np.nan, np.nan, is_biased, details)]


def _lookalikes(lists: Sequence[tuple[Sequence[str], ...]]) -> Check:
    """``lists`` has each one's words and pseudowords."""
    is_alike = [
        any(2 * Levenshtein.distance(string, word) <= len(word) for word in words)
        for words, pseudowords in lists
        for string in pseudowords
    ]
    details = f"{sum(is_alike)} of {counted(len(is_alike), 'pseudoword')} kept half the letters of "
    details += "a word in their list"
    is_biased = sum(is_alike) > _MOST_LOOKALIKES * len(is_alike)
    return Check(RESEMBLANCE, ANSWER, "all trials", np.nan, np.nan, is_biased, details)
