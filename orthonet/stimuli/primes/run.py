"""From targets to a prime of each type for each."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from random import Random

import pandas as pd

from orthonet.core import (
    OrthonetError,
    counted,
    examples,
    left_out,
    listed,
    named,
    public,
    say,
    warning,
)
from orthonet.core.errors import check_choice
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.real_words import screen_language
from orthonet.lexicon.settings import CorpusDetails
from orthonet.measures import readings
from orthonet.measures.registry import Measurer
from orthonet.phonology.pronouncer import why_silent
from orthonet.stimuli import inputs
from orthonet.stimuli.labelled import Labelled, read_labelled
from orthonet.stimuli.primes.forms import Forms, Prime
from orthonet.stimuli.primes.settings import MAX_TARGETS, PLACED, POSITIONS, TYPES, PrimeSettings
from orthonet.stimuli.screens.screen import Screen, read_lists
from orthonet.stimuli.screens.settings import Screens
from orthonet.stimuli.taken import replacements
from orthonet.tables.carrying import carry
from orthonet.tables.settings import ItemFile


@public(PrimeSettings)
def make_primes(settings: PrimeSettings) -> pd.DataFrame:
    """A row for each target and type of prime. ``targets`` is a file, a table or a list, whose
    other columns come back too. Of a table from ``match_words``, both kinds are targets.

    >>> import orthonet
    >>> orthonet.make_primes(["judge"], types="transposed", position=3)["prime"].tolist()
    ['jugde']
    """
    corpus = load_corpus(settings.corpus, **settings.part(CorpusDetails))
    corpus.check_spelt("primes")
    notes, alphabet = list(corpus.notes), corpus.alphabet
    types = _types(settings)
    if any(kind == "pseudohomophone" for kind, _ in types.values()) and why_silent(corpus):
        raise OrthonetError(say("There can be no pseudohomophones. {}", why_silent(corpus)))
    screen = Screen(corpus, Screens())
    given, others = read_labelled(
        settings.targets,
        notes,
        lambda it: screen.is_known(alphabet.normalise(it)),
        screen_language(corpus) or "en",
        **settings.part(ItemFile),
    )
    faults = readings.faults([alphabet.normalise(it.item) for it in given], alphabet)
    unread = [it.item for it in given if alphabet.normalise(it.item) in faults]
    if len(unread) == len(given):
        raise readings.refusal(faults, alphabet)
    notes += map(warning, left_out(unread, f"that {corpus.name}'s letters cannot spell"))
    targets = {it: word for it in given if (word := alphabet.normalise(it.item)) not in faults}
    inputs.check_count("The number of targets", len(targets), MAX_TARGETS)
    notes += inputs.other_language(
        [targets[it] for it in targets if it.lexicality == "word"], corpus
    )

    forms = Forms(Measurer(corpus), list(targets.values()), settings.gap, Random(settings.seed))
    primes: dict[tuple[Labelled, str], Prime | None] = {}
    for done, (target, spelling) in enumerate(targets.items(), 1):
        primes |= {(target, name): forms(spelling, *how) for name, how in types.items()}
        settings.progress("Priming", done, len(targets))
    notes += _strike(
        primes, read_lists(settings.exclude, "exclude", corpus, notes), forms, targets, types
    )
    rows, sources, lacking = [], [], defaultdict(list)
    for (target, name), prime in primes.items():
        if prime:
            rows.append((target.item, name, *prime, target.lexicality))
            sources.append(target.row)
        else:
            lacking[name].append(target.item)
    short = [
        warning(f"no {name} prime for {counted(len(its), 'target')}: {examples(its, len(its))}.")
        for name, its in lacking.items()
    ]
    if not rows:
        raise OrthonetError("No target can have such a prime.", say("Check {position} and {gap}."))
    table = pd.DataFrame(rows, columns=["target", "type", "prime", "position", "lexicality"])
    if len({it.row for it in given}) < len(given):
        # Beside a prime, the edits between a word and its pseudoword would be taken for its own.
        others = others.rename(columns={"edits": "pseudoword_edits"})
    table = carry(table.astype({"position": "Int64"}), others, sources)
    made = f"Made {counted(len(rows), 'prime')} for {counted(table['target'].nunique(), 'target')}"
    table.attrs["notes"] = (
        *notes,
        *forms.screen.warnings,
        *short,
        f"{made}, seed {settings.seed}.",
    )
    return table


def _strike(
    primes: dict[tuple[Labelled, str], Prime | None],
    struck: Collection[str],
    forms: Forms,
    targets: Mapping[Labelled, str],
    types: Mapping[str, tuple[str, str]],
) -> list[str]:
    """A transposition that is replaced takes its control with it."""
    changes = {}
    for string in struck:
        forms.strike(string)
        for target, name in [key for key, it in primes.items() if it and it.string == string]:
            kind, where = types[name]
            controls = [it for it in types if types[it] == ("substituted", where)]
            for each in [name, *controls * (kind == "transposed")]:
                old, new = primes[target, each], forms(targets[target], *types[each])
                primes[target, each] = new
                if old and old != new:
                    changes[old.string] = new.string if new else "", target.item
    return replacements(struck, changes)


def _types(settings: PrimeSettings) -> dict[str, tuple[str, str]]:
    """Each type as the table names it, with its kind and its position."""
    types = {}
    for text in (it for given in listed(settings.types) for it in given.split(",")):
        name = text.strip().lower().replace("neighbor", "neighbour").replace("_", "-")
        kind, _, own = name.partition(":")
        check_choice("types", kind, TYPES)
        if own and kind not in PLACED:
            raise OrthonetError(say("{types}: {} has no position.", kind), "Leave that out.")
        usual = "any" if kind.endswith("neighbour") else "inner"
        where = own or str(usual if settings.position is None else settings.position).lower()
        if where not in POSITIONS and not (where.isdecimal() and int(where)):
            cause = say(
                "{} cannot have the position {!r}.", named("types" if own else "position"), where
            )
            raise OrthonetError(cause, f"Give {', '.join(POSITIONS)}, or a letter's number from 1.")
        types[name] = kind, where
    if not types:
        raise OrthonetError(say("{types} names no kind of prime."))
    if not set(types) & set(PLACED):
        settings.refuse(["position"], "on these types")
    if not any(kind in PLACED[:2] for kind, _ in types.values()):
        settings.refuse(["gap"], "on these types")
    return types
