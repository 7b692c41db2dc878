"""Other spellings of a word's sound."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations

from rapidfuzz.distance import Postfix, Prefix

from orthonet.lexicon.one_edit import single_edits
from orthonet.phonology.homophones import Homophones
from orthonet.phonology.phonemes import STRESS, Reading
from orthonet.phonology.pronouncer import Pronouncer

_LONGEST_CHANGE, _MOST_RULES = 4, 500
# The least chance that a reader says a spelling as the word.
_SURE = 0.55


class Respeller:
    """Tries the changes that turn one of ``words`` into its homophone, as ain and ane do, and any
    change of one letter. ``legal`` is asked first, since reading aloud is slow."""

    def __init__(
        self,
        words: Iterable[str],
        letters: Sequence[str],
        pronouncer: Pronouncer,
        legal: Callable[[str], bool],
    ) -> None:
        self._letters, self._pronouncer, self._legal = letters, pronouncer, legal
        groups = Homophones(words, pronouncer).groups.values()
        changes = Counter(_change(*pair) for it in groups for pair in permutations(it[:12], 2))
        short = (it for it, _ in changes.most_common() if max(map(len, it)) <= _LONGEST_CHANGE)
        self._rules = [rule for rule in short if rule[0]][:_MOST_RULES]

    def __call__(self, word: str) -> list[str]:
        """Legal spellings, one or two changes away, that are surely read as the word is said."""
        said, seen = self._pronouncer.of_word(word)[0], {word}

        def verified(strings: Iterable[str]) -> list[str]:
            new = [it for it in dict.fromkeys(strings) if it not in seen]
            seen.update(new)
            return [it for it in new if it and self._legal(it) and self._reads_as(it, said)]

        first = verified([*self._rewritten(word), *single_edits(word, self._letters)])
        return first + verified(it for string in first[:10] for it in self._rewritten(string))

    def _rewritten(self, word: str) -> Iterator[str]:
        for old, new in self._rules:
            at = word.find(old)
            while at >= 0:
                yield word[:at] + new + word[at + len(old) :]
                at = word.find(old, at + 1)

    def _reads_as(self, string: str, said: Reading) -> bool:
        speaker = self._pronouncer
        sound, spoken = speaker.sound(said), speaker.voice.read(string)
        # Merged vowels, as in cot and caught, would make a homophone for only some readers.
        if speaker.sound(spoken) != sound or _first_stressed(spoken) != _first_stressed(said):
            return False
        return sum(p for it, p in speaker.readings(string) if speaker.sound(it) == sound) >= _SURE


def _change(old: str, new: str) -> tuple[str, str]:
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    return old[start : len(old) - end], new[start : len(new) - end]


def _first_stressed(reading: Reading) -> str:
    return next((phoneme for phoneme in reading if phoneme.startswith(STRESS)), "")
