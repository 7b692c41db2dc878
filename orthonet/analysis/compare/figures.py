"""The paper's Figures 2 and 3, and the measures side by side."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from orthonet.analysis.compare.results import Agreement
from orthonet.analysis.compare.study import RatingStudy
from orthonet.core.wording import capital
from orthonet.report.figures import COLOURS, canvas
from orthonet.stats.anova import Anova
from orthonet.stats.estimates import mean_interval, t_margin
from orthonet.stats.regression import Regression

MOST_LINES = 40
MOST_POINTS = 2000
_MOST_LABELS, _MOST_LARGE_DOTS = 25, 150
_DENSITY = LinearSegmentedColormap.from_list("density", ["#CFE3F2", COLOURS[5], "#08306B"])


def by_rating(study: RatingStudy, anova: Anova) -> Figure:
    """Figure 2: the predictor's mean at each rating level, over raters."""
    xlabel = f"Quantile bin of {_rating(study)}" if anova.binned else _rating(study, first=True)
    figure, axes = canvas(xlabel, f"Mean {study.title(study.predictor)}")
    levels, means = anova.means.columns.to_numpy(float), anova.means.to_numpy()
    if len(means) <= MOST_LINES:
        axes.plot(levels, means.T, color="0.8", linewidth=0.7)
    intervals = [mean_interval(column) for column in means.T]
    centre, high = np.array([(mean.value, mean.high) for mean in intervals]).T
    axes.errorbar(levels, centre, high - centre, color=COLOURS[0], marker="o", capsize=3, zorder=3)
    axes.set_xticks(levels, [f"{level:g}" for level in levels])
    axes.margins(x=0.25 if len(levels) == 2 else 0.06)
    return figure


def by_item(study: RatingStudy, fit: Regression) -> Figure:
    """Figure 3: each item's mean rating against the predictor, with the fitted line."""
    x, y = study.values, study.trials.item_means
    ylabel = _rating(study, first=True) if study.item_means else f"Mean {_rating(study)}"
    figure, axes = canvas(study.title(study.predictor, first=True), ylabel, size=(6.0, 4.4))
    if len(x) > MOST_POINTS:
        cells = axes.hexbin(x, y, gridsize=(45, 22), mincnt=1, bins="log", cmap=_DENSITY)
        figure.colorbar(cells, label="Items")
    else:
        few = len(x) <= _MOST_LARGE_DOTS
        axes.scatter(x, y, s=22 if few else 11, alpha=0.8 if few else 0.5, linewidths=0)
    if len(x) <= _MOST_LABELS:
        axes.margins(0.1)
        for item, point in zip(study.trials.items, zip(x, y, strict=True), strict=True):
            axes.annotate(item[:20], point, (4, 3), textcoords="offset points", fontsize=8)
    grid = np.linspace(x.min(), x.max())
    line = fit.intercept + fit.slope * grid
    margin = t_margin(fit.df) * fit.slope_se * np.sqrt(x.var() + (grid - x.mean()) ** 2)
    axes.plot(grid, line, color=COLOURS[1])
    axes.fill_between(grid, line - margin, line + margin, color=COLOURS[1], alpha=0.15, linewidth=0)
    return figure


def by_measure(study: RatingStudy, measures: Sequence[Agreement]) -> Figure:
    """Each measure's correlation with the item means. The first is the predictor."""
    found = {entry.measure: entry.correlation for entry in measures if entry.correlation}
    figure, axes = canvas(
        f"Correlation with the mean {study.noun}s", size=(6.0, 0.9 + 0.3 * len(found))
    )
    axes.axvline(0, color="0.7", linewidth=0.8)
    for row, (name, correlation) in enumerate(found.items()):
        colour = COLOURS[1] if name == measures[0].measure else COLOURS[0]
        axes.plot(correlation.r, row, "o", color=colour)
        if correlation.low is not None and correlation.high is not None:
            axes.hlines(row, correlation.low, correlation.high, color=colour)
    axes.set_yticks(range(len(found)), [study.title(name, first=True) for name in found])
    axes.set_ylim(len(found) - 0.5, -0.5)
    return figure


def _rating(study: RatingStudy, *, first: bool = False) -> str:
    """What the file calls its responses, if that fits on an axis."""
    name = study.rating_name if 0 < len(study.rating_name) <= 30 else "rating"
    name = study.noun if study.timed else name.replace("_", " ")
    name = f"simulated {name}" if study.simulated else name
    return capital(name) if first else name
