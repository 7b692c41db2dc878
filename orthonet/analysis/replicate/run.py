"""The first paper in one go, beside its published figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from orthonet.analysis.compare import document as compare_report
from orthonet.analysis.compare.results import Comparison
from orthonet.analysis.compare.run import rate_compare
from orthonet.analysis.evaluate.run import PUBLISHED, SETS, Accuracy, evaluate
from orthonet.analysis.replicate.published import table_1
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.progress import Progress, silent
from orthonet.lexicon.syllables import count_syllables
from orthonet.measures.scores import score
from orthonet.models.loading import ModelSource, load_model
from orthonet.models.model import Model
from orthonet.report import apa, figures, pictures
from orthonet.report.page import Bullets, Plot, Section, Table, write_report
from orthonet.responses.ratings import read_ratings
from orthonet.stats.estimates import correlation
from orthonet.stats.simulation import simulate_ratings
from orthonet.stimuli.nonwords.run import make_nonwords
from orthonet.training.run import train

HIGHEST_P = 4
SIMULATED = (
    "The paper's ratings were never published. The ratings here are simulated from a letter "
    "4-gram and noise. They show the analysis at work, and say nothing about people."
)


@dataclass(frozen=True)
class Replication:
    """``figures`` has each published ``figure`` as the ``paper`` prints it, beside ``ours``."""

    figures: pd.DataFrame
    accuracy: Accuracy
    comparison: Comparison = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)


def replicate(
    *,
    out: PathLike = "replication",
    model: ModelSource = None,
    ratings: PathLike | Sequence[PathLike] | pd.DataFrame | None = None,
    recipe: str = "fast",
    seed: int = defaults.SEED,
    device: str = "cpu",
    progress: Progress = silent,
    **how: Any,
) -> Replication:
    """Train (unless given a ``model``), test, make the 600 nonwords and compare with ratings.

    Without ``ratings``, nine raters are simulated. ``how`` takes the options of ``rate_compare``
    that say how to read them. The model and the report are written to the folder ``out``.
    """
    if model is not None and recipe != "fast":
        raise OrthonetError("--model is used in place of training. Leave out --recipe.")
    if ratings is None and how:
        raise OrthonetError(f"--{next(iter(how))} says how to read --ratings. Give that too.")
    compare_report.check_folder(out)
    if ratings is not None:
        read_ratings(ratings, **how)  # A fault in the file should not wait for the training.
    if model is None:
        path = Path(out, "model.safetensors")
        settings: dict[str, Any] = {"recipe": recipe, "seed": seed, "device": device}
        model = train(out=path, progress=progress, **settings).model
    model = load_model(model)

    published, rho = table_1(model)
    accuracy = evaluate(model, seed=seed, progress=progress)
    design = make_nonwords(model.corpus, iterations=5, seed=seed)
    scores = score(design["nonword"], model, measures=["correct", "P", "ngram"])
    notes = [model.note, *model.corpus.notes, *design.attrs.pop("notes")]
    design = design.assign(correct=scores["correct"], P=scores["P"])
    if ratings is None:
        ratings = simulate_ratings(design["nonword"].tolist(), scores["ngram"], seed=seed)
        notes.append(SIMULATED)
    comparison = rate_compare(
        ratings, model=model, max_p=HIGHEST_P, seed=seed, progress=progress, **how
    )
    rows = [*_model_figures(model, accuracy, design), *_rating_figures(comparison)]
    rows.append(("P against Table 1, Spearman", "", apa.decimal(rho)))
    beside = pd.DataFrame(rows, columns=["figure", "paper", "ours"])

    whose = "Simulated ratings" if comparison.study.simulated else "Ratings"
    sections = [
        Section(
            "Beside the paper",
            [
                Table("figures", beside, "Each published figure."),
                Bullets(list(dict.fromkeys(notes))),
            ],
        ),
        _training_section(model, accuracy),
        _nonword_section(design, published, rho),
        *(Section(f"{whose}: {s.title}", s.blocks) for s in compare_report.sections(comparison)),
    ]
    shares = accuracy.shares()
    found = [
        f"{shares[n]:.0%} of {SETS[n]}"
        for n in ("words", "legal", "illegal")
        if shares[n] is not None
    ]
    lead = f"The model reproduces {', '.join(found)}. The paper has 89%, 76% and 24%."
    write_report(out, title="The sequence encoder, replicated", lead=lead, sections=sections)
    return Replication(
        beside, accuracy, comparison, tuple(dict.fromkeys([*notes, *comparison.notes]))
    )


def _model_figures(model: Model, accuracy: Accuracy, design: pd.DataFrame) -> list[tuple[str, ...]]:
    long = accuracy.by_syllables.query("syllables > 1")
    sizes = long.groupby("set")["count"].sum()
    exact = (long["count"] * long["exact"]).groupby(long["set"]).sum() / sizes
    multisyllabic = count_syllables(design["nonword"].tolist(), model.corpus) > 1
    return [
        ("Words in the corpus", "74,265", f"{len(model.corpus.words):,}"),
        ("Multisyllabic words", "68,945", f"{sizes.get('words', 0):,}"),
        *(
            (f"Exact: {label}", f"{PUBLISHED[name]:.0%}", _percent(accuracy.shares()[name]))
            for name, label in SETS.items()
        ),
        ("Exact: multisyllabic words", "88%", _percent(exact.get("words"))),
        ("Exact: multisyllabic legal nonwords", "75%", _percent(exact.get("legal"))),
        ("Nonwords in the design", "600", str(len(design))),
        ("Multisyllabic among them", "571", str(multisyllabic.sum())),
        (f"With P above {HIGHEST_P}", "3", str((design["P"] > HIGHEST_P).sum())),
        (
            "Variance of their P that length explains",
            "17.2%",
            _percent(correlation(design["length"], design["P"]).r ** 2),
        ),
    ]


def _rating_figures(comparison: Comparison) -> list[tuple[str, ...]]:
    alpha, anova, fit = comparison.alpha, comparison.anova, comparison.regression
    rows = [
        ("Cronbach's alpha", ".87", alpha and apa.decimal(alpha.value)),
        (
            "ANOVA",
            "F(4, 32) = 38.64",
            anova and f"F({anova.df1:g}, {anova.df2:g}) = {anova.F:.2f}",
        ),
        ("Variance that P explains", "14.5%", _percent(fit and fit.r2)),
        ("Variance that length explains", "5.1%", _percent(comparison.length_r2["rating"])),
    ]
    whose = "Simulated ratings" if comparison.study.simulated else "Ratings"
    return [(f"{whose}: {name}", paper, ours or "undefined") for name, paper, ours in rows]


def _training_section(model: Model, accuracy: Accuracy) -> Section:
    common = accuracy.by_length.query("count >= 20")
    wide = common.pivot(index="length", columns="set", values="exact")
    series = {label: 100 * wide[name] for name, label in SETS.items() if name in wide}
    plot = figures.lines(wide.index, series, xlabel="Letters", ylabel="Exact (%)")
    return Section(
        "Training and accuracy",
        [
            Plot(
                "learning_curve",
                pictures.learning_curve(model.info["curve"]),
                "The learning curve.",
            ),
            Plot("by_length", plot, "Exact reproduction, at lengths with 20 strings or more."),
            Table("by_length", accuracy.by_length, "Accuracy by length.", rows=0),
            Table("by_syllables", accuracy.by_syllables, "Accuracy by syllables.", rows=0),
        ],
    )


def _nonword_section(design: pd.DataFrame, published: pd.DataFrame, rho: float) -> Section:
    figure, axes = figures.canvas("P in the paper's Table 1", "P here")
    axes.scatter(published["paper_P"], published["P"], s=18, alpha=0.7)
    axes.set_xticks(range(HIGHEST_P + 1))
    theirs, ours = {}, {}
    for level, group in published.groupby("paper_P"):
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
                figure,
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


def _percent(share: Any) -> str:
    return "undefined" if share is None or np.isnan(share) else apa.percent(share)
