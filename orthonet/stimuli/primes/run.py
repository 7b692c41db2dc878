"""From targets to a prime of each type for each."""

from collections.abc import Sequence
from random import Random

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples, public
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.familiar import familiar_words
from orthonet.stimuli import inputs, languages
from orthonet.stimuli.labelled import load_labelled, shares_a_words_row
from orthonet.stimuli.match.pseudohomophones import check_readable_aloud
from orthonet.stimuli.primes import finding, tables
from orthonet.stimuli.primes.plan import plan_types
from orthonet.stimuli.primes.primer import Primer
from orthonet.stimuli.primes.sets import PrimeSets, Target
from orthonet.stimuli.primes.settings import MAX_TARGETS, RELATIONS, PrimeSettings
from orthonet.stimuli.screens.screen import read_lists
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for
from orthonet.tables.variables import as_cells


@public(PrimeSettings)
def make_primes(settings: PrimeSettings) -> pd.DataFrame:
    """Make primes of each type for each target, as for masked priming.

    Parameters
    ----------
    targets : path, DataFrame or list of str, optional
        The targets. Of a table from ``match_words``, each word and its first pseudoword are
        targets. A table's column ``language`` chooses the corpus. Its column ``prime`` gives the
        type ``related``, and then the default is a control that is matched to each of those.

    Returns
    -------
    DataFrame
        A row for each target and type: ``target``, ``type``, ``prime``, the ``position`` of the
        change, the target's ``lexicality``, the table's other columns, and ``language``.
        ``attrs["notes"]`` has the notes. With ``find``, a row for each word prime of each target.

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
    table = _find(settings, notes) if settings.find else _make(settings, notes)
    table.attrs["notes"] = tuple(notes)
    return table


def _make(settings: PrimeSettings, notes: list[str]) -> pd.DataFrame:
    targets, others, corpus = _load(settings, notes)
    control_of_given = None
    if heading := heading_for("prime", others.columns):
        control_of_given = _take_given(targets, as_cells(others[heading]), corpus)
        others = others.drop(columns=heading)
    types = plan_types(settings, control_of_given)
    if any(prime_type.kind == "pseudohomophone" for prime_type in types):
        check_readable_aloud(corpus)
    struck = read_lists(settings.exclude, "exclude", corpus, notes)

    spellings = [target.spelling for target in targets]
    primer = Primer(corpus, spellings, settings.gap, Random(settings.seed))
    sets = PrimeSets(targets, types, primer)
    sets.make(settings.progress, with_pseudowords=settings.pseudowords)
    notes += sets.replace(struck)

    has_pairs = len({target.row for target in targets}) < len(targets)
    if has_pairs:
        # Beside a prime, the edits between a word and its pseudoword would be taken for its own.
        others = others.rename(columns={"edits": "pseudoword_edits"})
    table = tables.of_primes(sets.targets, types, others, corpus, notes)
    table = languages.with_language(table, corpus, notes)
    notes += primer.forms.screen.caveats
    notes += tables.on_controls(sets.targets, types, primer)
    notes += tables.shortfalls(sets.targets, types)
    made = f"{counted(len(table), 'prime')} for {counted(table['target'].nunique(), 'target')}"
    notes.append(f"Made {made}, seed {settings.seed}.")
    return table


def _find(settings: PrimeSettings, notes: list[str]) -> pd.DataFrame:
    asked = [prime_type.kind for prime_type in settings.prime_types]
    relations = asked if "types" in settings.given else RELATIONS
    if settings.targets is None:
        corpus = languages.corpus_for(settings)
        corpus.check_spelt("primes")
        notes += corpus.notes
        primer = Primer(corpus, (), 0, Random(settings.seed))
        table = finding.word_primes(finding.common_targets(primer), relations, primer, notes)
        return languages.with_language(table, corpus, notes)
    targets, others, corpus = _load(settings, notes)
    words = {target.item: target for target in targets if target.lexicality == "word"}
    spellings = {item: target.spelling for item, target in words.items()}
    primer = Primer(corpus, (), 0, Random(settings.seed))
    table = finding.word_primes(spellings, relations, primer, notes)
    table = carry(table, others, [words[item].row for item in table["target"]], notes=notes)
    return languages.with_language(table, corpus, notes)


def _load(settings: PrimeSettings, notes: list[str]) -> tuple[list[Target], pd.DataFrame, Corpus]:
    """The targets that the corpus's letters can spell, their table's other columns, and it."""
    source = () if settings.targets is None else settings.targets
    given, others, corpus = load_labelled(source, settings, notes)
    corpus.check_spelt("primes")
    normalised = [corpus.alphabet.normalise(each.item) for each in given]
    spellings = inputs.usable_spellings(normalised, corpus, notes)
    targets = [
        Target(each.item, spellings[string], each.lexicality, each.row)
        for each, string in zip(given, normalised, strict=True)
        if string in spellings
    ]
    inputs.check_count("The number of targets", len(targets), MAX_TARGETS)
    words = [target.spelling for target in targets if target.lexicality == "word"]
    notes += inputs.unknown_words_warning(words, corpus)
    return targets, others, corpus


def _take_given(targets: Sequence[Target], primes: pd.Series, corpus: Corpus) -> str:
    """Give each target the user's prime, and name the type of control that suits most of them."""
    for target, is_shared in zip(targets, shares_a_words_row(targets), strict=True):
        if not is_shared:
            target.given = primes.iloc[target.row]
    given = [target.given for target in targets if target.given]
    if not given:
        raise OrthonetError("The column prime is empty.", "Fill it in, or delete it.")
    if several := [prime for prime in given if ";" in prime]:
        cause = f"Some cells of the column prime hold several: {examples(several)}."
        raise OrthonetError(cause, "Keep one in each.")
    words = familiar_words(corpus)
    share_of_words = np.mean([corpus.alphabet.normalise(prime) in words for prime in given])
    return "unrelated-word" if share_of_words >= 0.5 else "unrelated"
