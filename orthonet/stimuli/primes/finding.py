"""The list of targets that have word primes, for the user to choose from."""

from collections.abc import Collection, Mapping

import pandas as pd

from orthonet.core import OrthonetError, counted, left_out
from orthonet.lexicon.familiar import COMMON
from orthonet.lexicon.lemmas import common_lemmas
from orthonet.lexicon.morphology import SHORTEST_STEM
from orthonet.measures.catalogue.frequency import zipfs_of
from orthonet.measures.measure import Materials
from orthonet.stimuli.primes.primer import Primer


def common_targets(primer: Primer) -> dict[str, str]:
    """The language's common words, as they are printed, with their normalised spellings."""
    vocabulary = primer.vocabulary
    printed = common_lemmas(vocabulary.corpus)
    return {
        printed[word]: word
        for word in vocabulary.lemmas
        if vocabulary.zipfs[word] >= COMMON and vocabulary.length(word) >= SHORTEST_STEM
    }


def word_primes(
    targets: Mapping[str, str], relations: Collection[str], primer: Primer, notes: list[str]
) -> pd.DataFrame:
    """A row for each word that stands in one of the relations to a target."""
    rows = [
        (item, *embedding)
        for item, spelling in targets.items()
        for embedding in primer.embeddings.of(spelling)
        if embedding.relation in relations
    ]
    if not rows:
        raise OrthonetError("No target begins another word in that way.", "Try shorter words.")
    table = pd.DataFrame(rows, columns=["target", "prime", "relation", "ending"])
    materials = Materials(primer.vocabulary.corpus)
    table["target_zipf"] = zipfs_of(list(table["target"].map(targets)), materials)
    table["related_zipf"] = zipfs_of(list(table["prime"]), materials)
    table["related_length"] = table["prime"].map(primer.vocabulary.length)

    with_some = set(table["target"])
    notes += left_out([item for item in targets if item not in with_some], "with no such prime")
    for relation, pairs in table.groupby("relation", sort=False):
        n_targets = counted(pairs["target"].nunique(), "target")
        notes.append(f"Found {counted(len(pairs), f'{relation} prime')} for {n_targets}.")
    notes.append("They go by spelling alone, so corner is suffixed as farmer is. Judge each pair.")
    return table
