"""Draws how each model's rank changes from all audited items to the valid ones."""

from collections.abc import Sequence

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from qa_audit.model.outcomes.impact import Impact, ModelImpact
from qa_audit.report.figures.layout import (
    COLUMN_WIDTH,
    LINE_HEIGHT,
    most_lines,
    text_width,
    wrap_text,
)
from qa_audit.report.figures.style import BLUE, VERMILION
from qa_audit.report.model_metrics import measure_name, score_format

# In inches. Names that need more than two narrow lines make the figure wider than a column.
_NARROW_NAME_WIDTH = 0.9
_WIDE_NAME_WIDTH = 1.7
_SCORE_WIDTH = 0.38
_WIDE_PANEL_WIDTH = 0.9
_TOP_MARGIN = 0.34


def slope_plot(impact: Impact) -> Figure:
    """Draw a line for each model, from its place on all items to its place on the valid ones.

    The places are evenly spaced, so that close scores never print over each other.
    """
    models = impact.models
    names = [wrap_text(model.model, _NARROW_NAME_WIDTH) for model in models]
    fits_a_column = most_lines(names) <= 2
    if not fits_a_column:
        names = [wrap_text(model.model, _WIDE_NAME_WIDTH) for model in models]
    side_margin = max(map(text_width, names)) + _SCORE_WIDTH + 0.04
    width = COLUMN_WIDTH if fits_a_column else 2 * side_margin + _WIDE_PANEL_WIDTH
    title = wrap_text(measure_name(impact), width - 0.2)
    row_height = LINE_HEIGHT * most_lines(names) + 0.045
    bottom_margin = 0.1 + LINE_HEIGHT * most_lines([title])
    panel_width = width - 2 * side_margin
    panel_height = row_height * len(models)
    height = _TOP_MARGIN + panel_height + bottom_margin
    figure = Figure((width, height))
    FigureCanvasAgg(figure)
    panel = figure.add_axes(
        (
            side_margin / width,
            bottom_margin / height,
            panel_width / width,
            panel_height / height,
        )
    )

    # The models are in their order on all items, so a model's index is its row on the left.
    valid_order = sorted(range(len(models)), key=lambda index: models[index].rank_valid or 0)
    right_rows = [valid_order.index(index) for index in range(len(models))]
    _draw_lines(panel, models, right_rows)
    number_format = score_format(impact)
    gap = 0.06 / panel_width
    for row, model in enumerate(models):
        panel.text(-_SCORE_WIDTH / panel_width, row, names[row], ha="right", va="center")
        panel.text(-gap, row, number_format.number(model.all.value), ha="right", va="center")
        panel.text(1 + gap, right_rows[row], number_format.number(model.valid.value), va="center")
        panel.text(1 + _SCORE_WIDTH / panel_width, right_rows[row], names[row], va="center")
    headings = (f"All items\n({impact.items:,})", f"Valid items\n({impact.valid_items:,})")
    for side, heading in enumerate(headings):
        alignment = "left" if side else "right"
        panel.text(side, -0.5 - 0.03 / row_height, heading, ha=alignment, va="bottom")
    panel.set(xlim=(0, 1), ylim=(len(models) - 0.5, -0.5))
    panel.set_axis_off()
    figure.text(0.5, 0.04 / height, title, ha="center", va="bottom")
    return figure


def _draw_lines(panel: Axes, models: Sequence[ModelImpact], right_rows: Sequence[int]) -> None:
    points = []
    for index, model in enumerate(models):
        moved = model.rank_all != model.rank_valid
        points += [(index, 0, index, moved), (index, 1, right_rows[index], moved)]
    sns.lineplot(
        pd.DataFrame(points, columns=["model", "side", "place", "moved"]),
        x="side",
        y="place",
        units="model",
        estimator=None,
        hue="moved",
        palette={False: BLUE, True: VERMILION},
        marker="o",
        markersize=3,
        markeredgewidth=0,
        linewidth=0.9,
        legend=False,
        clip_on=False,
        ax=panel,
    )
