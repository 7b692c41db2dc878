"""The interaction plot, and the plots of residuals."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import stats

from orthonet.analysis.factorial import sentences
from orthonet.analysis.factorial.results import Analysis
from orthonet.report import figures

MOST_PANELS = 6
_MOST_POINTS = 5000
_MOST_BINS, _FEWEST_IN_A_BIN = 30, 5
_MARKERS = "osD^vP"
# The labels of all panels' levels are slanted if they have more letters than this.
_LETTERS_ACROSS = 45
# How far apart the lines' points are drawn, so that their intervals do not hide one another.
_DODGE = 0.1
# The intervals for the factor along the axis, and for that of the lines.
_BARS: tuple[dict[str, Any], ...] = ({"linewidth": 7, "alpha": 0.35}, {"linewidth": 1.2})
_OBSERVED: dict[str, Any] = {"marker": "x", "linestyle": "", "color": "black", "markersize": 4}


def interaction(analysis: Analysis) -> Figure:
    """The first factor along the axis, the second as lines, and any others as panels."""
    levels = analysis.means.index.to_frame(index=False)
    along, *others = _in_plot_order(analysis)
    ticks = list(levels[along].cat.categories)
    lines = list(levels[others[0]].cat.categories) if others else [""]
    cells = analysis.means.reset_index(drop=True).assign(
        x=levels[along].cat.codes,
        line=levels[others[0]] if others else "",
        panel=levels[others[1:]].astype(str).agg(", ".join, axis=1) if others[1:] else "",
    )
    # The endings of the intervals' columns. With one factor there are only low and high.
    intervals = [f"_{along}", f"_{others[0]}"] if others else [""]
    titles = list(cells["panel"].unique())
    figure, panels = figures.panels(len(titles), size=(min(4.2 + 2.2 * len(titles), 13), 3.9))
    slant: dict[str, Any] = {}
    if len("".join(ticks)) * len(titles) > _LETTERS_ACROSS:
        slant = {"rotation": 30, "ha": "right"}
    handles = {}
    for axes, title in zip(panels, titles, strict=True):
        axes.sharey(panels[0])
        for number, line in enumerate(lines):
            points = cells[(cells["panel"] == title) & (cells["line"] == line)]
            x = points["x"] + _DODGE * (number - (len(lines) - 1) / 2)
            handles[line] = _draw_means(axes, x, points, intervals, number)
        axes.set_xticks(range(len(ticks)), ticks, **slant)
        axes.set(xlim=(-0.5, len(ticks) - 0.5), xlabel=sentences.worded(along), title=title)
    panels[0].set_ylabel(sentences.response(analysis, first=True))
    if others:
        name = sentences.worded(others[0])
        figure.legend(handles.values(), lines, title=name, loc="outside right upper", frameon=False)
    _explain_marks(figure, [along, *others[:1]])
    return figure


def panel_count(analysis: Analysis) -> int:
    of_panels = _in_plot_order(analysis)[2:]
    return len(analysis.grid.cells[of_panels].drop_duplicates()) if of_panels else 1


def _in_plot_order(analysis: Analysis) -> list[str]:
    """A factor that was added unasked comes last."""
    return sorted(map(str, analysis.design.factors), key=lambda name: name == analysis.added_factor)


def _draw_means(
    axes: Axes, x: pd.Series, points: pd.DataFrame, intervals: list[str], number: int
) -> Line2D:
    """One line of the plot, which is returned for the legend."""
    colour = figures.COLOURS[number % len(figures.COLOURS)]
    for ending, bar in zip(intervals, _BARS, strict=False):
        axes.vlines(x, points[f"low{ending}"], points[f"high{ending}"], color=colour, **bar)
    marker, joined = _MARKERS[number % len(_MARKERS)], "-" if len(intervals) > 1 else ""
    (line,) = axes.plot(x, points["mean"], marker=marker, linestyle=joined, color=colour)
    axes.plot(x, points["observed"], **_OBSERVED)
    return line


def _explain_marks(figure: Figure, factors: list[str]) -> None:
    marks = {"observed mean": Line2D([], [], **_OBSERVED)}
    for name, bar in zip(factors, _BARS, strict=False):
        marks[f"for comparing\n{name.replace('_', ' ')}"] = Line2D(
            [], [], color="0.3", solid_capstyle="butt", **bar
        )
    figure.legend(marks.values(), marks, loc="outside right lower", frameon=False)


def residuals(analysis: Analysis) -> Figure:
    """Residuals against fitted values, and against the normal distribution's quantiles."""
    fitted = analysis.fit.fitted
    errors = analysis.outcome - fitted
    if analysis.logistic:
        return _binned_residuals(fitted, errors)
    figure, (by_fit, normal) = figures.panels(2, size=(8.5, 3.6))
    step = len(errors) // _MOST_POINTS + 1
    by_fit.scatter(fitted[::step], errors[::step], s=5, alpha=0.3, linewidths=0, rasterized=True)
    by_fit.axhline(0, color="black", linewidth=0.8)
    by_fit.set(xlabel=f"Fitted {analysis.design.formula.response}", ylabel="Residual")
    (expected, observed), (slope, intercept, _) = stats.probplot(errors)
    normal.scatter(expected, observed, s=5, linewidths=0, rasterized=True)
    normal.axline((0, intercept), slope=slope, color="black", linewidth=0.8)
    normal.set(xlabel="Quantile of the normal distribution", ylabel="Residual")
    return figure


def _binned_residuals(fitted: np.ndarray, errors: np.ndarray) -> Figure:
    """Single residuals of zeros and ones show nothing, so trials of like fit are averaged."""
    bin_count = min(_MOST_BINS, len(fitted) // _FEWEST_IN_A_BIN + 1)
    bins = pd.Series(fitted).rank(method="first") * bin_count // (len(fitted) + 1)
    trials = pd.DataFrame({"fitted": fitted, "error": errors, "variance": fitted * (1 - fitted)})
    means, sizes = trials.groupby(bins).mean(), trials.groupby(bins).size()
    figure, axes = figures.canvas("Fitted probability", "Mean residual")
    margin = 2 * np.sqrt(means["variance"] / sizes)
    axes.fill_between(means["fitted"], -margin, margin, color="0.9")
    axes.axhline(0, color="black", linewidth=0.8)
    axes.scatter(means["fitted"], means["error"], s=16, zorder=3)
    return figure
