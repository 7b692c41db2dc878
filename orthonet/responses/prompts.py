"""Finding the item in a question or a screen: it is the word that changes from one to the next."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable

import regex

_MARKUP = re.compile(r"<(style|script)\b.*?</\1>|</?[A-Za-z][^<>]*>", re.DOTALL)
# Unlike re, regex knows combining marks, such as the vowel signs of Devanagari.
_LETTER = r"\p{L}\p{M}\u200c\u200d"
_TOKEN = regex.compile(rf"[{_LETTER}\p{{N}}]+(?:['’][{_LETTER}\p{{N}}]+)*")
_MEDIA = "wav|mp3|ogg|m4a|flac|aiff?|mp4|webm|png|jpe?g|bmp|gif|svg"
_WRAPPED = regex.compile(
    rf"\*\*(.+)\*\*|['\"“](.+)['\"”]|(?:.*[/\\])?([{_LETTER}]+)(?:\.(?i:{_MEDIA}))+"
)
# A longer text is a page of instructions, and no trial.
_LONGEST = 1000


def plain(text: str) -> str:
    """Text without its HTML."""
    return " ".join(html.unescape(_MARKUP.sub(" ", text)).split())


def bare(item: str) -> str:
    """An item without its markup or quotation marks, or cut from the name of its sound or image."""
    item = plain(item) if "<" in item or "&" in item else item
    wrapped = _WRAPPED.fullmatch(item)
    return wrapped[wrapped.lastindex or 0] if wrapped else item


def with_usual_markup(family: dict[str, str]) -> dict[str, str]:
    """A family less any word with markup of its own, such as the heading of a break."""
    tags = {text: tuple(re.findall(r"<(\w+)", text.lower())) for text in family}
    words: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for text, word in family.items():
        words[tags[text]].add(word)
    usual = {text: word for text, word in family.items() if len(words[tags[text]]) > 2}
    return usual if len(usual) >= 0.8 * len(family) else family


def families(texts: Iterable[str]) -> list[dict[str, str]]:
    """Groups of texts that differ in one word, largest first. Each maps its texts to that word.

    Numbers, case and punctuation are ignored, as questions are often numbered and typed one by one.
    A text is in one group at most.
    """
    frames: dict[str, dict[str, str]] = defaultdict(dict)
    for text in dict.fromkeys(texts):
        shown = plain(text[: 20 * _LONGEST])
        if len(shown) > _LONGEST:
            continue
        tokens = _TOKEN.findall(re.sub(r"\d+", "0", shown))
        # Only its punctuation tells a lone "Ready?" from the items.
        lone = len(tokens) == 1 and "0" not in tokens[0]
        marks = [shown.replace(tokens[0], "")] if lone else []
        frame = [*(token.casefold() for token in tokens), *marks]
        for at, token in enumerate(tokens):
            if "0" in token:
                continue
            frames[" ".join([*frame[:at], "*", *frame[at + 1 :]])][text] = token
            # A prompt may show the item twice.
            if token in tokens[:at]:
                masked = ["*" if word == frame[at] else word for word in frame]
                frames[" ".join(masked)][text] = token
    found: list[dict[str, str]] = []
    taken: set[str] = set()
    for members in sorted(frames.values(), key=lambda family: -len(set(family.values()))):
        family = {text: word for text, word in members.items() if text not in taken}
        if len(set(family.values())) > 1:
            found.append(family)
            taken.update(family)
    return sorted(found, key=len, reverse=True)
