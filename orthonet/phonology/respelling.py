"""Other spellings of a word's sound."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations

from rapidfuzz.distance import Postfix, Prefix

from orthonet.lexicon.one_edit import single_edits
from orthonet.phonology.homophones import Homophones
from orthonet.phonology.phonemes import STRESS, Reading
from orthonet.phonology.pronouncer import Pronouncer

# A longer or a rarer change between homophones is a coincidence, and no rule of spelling.
_LONGEST_CHANGE, _MOST_RULES = 4, 500
# These bound the work: the homophones of a word that give rules, and the spellings changed twice.
_MOST_HOMOPHONES, _MOST_CHANGED_AGAIN = 12, 10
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
        self._letters = letters
        self._pronouncer = pronouncer
        self._legal = legal
        changes = Counter(
            _change(old, new)
            for homophones in Homophones(words, pronouncer).groups.values()
            for old, new in permutations(homophones[:_MOST_HOMOPHONES], 2)
        )
        rules = [
            (old, new)
            for (old, new), _ in changes.most_common()
            if old and max(len(old), len(new)) <= _LONGEST_CHANGE
        ]
        self._rules = rules[:_MOST_RULES]

    def __call__(self, word: str) -> list[str]:
        """Legal spellings, one or two changes away, that are surely read as the word is said."""
        said, seen = self._pronouncer.of_word(word)[0], {word, ""}

        def verified(strings: Iterable[str]) -> list[str]:
            new = [string for string in dict.fromkeys(strings) if string not in seen]
            seen.update(new)
            return [
                string for string in new if self._legal(string) and self._reads_as(string, said)
            ]

        once = verified([*self._rewritten(word), *single_edits(word, self._letters)])
        again = (new for string in once[:_MOST_CHANGED_AGAIN] for new in self._rewritten(string))
        return once + verified(again)

    def _rewritten(self, word: str) -> Iterator[str]:
        for old, new in self._rules:
            start = word.find(old)
            while start >= 0:
                yield word[:start] + new + word[start + len(old) :]
                start = word.find(old, start + 1)

    def _reads_as(self, string: str, said: Reading) -> bool:
        speaker = self._pronouncer
        sound, spoken = speaker.sound(said), speaker.voice.read(string)
        # Merged vowels, as in cot and caught, would make a homophone for only some readers.
        if speaker.sound(spoken) != sound or _first_stressed(spoken) != _first_stressed(said):
            return False
        readings = speaker.readings(string)
        return sum(chance for other, chance in readings if speaker.sound(other) == sound) >= _SURE


def _change(old: str, new: str) -> tuple[str, str]:
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    return old[start : len(old) - end], new[start : len(new) - end]


def _first_stressed(reading: Reading) -> str:
    return next((phoneme for phoneme in reading if phoneme.startswith(STRESS)), "")
