"""The words to choose from, with the user's norms and our measures."""

import numpy as np
import pandas as pd

from orthonet.core import OrthonetError, counted, examples, left_out, listed, named, say
from orthonet.core.settings import refined
from orthonet.lexicon.corpora import read_words
from orthonet.lexicon.corpus import Corpus
from orthonet.measures import readings
from orthonet.measures.registry import NUMERIC, Measurer
from orthonet.stimuli.everyday import common_words, has_lemmas
from orthonet.stimuli.selection.settings import SelectSettings
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for
from orthonet.tables.settings import ItemFile
from orthonet.tables.variables import as_cells, as_levels, as_numbers
from orthonet.tables.word_lists import Strings, strings_of


class Pool:
    """``words`` are as the user wrote them, and ``table`` has the user's columns. Both are indexed
    by the normalised word. A column of the user's wins over a measure of its name."""

    def __init__(self, settings: SelectSettings, corpus: Corpus, notes: list[str]) -> None:
        self._corpus, self._notes, self._progress = corpus, notes, settings.progress
        self._found: dict[str, pd.Series] = {}
        if settings.pool is None:
            notes += settings.idle(["item", "sheet", "encoding"], "without a pool")
            strings = Strings({"": common_words(corpus)})
            notes.append(_about(corpus, len(strings.items)))
        else:
            strings = strings_of(settings.pool, **settings.part(ItemFile))
        self.words, self.table = self._by_word(strings, "the pool")
        for source in refined(listed(settings.norms)):
            self._join(*read_words(source, option="norms"))

    def measure(self, name: str) -> str | None:
        """The measure that a name stands for, unless the user has such a column."""
        return None if heading_for(name, self.table.columns) else heading_for(name, NUMERIC)

    def check(self, name: str, option: str) -> None:
        if not (self.measure(name) or heading_for(name, self.table.columns)):
            own = examples(map(str, self.table.columns), 60)
            raise OrthonetError(
                say("There is no column or measure {!r} for {}.", name, named(option)),
                f"The columns are {own}. " * bool(own) + f"The measures are {', '.join(NUMERIC)}.",
            )

    def values(self, name: str, words: pd.Index, measurer: Measurer) -> pd.Series:
        """Numbers or levels, with NaN where a word has none. A measure is computed once a word."""
        if measure := self.measure(name):
            known = self._found.get(name, pd.Series(dtype=float))
            new = words.difference(known.index, sort=False)
            faults = readings.faults(new, self._corpus.alphabet)
            readable = [word for word in new if word not in faults]
            found = measurer(readable, [measure], self._progress)[measure]
            self._found[name] = pd.concat([known, pd.Series(found, readable, float).reindex(new)])
        elif name not in self._found:
            cells = as_cells(self.table[heading_for(name, self.table.columns)])
            numbers = as_numbers(cells, "Correct those, or empty their cells.", self._notes)
            self._found[name] = as_levels(cells, self._notes) if numbers is None else numbers
        return self._found[name].reindex(words)

    def _by_word(self, strings: Strings, name: str) -> tuple[pd.Series, pd.DataFrame]:
        """Of a word's several rows, the one in small letters counts, or else they must agree."""
        self._notes += strings.notes
        keys = pd.Index(map(self._corpus.alphabet.normalise, strings.items))
        words = pd.Series(strings.items, keys, dtype=object)
        table = strings.others.reindex(range(len(keys))).set_axis(keys)
        small = pd.Series(words.to_numpy() == keys.to_numpy(), keys)
        kept = (small | ~small.groupby(level=0).transform("any")).to_numpy()
        rows = pd.DataFrame(np.column_stack([keys, kept, table.astype(str)]))
        kept = kept & ~rows.duplicated().to_numpy()
        self._notes += left_out(words[~kept].tolist(), f"of {name} that repeat a word")
        words, table = words[kept], table[kept]
        twice = words.index.duplicated(keep=False)
        reason = f"of {name} with several rows that differ"
        self._notes += left_out(words[twice].unique().tolist(), reason)
        if twice.all():
            raise OrthonetError(
                f"The column of words in {name} is empty, or has only repeated words."
            )
        return words[~twice], table[~twice]

    def _join(self, name: str, strings: Strings) -> None:
        norms = self._by_word(strings, name)[1]
        if norms.columns.empty:
            raise OrthonetError(say("{norms}: {} has only words, and no other column.", name))
        has = self.words.index.isin(norms.index)
        if not has.any():
            raise OrthonetError(say("{norms}: {} has none of the pool's words.", name))
        lost = self.words[~has].tolist()
        self._notes.append(
            f"Joined {name}: {counted(len(lost), 'word')} of {len(has):,} had no row there and "
            f"were lost{': ' * bool(lost)}{examples(lost)}."
        )
        self.words, table = self.words[has], self.table[has]
        self.table = carry(table, norms.loc[self.words.index])
        if renamed := self.table.columns[table.shape[1] :].difference(norms.columns).tolist():
            self._notes.append(f"Columns of {name} whose names were taken: {examples(renamed)}.")


def _about(corpus: Corpus, size: int) -> str:
    if has_lemmas(corpus):
        return f"The pool is {size:,} common words, without inflected forms, names or obscenities."
    return f"The pool is {size:,} words. There is no dictionary to take out names and inflections."
