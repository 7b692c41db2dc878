"""From targets to a prime of each type for each."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from random import Random

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, left_out, public, say, warning
from orthonet.lexicon.corpus import Corpus
from orthonet.measures import readings
from orthonet.measures.registry import MEASURES, Measurer
from orthonet.stimuli import inputs, languages
from orthonet.stimuli.labelled import Labelled, load_labelled
from orthonet.stimuli.match.pseudohomophones import check_readable_aloud
from orthonet.stimuli.own_measures import without_measures_of_words
from orthonet.stimuli.primes.forms import Forms, Prime
from orthonet.stimuli.primes.settings import MAX_TARGETS, PrimeSettings, PrimeType
from orthonet.stimuli.screens.screen import read_lists
from orthonet.stimuli.striking import Replacement, replace_struck
from orthonet.tables.carrying import carry

_Place = tuple[Labelled, PrimeType]
_Primes = dict[_Place, Prime | None]


@public(PrimeSettings)
def make_primes(settings: PrimeSettings) -> pd.DataFrame:
    """Make form primes of each type for each target, as for masked priming.

    Parameters
    ----------
    targets : path, DataFrame or list of str
        The targets. Of a table from ``match_words``, each word and its first pseudoword are
        targets. A table's column ``language`` chooses the corpus.

    Returns
    -------
    DataFrame
        A row for each target and type: ``target``, ``type``, ``prime``, the ``position`` of the
        change, the target's ``lexicality``, the table's other columns, and ``language``.
        ``attrs["notes"]`` has the notes.

    Notes
    -----
    A target that cannot have a type of prime lacks that row, and one that the corpus's letters
    cannot spell is left out. A warning names each.

    Examples
    --------
    >>> import orthonet
    >>> orthonet.make_primes(["judge"], types="transposed", position=3)["prime"].tolist()
    ['jugde']
    """
    notes: list[str] = []
    given, others, corpus = load_labelled(settings.targets, settings, notes)
    corpus.check_spelt("primes")
    types = settings.prime_types
    if any(prime_type.kind == "pseudohomophone" for prime_type in types):
        check_readable_aloud(corpus)
    spellings = _spellings(given, corpus, notes)
    struck = read_lists(settings.exclude, "exclude", corpus, notes)

    forms = Forms(Measurer(corpus), list(spellings.values()), settings.gap, Random(settings.seed))
    primes: _Primes = {}
    for done, (target, spelling) in enumerate(spellings.items(), 1):
        for prime_type in types:
            primes[target, prime_type] = forms(spelling, prime_type.kind, prime_type.position)
        settings.progress("Priming", done, len(spellings))
    notes += _replace(primes, struck, forms, spellings, types)

    has_pairs = len({target.row for target in given}) < len(given)
    if has_pairs:
        # Beside a prime, the edits between a word and its pseudoword would be taken for its own.
        others = others.rename(columns={"edits": "pseudoword_edits"})
    table = languages.with_language(_table(primes, others, notes), corpus, notes)
    n_targets = table["target"].nunique()
    made = f"Made {counted(len(table), 'prime')} for {counted(n_targets, 'target')}"
    notes += [*forms.screen.caveats, *_shortfalls(primes), f"{made}, seed {settings.seed}."]
    table.attrs["notes"] = tuple(notes)
    return table


def _spellings(given: Sequence[Labelled], corpus: Corpus, notes: list[str]) -> dict[Labelled, str]:
    """The targets that the corpus's letters can spell, with their normalised spellings."""
    every = {target: corpus.alphabet.normalise(target.item) for target in given}
    faults = readings.faults(every.values(), corpus.alphabet)
    spellings = {target: spelling for target, spelling in every.items() if spelling not in faults}
    if not spellings:
        raise readings.refusal(faults, corpus.alphabet)
    inputs.check_count("The number of targets", len(spellings), MAX_TARGETS)
    unspelt = [target.item for target in given if target not in spellings]
    notes += map(warning, left_out(unspelt, f"that {corpus.name}'s letters cannot spell"))
    words = [spellings[target] for target in spellings if target.lexicality == "word"]
    notes += inputs.unknown_words_warning(words, corpus)
    return spellings


def _replace(
    primes: _Primes,
    struck: Collection[str],
    forms: Forms,
    spellings: Mapping[Labelled, str],
    types: Sequence[PrimeType],
) -> list[str]:
    """A transposition that is replaced takes its control with it."""

    def places_of(string: str) -> list[_Place]:
        places = []
        for (target, prime_type), prime in primes.items():
            if prime and prime.string == string:
                controls = [other for other in types if other.is_control_of(prime_type)]
                places += [(target, each) for each in (prime_type, *controls)]
        return places

    def refill(place: _Place) -> Replacement:
        target, prime_type = place
        old = primes[place]
        new = primes[place] = forms(spellings[target], prime_type.kind, prime_type.position)
        return Replacement(old.string if old else "", new.string if new else "", target.item)

    return replace_struck(struck, ban=forms.ban, places_of=places_of, refill=refill)


def _table(primes: _Primes, others: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    rows, input_rows = [], []
    for (target, prime_type), prime in primes.items():
        if prime:
            rows.append((target.item, prime_type.name, *prime, target.lexicality))
            input_rows.append(target.row)
    if not rows:
        raise OrthonetError("No target can have such a prime.", say("Check {position} and {gap}."))
    table = pd.DataFrame(rows, columns=["target", "type", "prime", "position", "lexicality"])
    carried = carry(table.astype({"position": "Int64"}), others, input_rows, notes=notes)
    names = list(carried.columns[len(table.columns) :])
    # Only trials knows which of the user's own columns are conditions.
    own_columns = [name for name in names if name not in MEASURES]
    return without_measures_of_words(carried, names, own_columns, notes)


def _shortfalls(primes: _Primes) -> list[str]:
    lacking = defaultdict(list)
    for (target, prime_type), prime in primes.items():
        if prime is None:
            lacking[prime_type.name].append(target.item)
    return [
        warning(
            f"no {name} prime for {counted(len(items), 'target')}: {examples(items, len(items))}."
        )
        for name, items in lacking.items()
    ]
