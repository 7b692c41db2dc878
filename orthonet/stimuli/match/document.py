"""The balance of a matched set, its distributions and its pseudowords."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from orthonet.core import examples, say
from orthonet.core.document import Block, Bullets, Document, Finding, Plot, Section, Table
from orthonet.measures.registry import label, title
from orthonet.report import apa, methods
from orthonet.stimuli.match.balance import EQUIVALENCE_BOUND, FEWEST_PAIRS, Bias
from orthonet.stimuli.match.results import Matches

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BALANCE = (
    "d is the pseudowords' mean minus the {}s', in standard deviations. A small p shows "
    f"that d lies within {EQUIVALENCE_BOUND} of zero (two one-sided paired t tests)."
)
_LD1NN = (
    "LD1NN (Keuleers and Brysbaert, 2011) guesses whether each string is a word from the most "
    "similar strings seen before it, knowing nothing of the language. Odds of 1 mean that "
    "this does not help. It is run on the words and the first pseudoword of each."
)
_ALPHA = 0.05


def describe(matches: Matches) -> Document:
    """The summary that is printed, with the rest of the page as its appendix."""
    headings = {"p_equivalence": "p"}
    for kind in (matches.baseline, "pseudoword"):
        headings[f"{kind}s_mean"] = f"{kind.capitalize()}s, M"
        headings[f"{kind}s_sd"] = f"{kind.capitalize()}s, SD"
    titles = {name: title(name, first=True) for name in matches.balance["measure"]}
    table = partial(Table, rows=500, digits=2, headings=headings, cells={"measure": titles})
    caption = _BALANCE.format(matches.baseline)
    blocks: list[Block] = [table("balance", matches.balance, caption, layout=_balance_lines)]
    if matches.by_cell is not None:
        caption = "The same within each condition, in SDs of its own strings."
        blocks.append(table("balance_by_cell", matches.by_cell, caption, layout=_cell_lines))
        if (matches.by_cell["d"].abs() > 2 * EQUIVALENCE_BOUND).any():
            blocks.append(say("Few strings with many neighbours pass the screens. See {allow}."))
    section = Section("", [*blocks, Finding(_finding(matches)), *_bias_lines(matches)])
    return Document("Matched pseudowords", [section], partial(_appendix, matches))


def _appendix(matches: Matches) -> list[Section]:
    sections, caption = [], "{}."
    if matches.baseline == "word":
        sections.append(Section("", [_LD1NN]))
        caption = "{}: each word counts once for each of its pseudowords."
    plots = [
        Plot(name, partial(_distribution, matches, name), caption.format(title(name, first=True)))
        for name in matches.balance["measure"]
        if name != "length"
    ]
    by_word = matches.table.groupby("word", sort=False)["pseudoword"]
    listing = by_word.agg(" ".join).rename("pseudowords").reset_index()
    tables = [
        Table("by_word", listing, "Each word's pseudowords, the closest first.", rows=200),
        Table("pseudowords", matches.table, "Every pseudoword with its measures.", rows=0),
    ]
    return [
        *sections,
        Section("Distributions", plots),
        Section("Pseudowords", tables),
        methods.section(matches.methods),
        Section("How they were made", [Bullets(matches.notes)]),
    ]


def _distribution(matches: Matches, name: str) -> "Figure":
    from orthonet.report import figures

    kinds = (matches.baseline, "pseudoword")
    series = {f"{kind}s": matches.table[f"{name}_{kind}"] for kind in kinds}
    figure = figures.histograms(series, xlabel=title(name, first=True), ylabel="Pairs", bins=20)
    figure.set_size_inches(6, 2.6)
    return figure


def _balance_lines(balance: pd.DataFrame) -> str:
    first = balance.columns[1].replace("_mean", " M (SD)")
    lines = [f"{'':13}{first:>15}{'pseudowords':>15}{'d':>7}  equivalent"]
    for name, words_mean, words_sd, mean, sd, d, p in balance.itertuples(index=False):
        line = (
            f"{label(name):13}{_mean_and_sd(words_mean, words_sd):>15}{_mean_and_sd(mean, sd):>15}"
        )
        if pd.notna(p):
            line += f"{d:z7.2f}  {_verdict(d, p)}, {apa.p_value(p)}"
        lines.append(line)
    return "\n".join(lines)


def _verdict(d: float, p: float) -> str:
    if p < _ALPHA:
        return "yes"
    return "too few items to show" if abs(d) < EQUIVALENCE_BOUND else "no"


def _mean_and_sd(mean: float, sd: float) -> str:
    return f"{mean:z.2f} ({sd:.2f})".replace("nan", "-")


def _cell_lines(by_cell: pd.DataFrame) -> str:
    return "".join(
        f"\n{cell}\n{_balance_lines(balance.drop(columns='cell'))}\n"
        for cell, balance in by_cell.groupby("cell", sort=False)
    )


def _finding(matches: Matches) -> str:
    """Which measures are shown to be equivalent."""
    balance, by_cell = matches.balance, matches.by_cell
    if balance["p_equivalence"].isna().all():
        return "Equivalence cannot be tested with one word."
    bound = f"within {EQUIVALENCE_BOUND} SD"
    unproven = [label(name) for name in _not_equivalent(balance)["measure"]]
    if by_cell is not None:
        unproven = [f"{name} overall" for name in unproven]
        for name, cells in _not_equivalent(by_cell).groupby("measure", sort=False)["cell"]:
            where = (
                "any condition" if len(cells) == by_cell["cell"].nunique() else examples(cells, 4)
            )
            unproven.append(f"{label(str(name))} in {where}")
    if unproven:
        separator = ", " if by_cell is None else "; "
        return f"Equivalence {bound} is not shown for {separator.join(unproven)}."
    if by_cell is not None:
        bound += " overall and in each condition"
    sets = f"{matches.baseline.title()}s and pseudowords"
    return f"{sets} are equivalent, {bound}, on all {len(balance)} measures."


def _not_equivalent(balance: pd.DataFrame) -> pd.DataFrame:
    """The rows whose test failed, or could not be made."""
    return balance[~(balance["p_equivalence"] < _ALPHA)]


def _bias_lines(matches: Matches) -> list[str]:
    """What LD1NN finds with one pseudoword a word, and what to do about it."""
    if matches.baseline != "word":
        return []
    together, apart = matches.ld1nn_together, matches.ld1nn_apart
    if together is None or apart is None:
        return [f"LD1NN needs at least {FEWEST_PAIRS} words."]
    lines = [
        f"LD1NN, a word and its pseudoword in different lists: {_bias(apart)}.",
        f"LD1NN, both in one list: {_bias(together)}.",
    ]
    if together.p < _ALPHA and together.z < 0:
        lines.append(say("Keep them apart, or let {keep} start at 0. A Latin square joins them."))
    return lines


def _bias(bias: Bias) -> str:
    odds = "" if bias.odds is None else f"odds {bias.odds:.2f}, "
    verdict = "biased" if bias.p < _ALPHA else "no bias found"
    return f"{verdict} ({odds}z = {bias.z:z.2f}, {apa.p_value(bias.p)})"
