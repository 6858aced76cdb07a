"""Draws the figures of an audit.

They can be read without colour: position and shape carry the meaning, and colour only repeats it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.report.drawing import Drawing
from qa_audit.report.figures.languages import languages_plot
from qa_audit.report.figures.layout import (
    DEFAULT_ROW_HEIGHT,
    create_panels,
    draw_bars,
    label_panels,
)
from qa_audit.report.figures.slope import slope_plot
from qa_audit.report.figures.style import (
    BLUE,
    ORANGE,
    VERMILION,
    render_figure,
    warn_of_missing_fonts,
)
from qa_audit.report.file_names import impact_figure_name
from qa_audit.report.tables.languages import caution_on_languages, language_grid
from qa_audit.report.verdicts import sorted_by_best_share

_RATER_COLOURS = (BLUE, VERMILION, "#009E73", "#CC79A7", ORANGE, "#56B4E9", "#000000", "#777777")
_RATER_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")


def draw_figures(results: Results, image_formats: Sequence[str]) -> Iterator[Drawing]:
    """Yield every figure. The results must be anonymised, and have one scale and some ratings."""
    text = figure_text(results)
    warn_of_missing_fonts(text)
    draw = partial(
        render_figure, text=text, image_formats=image_formats, signature=results.signature
    )
    best_label = results.benchmarks[0].labels[-1]
    for name, (plot, caption) in PLOTS.items():
        yield draw(name, caption.format(best_label=best_label), partial(plot, results))
    if grid := language_grid(results):
        caption = f"The share of {grid.label} in each language, with its 95% interval."
        caption += f" {caution_on_languages(grid)}"
        yield draw("languages", caption, partial(languages_plot, grid))
    for benchmark in results.benchmarks:
        impact = benchmark.impact
        if impact and impact.valid_items:
            caption = (
                f"The models in order of their scores on {benchmark.shown_name}: on all audited "
                f"items (left), and on the valid ones (right). {impact.conclusion}"
            )
            yield draw(impact_figure_name(impact.benchmark), caption, partial(slope_plot, impact))


def figure_text(results: Results) -> str:
    """Return all the user's words that the figures show, so that fonts can be chosen for them."""
    words = []
    for benchmark in results.benchmarks:
        words += [
            benchmark.title,
            benchmark.language or "",
            benchmark.family or "",
            *benchmark.labels,
        ]
        if benchmark.impact:
            words.append(benchmark.impact.measure)
            words += [model.model for model in benchmark.impact.models]
    return "".join(words)


def proportions_plot(results: Results) -> Figure:
    benchmarks = sorted_by_best_share(results)
    labels = benchmarks[0].labels
    names = [benchmark.title for benchmark in benchmarks]
    figure, panels = create_panels(names, labels)
    colours = [VERMILION, *(ORANGE for _ in labels[1:-1]), BLUE]
    for panel, label, colour in zip(panels, labels, colours, strict=True):
        shares = [benchmark.proportions[label] for benchmark in benchmarks]
        draw_bars(panel, [100 * (share.value or 0) for share in shares], colour)
        _draw_intervals(panel, [share.times(100) for share in shares], "black")
    _label_percent_panels(figure, panels, names)
    return figure


def raters_plot(results: Results) -> Figure:
    benchmarks = sorted_by_best_share(results)
    labels = benchmarks[0].labels
    names = [benchmark.title for benchmark in benchmarks]
    raters = sorted(
        {result.rater for benchmark in benchmarks for result in benchmark.by_rater},
        # This puts R2 before R10.
        key=lambda rater: (len(rater), rater),
    )
    has_legend = len(raters) <= len(_RATER_MARKERS)
    point_style: dict[str, Any]
    if has_legend:
        row_height = max(DEFAULT_ROW_HEIGHT, 0.05 * len(raters))
        point_style = {
            "hue": "rater",
            "style": "rater",
            "palette": dict(zip(raters, _RATER_COLOURS, strict=False)),
            "markers": dict(zip(raters, _RATER_MARKERS, strict=False)),
        }
    else:
        # With more raters than markers, all are drawn alike. That still shows their spread.
        row_height = DEFAULT_ROW_HEIGHT
        point_style = {"color": BLUE, "alpha": 0.5}
    figure, panels = create_panels(
        names, labels, has_legend=has_legend, preferred_row_height=row_height
    )
    for panel, label in zip(panels, labels, strict=True):
        _draw_stripes(panel, len(names))
        sns.scatterplot(
            _rater_points(benchmarks, raters, label),
            x="share",
            y="row",
            s=9,
            linewidth=0,
            legend=False,
            clip_on=False,
            ax=panel,
            **point_style,
        )
    _label_percent_panels(figure, panels, names)
    if has_legend:
        _add_rater_legend(figure, raters)
    return figure


def _rater_points(
    benchmarks: Sequence[BenchmarkResult], raters: Sequence[str], label: str
) -> pd.DataFrame:
    """Return a point for each rater's share of the label in each benchmark."""
    # Each rater has a different height within a row, so that equal shares do not hide each other.
    offsets = {
        rater: 0.66 * ((index + 0.5) / len(raters) - 0.5) for index, rater in enumerate(raters)
    }
    points = []
    for row, benchmark in enumerate(benchmarks):
        for result in benchmark.by_rater:
            percentage = 100 * (result.proportions[label].value or 0)
            points.append((percentage, row + offsets[result.rater], result.rater))
    return pd.DataFrame(points, columns=["share", "row", "rater"])


def _add_rater_legend(figure: Figure, raters: Sequence[str]) -> None:
    symbols = [
        Line2D([], [], color=colour, marker=marker, markersize=3, linestyle="")
        for colour, marker in zip(_RATER_COLOURS, _RATER_MARKERS, strict=True)
    ]
    figure.legend(
        symbols[: len(raters)],
        raters,
        loc="upper right",
        ncols=len(raters),
        handlelength=1.2,
        frameon=False,
        borderpad=0.2,
        borderaxespad=0.2,
        handletextpad=0,
        columnspacing=0.7,
    )


def alpha_plot(results: Results) -> Figure:
    benchmarks = [benchmark for benchmark in results.benchmarks if benchmark.items]
    benchmarks.sort(key=_highest_alpha_first)
    names = [benchmark.title for benchmark in benchmarks]
    alphas = [benchmark.alpha for benchmark in benchmarks]
    values = [alpha.value for alpha in alphas if alpha.value is not None]
    lower_bounds = [alpha.low for alpha in alphas if alpha.low is not None]
    lowest = min([0.0, *values, *lower_bounds])

    figure, (panel,) = create_panels(names, [""])
    _draw_stripes(panel, len(names))
    panel.axvline(0, color="0.4", linewidth=0.6)
    _draw_intervals(panel, alphas, BLUE)
    sns.scatterplot(
        x=values, y=range(len(values)), color=BLUE, s=14, linewidth=0, zorder=3, ax=panel
    )
    for row in range(len(values), len(names)):
        panel.text((lowest + 1) / 2, row, "undefined", ha="center", va="center", color="0.35")
    panel.set_xlim(lowest - 0.04, 1.04)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(lowest, 1)
    panel.set_xticks([tick for tick in ticks if lowest - 0.04 <= tick <= 1.001])
    label_panels(figure, [panel], names, f"Krippendorff's α ({results.parameters.metric})")
    return figure


# Each figure's name, with the function that draws it and its caption.
PLOTS: dict[str, tuple[Callable[[Results], Figure], str]] = {
    "proportions": (
        proportions_plot,
        "The share of each label, with its 95% interval. The benchmarks are ordered by their "
        "share of {best_label}.",
    ),
    "raters": (
        raters_plot,
        "The share of each label for each rater. The benchmarks are ordered by their share of "
        "{best_label}.",
    ),
    "alpha": (alpha_plot, "Agreement between raters: Krippendorff's α with its 95% interval."),
}


def _highest_alpha_first(benchmark: BenchmarkResult) -> float:
    """Return a sort key that puts the highest alpha first, and an undefined one last."""
    return math.inf if benchmark.alpha.value is None else -benchmark.alpha.value


def _draw_intervals(panel: Axes, estimates: Sequence[Estimate], colour: str) -> None:
    for row, estimate in enumerate(estimates):
        if estimate.low is not None and estimate.high is not None:
            bounds = [estimate.low, estimate.high]
            panel.plot(bounds, [row, row], color=colour, linewidth=0.8, solid_capstyle="butt")


def _draw_stripes(panel: Axes, row_count: int) -> None:
    for row in range(0, row_count, 2):
        panel.axhspan(row - 0.5, row + 0.5, color="0.96", linewidth=0, zorder=0)


def _label_percent_panels(figure: Figure, panels: Sequence[Axes], names: Sequence[str]) -> None:
    for panel in panels:
        panel.set(xlim=(0, 100), xticks=[0, 50, 100])
    label_panels(figure, panels, names, "Mean share per item (%)")
