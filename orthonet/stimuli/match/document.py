"""The page that ``match --report`` writes."""

from pathlib import Path

from orthonet.core.files import PathLike
from orthonet.report import figures
from orthonet.report.page import Bullets, Plot, Section, Table, write_report
from orthonet.stimuli.match.balance import EQUIVALENCE_BOUND
from orthonet.stimuli.match.results import Matches
from orthonet.stimuli.match.sentences import LABELS, bias_lines, finding


def write_match_report(matches: Matches, out: PathLike) -> Path:
    """Write the page, with its figures and tables beside it, and return its path."""
    balance = Table(
        "balance",
        matches.balance,
        "d is the pseudowords' mean minus the words', in standard deviations. A small p shows "
        f"that d lies within {EQUIVALENCE_BOUND} of zero (two one-sided paired t tests).",
    )
    explanation = (
        "LD1NN (Keuleers and Brysbaert, 2011) guesses whether each string is a word from the most "
        "similar strings seen before it, knowing nothing of the language. Odds of 1 mean that "
        "this does not help. It is run on the words and the first pseudoword of each."
    )
    measures = [name for name in matches.balance["measure"] if name != "length"]
    stimuli = matches.table[["word", "pseudoword", "edits"]].groupby("word", sort=False)
    listing = stimuli["pseudoword"].agg(" ".join).rename("pseudowords").reset_index()
    sections = [
        Section("Balance", [balance, explanation, Bullets(bias_lines(matches))]),
        Section("Distributions", [_distribution(matches, name) for name in measures]),
        Section(
            "Pseudowords",
            [
                Table("by_word", listing, "Each word's pseudowords, the closest first.", rows=200),
                Table("pseudowords", matches.table, "Every pseudoword with its measures.", rows=0),
            ],
        ),
        Section("How they were made", [Bullets(matches.notes)]),
    ]
    return write_report(out, title="Matched pseudowords", lead=finding(matches), sections=sections)


def _distribution(matches: Matches, name: str) -> Plot:
    label = LABELS.get(name, name)
    series = {
        "words": matches.table[f"{name}_word"],
        "pseudowords": matches.table[f"{name}_pseudoword"],
    }
    figure = figures.histograms(series, xlabel=label, ylabel="Pairs", bins=20)
    figure.set_size_inches(6, 2.6)
    return Plot(name, figure, f"{label}: each word counts once for each of its pseudowords.")
