"""Where measures come from, as a paper's methods say it."""

from collections.abc import Collection
from pathlib import PurePath

from orthonet.lexicon.corpus import Corpus
from orthonet.lexicon.identification import language_name
from orthonet.lexicon.neighbours import Lexicon
from orthonet.measures.registry import MEASURES, Measurer, title
from orthonet.models.model import Model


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
    sentences = []
    if lexicon:
        code = lexicon.alphabet.language
        words = f"{language_name(code)} words" if code else "words"
        sentences.append(f"Neighbours were counted among {len(lexicon.words):,} {words}.")
    if {"ngram", "bigram"}.intersection(names):
        sentences.append(f"Letter statistics came from a corpus of {len(corpus.words):,} words.")
    return sentences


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
