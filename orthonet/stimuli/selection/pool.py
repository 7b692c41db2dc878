"""The words to choose from, with the user's norms and our measures."""

import os
from pathlib import Path

import pandas as pd

from orthonet.core import OrthonetError, counted, examples, listed, named, say
from orthonet.core.settings import refined
from orthonet.lexicon.corpora import read_words
from orthonet.lexicon.lemmas import common_lemmas
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.lexicon.real_words import screen_language
from orthonet.measures import readings
from orthonet.measures.catalogue.frequency import why_no_rare_words
from orthonet.measures.provenance import word_list
from orthonet.measures.registry import NUMERIC, Measurer
from orthonet.stimuli import languages
from orthonet.stimuli.everyday import common_words, has_lemmas
from orthonet.stimuli.selection.entries import one_row_each
from orthonet.stimuli.selection.missing_codes import read_codes
from orthonet.stimuli.selection.settings import SelectSettings
from orthonet.tables.carrying import carry
from orthonet.tables.keys import heading_for, key
from orthonet.tables.settings import ItemFile
from orthonet.tables.variables import as_cells, as_levels, as_numbers
from orthonet.tables.word_lists import Strings, strings_of


class Pool:
    """The words that a selection may use. A column of the user's wins over a measure of its name.

    Attributes
    ----------
    words : Series
        The words as the user wrote them, indexed by the normalised word.
    table : DataFrame
        The user's columns, with the same index.
    corpus : Corpus
        The corpus of the words' language.
    missing : dict
        The numbers that the user has said stand for no value, by the ``key`` of their column.
    """

    def __init__(self, settings: SelectSettings, notes: list[str]) -> None:
        self._settings, self._notes = settings, notes
        self._known: dict[str, pd.Series] = {}
        self.missing = read_codes(listed(settings.missing))
        own = None
        if settings.pool is not None:
            own = strings_of(settings.pool, **settings.part(ItemFile))
        norms = [read_words(source, option="norms") for source in refined(listed(settings.norms))]
        # With no pool, the norms are all that shows the language.
        first = own or (norms[0][1] if norms else Strings({"": []}))
        self.corpus = languages.corpus_for(settings, first.items, first.others)
        self.corpus.check_spelt("select")
        notes += self.corpus.notes
        self.words, self.table = self._by_word(own or self._common_words(), "the pool")
        for name, strings in norms:
            self._join(name, strings)

    def measure(self, name: str) -> str | None:
        """The measure that a name stands for, unless the user has such a column."""
        return None if heading_for(name, self.table.columns) else heading_for(name, NUMERIC)

    def check(self, name: str, option: str) -> None:
        """Refuse a name that is neither a column nor a measure."""
        if self.measure(name) or heading_for(name, self.table.columns):
            return
        remedy = f"The measures are {', '.join(NUMERIC)}."
        if not self.table.columns.empty:
            remedy = f"The columns are {examples(map(str, self.table.columns), 60)}. {remedy}"
        cause = say("There is no column or measure {!r} for {}.", name, named(option))
        raise OrthonetError(cause, remedy)

    def values(self, name: str, words: pd.Index, measurer: Measurer) -> pd.Series:
        """Numbers or levels, with NaN where a word has none. A measure is computed once a word."""
        if measure := self.measure(name):
            known = self._known.get(name, pd.Series(dtype=float))
            new = words.difference(known.index, sort=False)
            faults = readings.faults(new, self.corpus.alphabet)
            readable = [word for word in new if word not in faults]
            found = measurer(readable, [measure], self._settings.progress)[measure]
            self._known[name] = pd.concat([known, pd.Series(found, readable, float).reindex(new)])
        elif name not in self._known:
            self._known[name] = self._own_column(name)
        return self._known[name].reindex(words)

    def _own_column(self, name: str) -> pd.Series:
        cells = as_cells(self.table[heading_for(name, self.table.columns)])
        numbers = as_numbers(cells, "Correct those, or empty their cells.", self._notes)
        codes = self.missing.get(key(name), [])
        for code in codes:
            if numbers is None or not (numbers == code).any():
                raise OrthonetError(
                    say("{missing}: {} is never {:g}.", name, code), "Leave it out."
                )
        if numbers is None:
            return as_levels(cells, self._notes)
        return numbers.mask(numbers.isin(codes))

    @property
    def capitals_mark_names(self) -> bool:
        return screen_language(self.corpus) != "de"

    @property
    def description(self) -> str:
        """For a methods paragraph."""
        if self._settings.pool is not None:
            own = isinstance(self._settings.pool, str | os.PathLike) and self._settings.pool != "-"
            source = f" of {Path(str(self._settings.pool)).name}" if own else ""
            return f"{len(self.words):,} words{source}"
        lexicon = word_list(load_lexicon(self.corpus))
        if not has_lemmas(self.corpus):
            return f"{len(self.words):,} of {lexicon}"
        return (
            f"{len(self.words):,} of {lexicon}, filtered automatically for inflected forms, names "
            "and unadapted loans"
        )

    def _common_words(self) -> Strings:
        spellings = common_lemmas(self.corpus)
        words = [spellings[word] for word in common_words(self.corpus)]
        if has_lemmas(self.corpus):
            about = "common words, filtered for inflected forms, names, loans and obscenities."
        else:
            about = "words. There is no dictionary to take out names and inflections."
        self._notes.append(f"The pool is {len(words):,} {about}")
        if why_no_rare_words(self.corpus):
            self._notes.append("It has no rare words, as wordfreq has none in this language.")
        return Strings({"": words})

    def _by_word(self, strings: Strings, name: str) -> tuple[pd.Series, pd.DataFrame]:
        self._notes += strings.notes
        conditions = [*listed(self._settings.split), *listed(self._settings.ranges)]
        variables = [condition.partition("=")[0] for condition in conditions]
        for control in listed(self._settings.controls):
            variables += [control, *control.split(",")]
        normalise = self.corpus.alphabet.normalise
        return one_row_each(strings, name, normalise, set(variables), conditions, self._notes)

    def _join(self, name: str, strings: Strings) -> None:
        norms = self._by_word(strings, name)[1]
        if norms.columns.empty:
            raise OrthonetError(say("{norms}: {} has only words, and no other column.", name))
        has_row = self.words.index.isin(norms.index)
        if not has_row.any():
            raise OrthonetError(say("{norms}: {} has none of the pool's words.", name))
        lost = self.words[~has_row].tolist()
        note = f"Joined {name}: {counted(len(lost), 'word')} of {len(has_row):,} had no row there "
        self._notes.append(
            note + (f"and were lost: {examples(lost)}." if lost else "and were lost.")
        )
        self.words, table = self.words[has_row], self.table[has_row]
        self.table = carry(table, norms.loc[self.words.index])
        if renamed := self.table.columns[table.shape[1] :].difference(norms.columns).tolist():
            self._notes.append(f"Columns of {name} whose names were taken: {examples(renamed)}.")
