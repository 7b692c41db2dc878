"""Which words got less than was asked for, and what to do about it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from orthonet.core import counted, examples, joined, named, say
from orthonet.stimuli.match.pseudohomophones import Pseudohomophones
from orthonet.stimuli.match.search import Search
from orthonet.stimuli.match.templates import Templates
from orthonet.stimuli.taken import Taken

Shortfalls = tuple[dict[str, str], list[str]]
"""Each such word with the cause, and sentences that name them."""
_MOST_WORDS_NAMED, _MOST_STRINGS_NAMED = 200, 20


def of_pseudowords(
    searches: Sequence[Search], templates: Templates, wanted: int, struck: set[str]
) -> Shortfalls:
    counts = {search.word: len(search.chosen) for search in searches}
    causes = {
        search.word: _cause(search, templates, struck)
        for search in searches
        if counts[search.word] < wanted
    }
    return causes, _fewer_than(wanted, causes, counts)


def of_pseudohomophones(maker: Pseudohomophones, wanted: int) -> Shortfalls:
    counts = {word: len(pairs) for word, pairs in maker.pairs.items()}
    causes = {}
    for word, count in counts.items():
        if count >= wanted:
            continue
        if len(maker.spellings[word]) > count:
            causes[word] = (
                "the other spellings of the sound have no control, or are in use or excluded"
            )
        else:
            causes[word] = (
                "no other legal spelling has the sound, and passes the screens and limits"
            )
    with_none = {word: cause for word, cause in causes.items() if not counts[word]}
    with_some = {word: cause for word, cause in causes.items() if counts[word]}
    sentences = [
        f"No pseudohomophone for {examples(words, len(words))}: {cause}."
        for cause, words in _by_cause(with_none).items()
    ]
    return causes, sentences + _fewer_than(wanted, with_some, counts)


def lookalikes_left(searches: Sequence[Search]) -> list[str]:
    """A sentence on the lookalikes that were taken for want of anything better, if any were."""
    lookalikes = [
        search.strings[index]
        for search in searches
        for index in search.chosen
        if search.values["lookalike"][index]
    ]
    if not lookalikes:
        return []
    number = counted(len(lookalikes), "pseudoword looks", "pseudowords look")
    listing = examples(lookalikes, _MOST_STRINGS_NAMED)
    return [f"For want of others that match, {number} like one particular word: {listing}."]


def twins_left(taken: Taken) -> list[str]:
    """A sentence on the twins that were taken for want of anything better, if any were."""
    pairs = []
    for item, word in taken.items.items():
        if twins := taken.twins(item, word):
            pairs.append("/".join(sorted((item, min(twins)))))
    if not pairs:
        return []
    template = "For want of others, {} one edit from another item: {}. A lower {per_word} helps."
    number = counted(len(pairs), "pseudoword is", "pseudowords are")
    return [say(template, number, examples(dict.fromkeys(pairs), _MOST_STRINGS_NAMED))]


def _cause(search: Search, templates: Templates, struck: set[str]) -> str:
    """The constraint that left a word short, with the option that loosens it."""
    if struck.intersection(search.strings):
        return say("the other candidates are in {exclude}, or in use; widen {keep}")
    if len(search.strings) > len(search.chosen):
        return say("other words took their other candidates; lower {per_word}, or widen {keep}")
    form = joined(" or ", [named(option) for option in templates.options])
    also = say(", or loosen {}", form) if form else ""
    match search.request.tightest():
        case "keep":
            return say("too few strings are that near the word; widen it with {keep:0:1}{}", also)
        case "syllables":
            return say("too few strings have the syllables; try {within:syllables=1}{}", also)
        case "screen":
            template = "nearly all are real words or screened out; widen {keep}{}, or see {allow}"
            return say(template, also)
        case (option, measure):
            return say("too few candidates meet {}; widen it", named(option, measure))
    remedy = say("loosen {}", form) if form else say("a larger {corpus} may have more")
    return say("the corpus's spellings give too few strings of that length and form; {}", remedy)


def _fewer_than(wanted: int, causes: Mapping[str, str], counts: Mapping[str, int]) -> list[str]:
    sentences: list[str] = []
    for cause, words in _by_cause(causes).items():
        listing = examples([f"{word} ({counts[word]})" for word in words], _MOST_WORDS_NAMED)
        sentences.append(say("Fewer than {} for {}: {}.", wanted, listing, cause))
    return sentences


def _by_cause(causes: Mapping[str, str]) -> dict[str, list[str]]:
    words = defaultdict(list)
    for word, cause in causes.items():
        words[cause].append(word)
    return words
