"""The letter n-grams that any model should beat."""

from itertools import chain

from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.ngrams import NgramModel
from orthonet.lexicon.real_words import screen_language

BASELINE, ORDERS = "baseline", (4, 5)
# wordfreq's bands down to Zipf 3, or once in a million words.
_COMMON_BANDS = 601


def baselines(corpus: Corpus, notes: list[str]) -> dict[str, NgramModel]:
    """Of the corpus, and of the common words of its language that have only its letters."""
    lists = {"corpus": corpus}
    said = f"The baselines count the corpus {corpus.name}"
    name, words = _common_words(corpus)
    if usable := tuple(word for word in words if not corpus.alphabet.foreign(word)):
        lists["common"] = Corpus(name, usable, corpus.alphabet)
        notes.append(f"{said} and, as common words, {len(usable):,} of {name}.")
    else:
        notes.append(f"{said} alone, since its language has no list of common words.")
    return {
        f"{kind}_{order}gram": NgramModel(source, order)
        for kind, source in lists.items()
        for order in ORDERS
    }


def _common_words(corpus: Corpus) -> tuple[str, tuple[str, ...]]:
    language = screen_language(corpus)
    if language == "en":
        return "common_english", dictionaries.shipped("common_english")
    bands = dictionaries.frequency_bands(language)[:_COMMON_BANDS] if language else []
    words = dict.fromkeys(map(corpus.alphabet.normalise, chain.from_iterable(bands)))
    return f"wordfreq's list for {language}, from Zipf 3", tuple(words)
