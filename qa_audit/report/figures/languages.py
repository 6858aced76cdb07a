"""Draws the figure of languages by benchmarks."""

import numpy as np
import seaborn as sns
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from qa_audit.report.figures.layout import (
    COLUMN_WIDTH,
    LINE_HEIGHT,
    most_lines,
    text_width,
    wrap_text,
)
from qa_audit.report.figures.style import FONT_POINTS
from qa_audit.report.tables.languages import LanguageGrid

# These lengths are in inches.
_MIN_CELL_WIDTH = 0.72
_MAX_CELL_WIDTH = 1.3
_CELL_HEIGHT = 0.18
_MARGIN = 0.08
# Text is white on cells that are darker than this share makes them.
_DARK_SHARE = 60


def languages_plot(grid: LanguageGrid) -> Figure:
    """Return a heat map in which each cell also states its share and the interval."""
    left = max(map(text_width, grid.languages)) + 2 * _MARGIN
    free_width = (COLUMN_WIDTH - left - _MARGIN) / len(grid.families)
    cell_width = min(_MAX_CELL_WIDTH, max(_MIN_CELL_WIDTH, free_width))
    titles = [wrap_text(family, cell_width - _MARGIN) for family in grid.families]
    axis_label = f"Share of {grid.label} (%)"
    bottom = LINE_HEIGHT + 2 * _MARGIN
    map_width, map_height = cell_width * len(titles), _CELL_HEIGHT * len(grid.languages)
    width = left + map_width + _MARGIN
    height = bottom + map_height + LINE_HEIGHT * most_lines(titles) + 2 * _MARGIN
    figure = Figure((width, height))
    FigureCanvasAgg(figure)
    panel = figure.add_axes((left / width, bottom / height, map_width / width, map_height / height))
    shares = [
        [grid.share(row, family).times(100) for family in grid.families] for row in grid.languages
    ]
    values = np.array([[share.value for share in row] for row in shares], dtype=float)
    sns.heatmap(
        values,
        vmin=0,
        vmax=100,
        cmap="Blues",
        cbar=False,
        linewidths=1,
        xticklabels=titles,
        yticklabels=grid.languages,
        ax=panel,
    )
    for (row, column), value in np.ndenumerate(values):
        share = shares[row][column]
        text = "–" if share.value is None else f"{value:.0f}"
        if share.low is not None:
            text += f" [{share.low:.0f}, {share.high:.0f}]"
        colour = "white" if value > _DARK_SHARE else "black"
        panel.text(column + 0.5, row + 0.53, text, ha="center", va="center", color=colour)
    panel.xaxis.tick_top()
    panel.tick_params(length=0, labelrotation=0, labelsize=FONT_POINTS)
    panel.set_xlabel(axis_label, labelpad=4)
    return figure
