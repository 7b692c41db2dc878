"""How pseudowords were matched, for a paper."""

from collections.abc import Sequence

from orthonet.core import counted
from orthonet.core.wording import in_words
from orthonet.measures.provenance import measured_by
from orthonet.measures.registry import Measurer, title
from orthonet.report.methods import versions
from orthonet.stimuli.match.balance import EQUIVALENCE_BOUND, FEWEST_PAIRS, MOST_PAIRS
from orthonet.stimuli.match.search import Goal
from orthonet.stimuli.match.settings import MatchSettings

_REFUSED = {
    "word": "were real words",
    "obscene": "held an obscenity",
    "misspelling": "looked like a misspelling",
    "affixed": "read as a word with an affix",
    "compound": "read as two words",
    "foreign": "were common foreign words",
    "unpronounceable": "could not be pronounced",
    "name": "read as a name",
    "homophone": "sounded like a word",
}


def methods(
    settings: MatchSettings,
    goal: Goal,
    screens: Sequence[str],
    measurer: Measurer,
    words: int,
    made: int,
) -> list[str]:
    """Sentences on ``made`` pseudowords for so many ``words``. ``screens`` were on."""
    close = in_words([title(name) for name in goal.matched])
    refused = in_words([text for name, text in _REFUSED.items() if name in screens], "or")
    sentences = [f"We made {counted(made, settings.kind)} for {counted(words, 'word')}."]
    if settings.kind == "pseudohomophone":
        sentences.append(
            "Each was read as its word by the speech synthesiser eSpeak NG, and had a control of "
            f"its length that was as many edits from the word and close to it in {close}."
        )
        sentences.append(f"Controls were refused if they {refused}.")
    else:
        sentences.append(
            f"Each had its word's length, and was close to it in syllable count, {close}."
        )
        if goal.cells:
            sentences.append("The means were matched within each condition.")
        if goal.hides_pairs and FEWEST_PAIRS <= words <= MOST_PAIRS:
            sentences.append(
                "They were chosen to keep down the bias that is found by the "
                "LD1NN algorithm (Keuleers and Brysbaert, 2011)."
            )
        sentences.append(f"Candidates were refused if they {refused}.")
    return [
        *sentences,
        *measured_by(measurer, goal.measures),
        f"Equivalence within {EQUIVALENCE_BOUND} SD was tested by two one-sided paired t tests.",
        versions(["numpy", "wordfreq", "simplemma", "phonemizer"], settings.seed),
    ]
