"""The table of primes, and what there is to say of it."""

from collections.abc import Sequence

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, say, warning
from orthonet.core.wording import capital
from orthonet.lexicon.corpus import Corpus
from orthonet.measures.catalogue.frequency import zipfs_of
from orthonet.measures.measure import Materials
from orthonet.measures.registry import MEASURES
from orthonet.stimuli.labelled import is_condition
from orthonet.stimuli.own_measures import without_measures_of_words
from orthonet.stimuli.primes.primer import Primer
from orthonet.stimuli.primes.sets import Target
from orthonet.stimuli.primes.settings import WORD_PRIMES, PrimeType
from orthonet.stimuli.primes.vocabulary import Vocabulary
from orthonet.tables.carrying import carry
from orthonet.tables.numbers import is_number
from orthonet.tables.variables import as_cells

_LARGEST_ZIPF_GAP = 0.2


def of_primes(
    targets: Sequence[Target],
    types: Sequence[PrimeType],
    others: pd.DataFrame,
    corpus: Corpus,
    notes: list[str],
) -> pd.DataFrame:
    rows, owners = [], []
    for target in targets:
        for prime_type in types:
            if prime := target.primes[prime_type.name]:
                rows.append((target.item, prime_type.name, *prime, target.lexicality))
                owners.append(target)
    if not rows:
        remedy = say(
            "Check {position} and {gap}. For word primes, which are no targets, see {find}."
        )
        raise OrthonetError("No target can have such a prime.", remedy)
    table = pd.DataFrame(rows, columns=["target", "type", "prime", "position", "lexicality"])
    table = table.astype({"position": "Int64"})
    has_word_primes = any(prime_type.kind in WORD_PRIMES for prime_type in types)
    if has_word_primes and not MEASURES["zipf"].refusal(corpus):
        spellings = list(map(corpus.alphabet.normalise, table["prime"]))
        table["prime_zipf"] = zipfs_of(spellings, Materials(corpus))
    # A new pseudoword gets a row of its own, after all the user's.
    input_rows = [each.row + (len(others) if each.is_new else 0) for each in owners]
    if any(each.is_new for each in owners):
        others = pd.concat([others, _for_pseudowords(others)], ignore_index=True)
    carried = carry(table, others, input_rows, notes=notes)
    names = list(carried.columns[len(table.columns) :])
    # Only trials knows which of the user's own columns are conditions.
    own_columns = [name for name in names if name not in MEASURES]
    return without_measures_of_words(carried, names, own_columns, notes)


def _for_pseudowords(others: pd.DataFrame) -> pd.DataFrame:
    """A new pseudoword has its word's conditions and language, and none of its measures."""
    kept = others.columns.intersection(["language"]).tolist()
    for name in others.columns.difference(["ending", "lexicality"], sort=False):
        # Two numbers may be a measure, such as length.
        if is_condition(others[name]) and not any(map(is_number, as_cells(others[name]))):
            kept.append(name)
    return others[kept].astype(object).reindex(columns=others.columns)


def on_controls(targets: Sequence[Target], types: Sequence[PrimeType], primer: Primer) -> list[str]:
    """How well the words' controls agree with the real words that they were matched to."""
    words = [target for target in targets if target.lexicality == "word"]
    notes = []
    for control in types:
        served = [word for word in words if word.prime(control.name)]
        if served and (control.kind == "unrelated-word" or control.control_of in WORD_PRIMES):
            notes.append(_agreement(served, control, primer.vocabulary))
    if any(control.kind == "unrelated-word" for control in types):
        notes.append("Nothing checks that a control is unrelated in meaning, so read them.")
    return notes


def _agreement(words: Sequence[Target], control: PrimeType, vocabulary: Vocabulary) -> str:
    rows = []
    for word in words:
        profile, string = word.profiles[control.name], word.prime(control.name)
        lengths = profile.length, vocabulary.length(string)
        zipfs = profile.zipf, vocabulary.zipfs.get(string)
        rows.append((*lengths, *zipfs, string.endswith(profile.ending)))
    columns = ["length", "its_length", "zipf", "its_zipf", "ends_alike"]
    pairs = pd.DataFrame(rows, columns=columns, dtype=float)
    text = (
        f"the words' {control.name} primes have {pairs['its_length'].mean():.1f} letters on "
        f"average, and what they were matched to {pairs['length'].mean():.1f}."
    )
    means = pairs.dropna().mean()
    if means.notna().all():
        text += f" Their Zipf frequencies are {means['its_zipf']:.2f} and {means['zipf']:.2f}."
    if control.control_of in WORD_PRIMES:
        text += f" Of {counted(len(pairs), 'pair')}, {pairs['ends_alike'].sum():.0f} end alike."
    if abs(means["its_zipf"] - means["zipf"]) > _LARGEST_ZIPF_GAP:
        return warning(text, "The language has too few such words for a closer match.")
    return capital(text)


def shortfalls(targets: Sequence[Target], types: Sequence[PrimeType]) -> list[str]:
    """A warning on the targets that lack each type, and on the pseudowords that were not found."""
    causes = []
    for prime_type in types:
        # A word prime's lack is that of its control too.
        lacking = [
            target.item
            for target in targets
            if target.item
            and not target.primes[prime_type.name]
            and (prime_type.control_of not in WORD_PRIMES or target.primes[prime_type.control_of])
        ]
        if lacking:
            names = examples(lacking, len(lacking))
            causes.append(
                f"no {prime_type.name} prime for {counted(len(lacking), 'target')}: {names}."
            )
    if unmade := [target.like.item for target in targets if target.like and not target.item]:
        causes.append(f"no pseudoword could be found to go with {examples(unmade, len(unmade))}.")
    return [warning(cause) for cause in causes]
