"""The replication, from the published figures down to the ratings."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from orthonet.analysis.compare import document as ratings
from orthonet.analysis.compare.methods import methods as comparison_methods
from orthonet.analysis.evaluate.results import PUBLISHED, SETS, Accuracy
from orthonet.analysis.replicate.results import HIGHEST_P, SIMULATED, Replication, whose_ratings
from orthonet.core.document import Bullets, Document, Finding, Plot, Section, Table
from orthonet.measures.provenance import model_sentence
from orthonet.models.model import Model
from orthonet.report import apa, figures, methods, pictures
from orthonet.stimuli.nonwords.settings import FLANK


def describe(result: Replication) -> Document:
    table = Table("figures", result.figures, "Each published figure.", layout=_side_by_side)
    return Document(
        "The sequence encoder, replicated", [Section("", [table])], partial(_appendix, result)
    )


def _side_by_side(frame: pd.DataFrame) -> str:
    rows = [frame.columns, *frame.to_numpy()]
    return "\n".join(f"{figure:50}{paper:>17}{ours:>19}" for figure, paper, ours in rows)


def _appendix(result: Replication) -> list[Section]:
    comparison, shares = result.comparison, result.accuracy.shares()
    sets = ("words", "legal", "illegal")
    found = ", ".join(
        f"{shares[name]:.0%} of {SETS[name]}" for name in sets if shares[name] is not None
    )
    published = "{:.0%}, {:.0%} and {:.0%}".format(*map(PUBLISHED.get, sets))
    lead = f"The model reproduces {found}. The paper has {published}."
    whose, sections = whose_ratings(comparison), ratings.describe(comparison).every_section()
    return [
        Section("", [Finding(lead), Bullets(result.notes)]),
        _training_section(comparison.study.models[0], result.accuracy),
        _nonword_section(result.design, result.table_1, result.table_1_rho),
        *(
            Section(f"{whose}: {section.title}", section.blocks)
            for section in sections
            if section.title not in ("", methods.TITLE)
        ),
        methods.section(_methods(result)),
    ]


def _methods(result: Replication) -> list[str]:
    counts, lengths = result.accuracy.counts, result.design["length"]
    sentences = [
        model_sentence(result.comparison.study.models[0]),
        f"It was tested on its {counts['words']:,} words, on {counts['legal']:,} legal nonwords "
        f"from one round of substitution, on {counts['legal_5']:,} from five rounds, and on "
        f"{counts['illegal']:,} illegal nonwords, made by shuffling the letters of legal ones.",
        "A round replaced a vowel by a vowel or a consonant by a consonant, where the new letter "
        f"and up to {FLANK} on either side occurred together in a word of the corpus.",
        "A string was reproduced exactly if the right letter and its class, consonant or vowel, "
        "were the most active at every step, its end included.",
        f"The design had {len(lengths):,} nonwords of {lengths.min()} to {lengths.max()} letters, "
        "from five rounds.",
    ]
    if SIMULATED in result.notes:
        sentences.append("The ratings were simulated from a letter 4-gram and noise.")
    sentences += comparison_methods(result.comparison)
    return list(dict.fromkeys(sentences))


def _training_section(model: Model, accuracy: Accuracy) -> Section:
    common = accuracy.by_length.query("count >= 20")
    wide = common.pivot(index="length", columns="set", values="exact")
    series = {label: 100 * wide[name] for name, label in SETS.items() if name in wide}
    plot = partial(figures.lines, wide.index, series, xlabel="Letters", ylabel="Exact (%)")
    return Section(
        "Training and accuracy",
        [
            Plot(
                "learning_curve",
                partial(pictures.learning_curve, model.info["curve"]),
                "The learning curve.",
            ),
            Plot("by_length", plot, "Exact reproduction, at lengths with 20 strings or more."),
            Table("by_length", accuracy.by_length, "Accuracy by length.", rows=0),
            Table("by_syllables", accuracy.by_syllables, "Accuracy by syllables.", rows=0),
        ],
    )


def _nonword_section(design: pd.DataFrame, published: pd.DataFrame, rho: float) -> Section:
    theirs, ours = {}, {}
    for level in range(HIGHEST_P + 1):
        group = published[published["paper_P"] == level]
        theirs[str(level)] = [f"{row.item} ({row.P:.1f})" for row in group.itertuples()]
        distance = (design["P"] - level).abs().sort_values(kind="stable").head(10)
        ours[str(level)] = pd.Series(
            design.loc[distance.index[distance < 0.5], "nonword"].to_numpy()
        )
    return Section(
        "Table 1",
        [
            Table(
                "table_1_paper",
                pd.DataFrame(theirs),
                "The paper's nonwords under its P, with ours in brackets.",
            ),
            Plot(
                "table_1",
                partial(_against_table_1, published),
                f"The same nonwords. Spearman's correlation is {apa.decimal(rho)}.",
            ),
            Table(
                "table_1",
                pd.DataFrame(ours),
                "Our nonwords with P closest to each integer, and within 0.5 of it.",
            ),
            Table("nonwords", design, "The design: five rounds of substitution.", rows=0),
        ],
    )


def _against_table_1(published: pd.DataFrame) -> Figure:
    figure, axes = figures.canvas("P in the paper's Table 1", "P here")
    axes.scatter(published["paper_P"], published["P"], s=18, alpha=0.7)
    axes.set_xticks(range(HIGHEST_P + 1))
    return figure
