"""Draws simple figures with one number for each row."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.report.figures.layout import create_panels, draw_bars, label_panels
from qa_audit.report.figures.style import BLUE


def counts_plot(count_by_name: Mapping[str, int], x_label: str) -> Figure:
    names, counts = list(count_by_name), list(count_by_name.values())
    figure, (panel,) = create_panels(names, [""])
    draw_bars(panel, counts, BLUE)
    for row, count in enumerate(counts):
        panel.annotate(
            f"{count:,}", xy=(count, row), xytext=(2, 0), textcoords="offset points", va="center"
        )
    panel.set_xlim(0, max(1, *counts) * 1.15)
    panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    label_panels(figure, [panel], names, x_label)
    return figure


def estimates_plot(estimates: Mapping[str, Estimate], x_label: str) -> Figure:
    """Draw each value with its interval, and a line at zero."""
    names = list(estimates)
    figure, (panel,) = create_panels(names, [""])
    panel.axvline(0, color="0.4", linewidth=0.6)
    for row, estimate in enumerate(estimates.values()):
        if estimate.low is not None and estimate.high is not None:
            panel.plot([estimate.low, estimate.high], [row, row], color=BLUE, linewidth=0.8)
        panel.plot([estimate.value or 0], [row], "o", color=BLUE, markersize=3)
    label_panels(figure, [panel], names, x_label)
    return figure
