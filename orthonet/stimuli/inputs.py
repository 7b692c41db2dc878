"""What ``nonwords`` and ``match`` both start from: source words, a lexicon and perhaps a model."""

import os
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.wording import counted, examples, left_out
from orthonet.lexicon.alphabet import MAX_LETTERS
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.neighbours import load_lexicon
from orthonet.lexicon.settings import CorpusSource
from orthonet.stimuli.limits import FROM_MODEL, Columns, Measurer

if TYPE_CHECKING:
    from orthonet.models.loading import ModelSource

Words = PathLike | Iterable[str]
Lists = PathLike | Sequence[CorpusSource]


def as_lists(given: Lists) -> Sequence[CorpusSource]:
    """One file or language code, as a list of one."""
    return [given] if isinstance(given, str | os.PathLike) else given


def source_words(words: Words, corpus: Corpus, notes: list[str], **how: str | None) -> list[str]:
    """The distinct words of a file or a list that the corpus's letters can spell."""
    if isinstance(words, str | os.PathLike):
        from orthonet.lexicon.word_lists import read_strings

        strings = read_strings(words, **how)
        words = strings.items
        notes.extend(strings.notes)
    alphabet = corpus.alphabet
    given = [alphabet.normalise(str(word)) for word in words]
    if not any(given):
        raise OrthonetError("The list of words is empty.")
    usable, respelt, foreign, too_long = [], [], [], []
    for word in dict.fromkeys(given):
        spelling = word
        for letter in alphabet.foreign(word):
            spelling = spelling.replace(letter, unicodedata.normalize("NFD", letter)[0])
        if not word or alphabet.foreign(spelling):
            foreign.append(word or "(empty)")
        elif len(alphabet.split(word)) > MAX_LETTERS:
            too_long.append(word)
        else:
            usable.append(spelling)
            respelt += [f"{word} as {spelling}"] * (spelling != word)
    distinct = list(dict.fromkeys(usable))
    problems = [
        *left_out(foreign, f"with signs that are not letters of {corpus.name}"),
        *left_out(too_long, f"of more than {MAX_LETTERS} letters"),
    ]
    if not distinct:
        raise OrthonetError(
            f"No word can be used. {' '.join(problems)} Give one word a line, and for another "
            "language its corpus, such as --corpus wordfreq:ru."
        )
    notes += problems
    if respelt:
        notes.append(f"{corpus.name} lacks some of these accents. Read {examples(respelt)}.")
    if repeats := len(given) - len(foreign) - len(too_long) - len(distinct):
        notes.append(f"Merged {counted(repeats, 'repeated word')}.")
    return distinct


def load_measurer(
    corpus: Corpus,
    lexicon: CorpusSource | None,
    model: "ModelSource",
    names: Collection[str],
    notes: list[str],
) -> Measurer:
    """What measures ``names``. The model, and so torch, is loaded only if one of them needs it."""
    words = load_lexicon(corpus, lexicon)
    if lexicon is not None or {"old20", "n"}.intersection(names):
        notes.extend(words.notes)
    if not set(FROM_MODEL).intersection(names):
        if model is not None:
            raise OrthonetError(
                "--model is used only to choose by the model. Add --spread P or a range such as "
                "--range P=2:3, or leave it out."
            )
        return Measurer(corpus, words)
    from orthonet.measures.scores import score
    from orthonet.models.loading import load_model

    loaded = load_model(model)
    notes.append(loaded.note)
    unknown = sorted(set(corpus.alphabet.letters) - set(loaded.corpus.alphabet.letters))
    if unknown:
        raise OrthonetError(
            f"The model learnt {loaded.corpus.name}, and cannot read {corpus.name}'s letters "
            f"{' '.join(unknown)}. Give a --model that was trained on that corpus."
        )
    if loaded.corpus.name != corpus.name:
        notes.append(
            f"The model learnt {loaded.corpus.name}, but these stimuli follow {corpus.name}; "
            "--corpus changes that."
        )

    def by_model(items: Sequence[str], measures: list[str]) -> Columns:
        table = score(items, loaded, measures=measures)
        return {name: table[name].to_numpy(float) for name in measures}

    return Measurer(corpus, words, by_model)


def check_count(option: str, count: int, most: int) -> None:
    """Refuse a number that is not between 1 and a stated limit."""
    if not 1 <= count <= most:
        raise OrthonetError(f"{option} must be between 1 and {most:,}; got {count:,}.")
