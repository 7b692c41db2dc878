"""The balance of a matched set, in words."""

from orthonet.report import apa
from orthonet.stimuli.match.balance import EQUIVALENCE_BOUND, FEWEST_PAIRS, Bias
from orthonet.stimuli.match.results import Matches

LABELS = {
    "length": "length",
    "syllables": "syllables",
    "old20": "OLD20",
    "n": "N",
    "ngram": "4-gram",
    "bigram": "bigram",
}


def summary(matches: Matches) -> list[str]:
    """The balance table and the LD1NN checks, as lines for a terminal."""
    lines = [f"{'':13}{'words M (SD)':>15}{'pseudowords':>15}{'d':>7}  equivalent"]
    for name, *values, d, p in matches.balance.itertuples(index=False):
        cells = (f"{values[i]:z.2f} ({values[i + 1]:.2f})".replace("nan", "-") for i in (0, 2))
        test = "" if p != p else f"{d:z7.2f}  {'yes' if p < 0.05 else 'no'}, {apa.p_value(p)}"
        lines.append(f"{LABELS.get(name, name):13}{next(cells):>15}{next(cells):>15}{test}")
    return [*lines, finding(matches), *bias_lines(matches)]


def finding(matches: Matches) -> str:
    """Which measures are shown to be equivalent."""
    balance = matches.balance
    if balance["p_equivalence"].isna().all():
        return "Equivalence cannot be tested with one word."
    bound = f"within {EQUIVALENCE_BOUND} SD"
    unsure = [
        LABELS.get(name, name) for name in balance["measure"][~(balance["p_equivalence"] < 0.05)]
    ]
    if not unsure:
        return f"Words and pseudowords are equivalent, {bound}, on all {len(balance)} measures."
    return f"Equivalence {bound} is not shown for {', '.join(unsure)}."


def bias_lines(matches: Matches) -> list[str]:
    """What LD1NN finds with one pseudoword a word, and what to do about it."""
    together, apart = matches.ld1nn_together, matches.ld1nn_apart
    if together is None or apart is None:
        return [f"LD1NN needs at least {FEWEST_PAIRS} words."]
    lines = [
        f"LD1NN, a word and its pseudoword in different lists: {_bias(apart)}.",
        f"LD1NN, both in one list: {_bias(together)}.",
    ]
    if together.p < 0.05 and together.z < 0:
        lines.append("Keep them apart, as orthonet trials does, or lower --keep.")
    return lines


def _bias(bias: Bias) -> str:
    odds = "" if bias.odds is None else f"odds {bias.odds:.2f}, "
    verdict = "biased" if bias.p < 0.05 else "no bias found"
    return f"{verdict} ({odds}z = {bias.z:z.2f}, {apa.p_value(bias.p)})"
