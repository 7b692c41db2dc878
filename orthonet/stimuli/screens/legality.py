"""Whether a string's letters stand where the language allows them."""

import re
from collections import Counter
from collections.abc import Sequence

from orthonet.lexicon.alphabet import Alphabet
from orthonet.lexicon.syllables import stress_is_possible


class Clusters:
    """The runs of consonants, and of vowels, that ``least`` words have at the start, inside or
    at the end. A chain of letters alone could join two such runs into one that nobody can say."""

    def __init__(self, words: Sequence[str], alphabet: Alphabet, least: int) -> None:
        self._alphabet = alphabet
        vowels = "".join(re.escape(alphabet.pack(vowel)) for vowel in sorted(alphabet.vowels))
        # < and > mark the start and the end of a word.
        self._runs = re.compile(f"<?(?:[{vowels}]+|[^{vowels}<>]+)>?").findall
        self._rimes = re.compile(f"[{vowels}]+[^{vowels}<>]+>").findall
        text = "".join(f"<{alphabet.pack(word)}>" for word in words)
        self._known_runs = {
            run
            for run, times in Counter(self._runs(text)).items()
            if times >= least and not (run.startswith("<") and run.endswith(">"))
        }
        self._known_rimes = set(self._rimes(text))

    def __call__(self, string: str) -> str:
        """A run that is not known in its place, or the last two if not known together.

        An ellipsis stands for the rest, as in ``cch…``. Nothing means that all is well.
        """
        text = f"<{self._alphabet.pack(string)}>"
        illegal = [run for run in self._runs(text) if run not in self._known_runs]
        illegal += [rime for rime in self._rimes(text) if rime not in self._known_rimes]
        if not illegal:
            return "" if stress_is_possible(string, self._alphabet) else "its stress marks"
        run = illegal[0]
        before = "" if run.startswith("<") else "…"
        after = "" if run.endswith(">") else "…"
        return before + self._alphabet.unpack(run.strip("<>")) + after
