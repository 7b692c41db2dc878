"""Which words got less than was asked for, and what to do about it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from orthonet.core import counted, examples, joined, named, say, warning
from orthonet.stimuli.match.pseudohomophones import Pseudohomophones
from orthonet.stimuli.match.search import Search
from orthonet.stimuli.match.templates import Templates
from orthonet.stimuli.taken import Taken

Shortfalls = tuple[dict[str, str], list[str]]
"""Each such word with the cause, and notes that name them."""
_MOST_NAMED = 200


def shortfalls_of(
    searches: Sequence[Search], templates: Templates, wanted: int, struck: set[str]
) -> Shortfalls:
    short = {
        it.request.word: _cause(it, templates, struck) for it in searches if len(it.chosen) < wanted
    }
    return short, _notes(short, {s.request.word: len(s.chosen) for s in searches}, wanted)


def shortfalls_by_sound(maker: Pseudohomophones, wanted: int) -> Shortfalls:
    short, counts = {}, {word: len(pairs) for word, pairs in maker.pairs.items()}
    for word in (word for word in counts if counts[word] < wanted):
        spare = len(maker.spellings[word]) > counts[word]
        short[word] = (
            "the other spellings of the sound have no control, or are in use or excluded"
            if spare
            else "no other legal spelling has the sound, and passes the screens and limits"
        )
    none = {word: cause for word, cause in short.items() if not counts[word]}
    notes: list[str] = [
        warning(f"No pseudohomophone for {examples(words, len(words))}: {cause}.")
        for cause, words in _by_cause(none).items()
    ]
    return short, notes + _notes({it: short[it] for it in short if counts[it]}, counts, wanted)


def lookalikes_left(searches: Sequence[Search]) -> list[str]:
    """A warning of the lookalikes that were taken for want of anything better."""
    left = [it.strings[i] for it in searches for i in it.chosen if it.values["lookalike"][i]]
    if not left:
        return []
    verb = "looks" if len(left) == 1 else "look"
    cause = f"For want of others that match, {counted(len(left), 'pseudoword')} {verb} like one"
    return [warning(f"{cause} particular word: {examples(left, 20)}.")]


def twins_left(taken: Taken) -> list[str]:
    """A warning of the twins that were taken for want of anything better."""
    near = {it: twins for it, word in taken.items.items() if (twins := taken.twins(it, word))}
    if not near:
        return []
    pairs = dict.fromkeys("/".join(sorted((it, min(near[it])))) for it in near)
    template = "For want of others, {} one edit from another item: {}. A lower {per_word} helps."
    verb = "is" if len(near) == 1 else "are"
    number = f"{counted(len(near), 'pseudoword')} {verb}"
    return [warning(say(template, number, examples(list(pairs), 20)))]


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


def _notes(short: Mapping[str, str], counts: Mapping[str, int], wanted: int) -> list[str]:
    notes: list[str] = []
    for cause, words in _by_cause(short).items():
        listing = examples([f"{word} ({counts[word]})" for word in words], _MOST_NAMED)
        notes.append(warning(say("Fewer than {} for {}: {}.", wanted, listing, cause)))
    return notes


def _by_cause(short: Mapping[str, str]) -> dict[str, list[str]]:
    words = defaultdict(list)
    for word, cause in short.items():
        words[cause].append(word)
    return words
