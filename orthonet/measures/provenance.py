"""Where measures come from, as a paper's methods say it."""

from collections.abc import Collection
from pathlib import PurePath

from orthonet.core.wording import in_words
from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.identification import language_name
from orthonet.lexicon.neighbours import Lexicon
from orthonet.lexicon.real_words import screen_language
from orthonet.measures.language import UNKNOWN
from orthonet.measures.registry import MEASURES, Measurer, title
from orthonet.models.model import Model

_SOURCES = {
    "common_english": "a list of the CMU Pronouncing Dictionary's words without most names",
    "cmu_wsj": "a list of the CMU Pronouncing Dictionary's most frequent entries",
    "cmu": "the CMU Pronouncing Dictionary",
    "wordfreq": "a list of the most frequent dictionary words in wordfreq (Speer, 2022)",
}


def definitions(names: Collection[str]) -> list[str]:
    """A sentence that defines each measure."""
    distinct = dict.fromkeys(names)
    return [f"{title(name, first=True)} was {MEASURES[name].meaning}." for name in distinct]


def measured_by(measurer: Measurer, names: Collection[str]) -> list[str]:
    """The measures' definitions, and the model and the words that they come from."""
    needs = {MEASURES[name].needs for name in names}
    models = [model_sentence(measurer.model)] if needs - {"corpus", "lexicon"} else []
    lexicon = measurer.lexicon if "lexicon" in needs else None
    return [*definitions(names), *models, *counted_in(lexicon, measurer.corpus, names)]


def counted_in(lexicon: Lexicon | None, corpus: Corpus, names: Collection[str]) -> list[str]:
    """The language, and the word lists that the measures count."""
    sentences = language_sentence(screen_language(corpus))
    if lexicon:
        sentences.append(f"Neighbours were counted among {word_list(lexicon)}.")
    if {"ngram", "bigram"}.intersection(names):
        sentences.append(f"Letter statistics came from {word_list(corpus)}.")
    if "zipf" in names and screen_language(corpus) == "de":
        sentences.append("Frequencies pooled spellings that differ only in case, or in ß and ss.")
    return sentences


def language_sentence(*codes: str | None) -> list[str]:
    """Nothing if the language is not known."""
    names = [language_name(code) for code in codes if code and code != UNKNOWN]
    return [f"The language of the stimuli was {in_words(names)}."] if names else []


def word_list(words: Corpus | Lexicon) -> str:
    """A corpus or a lexicon, with its size and where it comes from."""
    name = PurePath(words.name).name
    source = _SOURCES.get(name.partition(":")[0])
    return f"the {len(words.words):,} words of {name}" + (f", {source}" if source else "")


def model_sentence(model: Model) -> str:
    info, corpus = model.info, model.corpus
    kind = f"a network with the encoder {info['encoder']}"
    if info["encoder"] == "srn":
        kind = "a sequence encoder (Sibley et al., 2008)"
    if info.get("random_embeddings"):
        kind += " with random embeddings"
    training = f"{info['recipe']} recipe"
    if info.get("begun_with"):
        training += f", begun with {info['begun_with']}"
    if len(model.members) > 1:
        training = f"{len(model.members)} members, P from the first; {training}"
    return (
        f"Strings were scored by {kind}, trained on the {len(corpus.words):,} words of "
        f"{PurePath(corpus.name).name} ({training}, seed {info['seed']}, "
        f"orthonet {info['versions']['orthonet']}, hash {model.hash})."
    )
