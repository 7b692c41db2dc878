"""A sweep's conditions side by side, as a table and a plot."""

import pandas as pd
from matplotlib.figure import Figure

from orthonet.core.files import as_bytes
from orthonet.report import figures
from orthonet.stats.estimates import mean_interval
from orthonet.tables.writing import to_csv

MOST_CONDITIONS_DRAWN = 60
COUNTS = ("steps_taken", "items", "train_tokens")
COLUMNS = ["condition", "measure", "jobs", "mean", "low", "high"]


def summarise(settings: pd.DataFrame, results: pd.DataFrame) -> dict[str, bytes | str]:
    """Each condition's means and t intervals over its seeds or splits, as files by name."""
    varied = settings.drop(columns=["seed", "split"], errors="ignore").astype(str)
    varied = varied.loc[:, varied.nunique() > 1]
    labels = [
        ", ".join(f"{name}={row[name]}" for name in varied.columns) or "all jobs"
        for _, row in varied.iterrows()
    ]
    # A font cannot draw the odd bytes that a file's name may have.
    labels = [as_bytes(label).decode() for label in labels]
    measures = results.drop(columns=list(COUNTS), errors="ignore").astype(float)
    rows = []
    for condition, group in measures.groupby(pd.Series(labels), sort=False):
        for measure, values in group.items():
            if values.notna().any():
                mean = mean_interval(values.dropna())
                rows.append((condition, measure, values.count(), mean.value, mean.low, mean.high))
    summary = pd.DataFrame(rows, columns=COLUMNS)
    files: dict[str, bytes | str] = {"summary.csv": to_csv(summary)}
    if rows:
        files["summary.png"] = figures.render(_plot(summary), "png")
    return files


def _plot(summary: pd.DataFrame) -> Figure:
    conditions = list(summary["condition"].unique())
    shown, measures = conditions[:MOST_CONDITIONS_DRAWN], summary["measure"].unique()
    width = 1.6 * len(measures) + 0.08 * max(map(len, shown)) + 0.6
    figure, panels = figures.panels(len(measures), size=(width, 1.3 + 0.3 * len(shown)))
    for axes, measure in zip(panels, measures, strict=True):
        part = summary[summary["measure"] == measure].set_index("condition").reindex(shown)
        axes.hlines(range(len(shown)), part["low"].astype(float), part["high"].astype(float))
        axes.plot(part["mean"], range(len(shown)), "o", ms=5)
        axes.set_yticks(range(len(shown)), shown if axes is panels[0] else [""] * len(shown))
        axes.set(title=measure, ylim=(len(shown) - 0.5, -0.5))
        axes.locator_params("x", nbins=2)
    part_of = f" (the first {len(shown)} conditions)" if len(shown) < len(conditions) else ""
    figure.supxlabel(f"Means with 95% intervals{part_of}", fontsize=10)
    return figure
