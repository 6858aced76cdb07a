"""Draws the figures that show which languages a catalogue of benchmarks covers."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import seaborn as sns
from matplotlib.figure import Figure

from qa_audit.model.outcomes.coverage import UNKNOWN, Coverage
from qa_audit.report.drawing import Drawing
from qa_audit.report.figures.layout import create_panels, draw_bars, label_panels
from qa_audit.report.figures.style import (
    BLUE,
    ORANGE,
    VERMILION,
    render_figure,
    warn_of_missing_fonts,
)
from qa_audit.report.figures.totals import counts_plot
from qa_audit.report.tables.coverage import resource_class_name

_MAX_FAMILIES = 15
_MAX_TASKS = 30
# Languages are grouped by how many benchmarks they have. Both ends of a range are included.
_BENCHMARK_RANGES = ((1, 1), (2, 2), (3, 5), (6, 10), (11, 20), (21, sys.maxsize))


class _SharePanel(NamedTuple):
    title: str
    # The attribute of a `Slice` that holds the share.
    field: str
    colour: str


def draw_coverage_figures(coverage: Coverage, image_formats: Sequence[str]) -> Iterator[Drawing]:
    """Yield every figure, or none if the catalogue has no known language."""
    family_names = [family.name for family in coverage.by_family]
    text = "".join([*coverage.tasks, *family_names, coverage.best_label])
    warn_of_missing_fonts(text)
    if not coverage.languages:
        return
    for name, (plot, caption) in PLOTS.items():
        yield render_figure(
            name,
            caption,
            partial(plot, coverage),
            text=text,
            image_formats=image_formats,
            signature=coverage.signature,
        )


def _language_counts_plot(names: Sequence[str], counts: Sequence[int]) -> Figure:
    return counts_plot(dict(zip(names, counts, strict=True)), "Languages")


def depth_plot(coverage: Coverage) -> Figure:
    """Draw how many languages have one benchmark, how many have two, and so on."""
    language_counts = Counter(len(language.benchmarks) for language in coverage.by_language)
    most_benchmarks = max(language_counts)
    names = []
    counts = []
    for low, limit in _BENCHMARK_RANGES:
        if low <= most_benchmarks:
            high = min(limit, most_benchmarks)
            names.append(_range_name(low, high))
            counts.append(sum(language_counts[size] for size in range(low, high + 1)))
    return _language_counts_plot(names, counts)


def _range_name(low: int, high: int) -> str:
    if high == 1:
        return "1 benchmark"
    return str(low) if low == high else f"{low} to {high}"


def families_plot(coverage: Coverage) -> Figure:
    families = coverage.by_family[:_MAX_FAMILIES]
    other_families = coverage.by_family[_MAX_FAMILIES:]
    names = [family.name for family in families]
    counts = [family.languages for family in families]
    if other_families:
        names.append(f"{len(other_families)} more")
        counts.append(sum(family.languages for family in other_families))
    return _language_counts_plot(names, counts)


def construction_plot(coverage: Coverage) -> Figure:
    classes = [
        replace(group, name=resource_class_name(group.name)) for group in coverage.by_resource_class
    ]
    groups = [coverage.overall]
    groups += [group for group in (*coverage.by_macroarea, *classes) if group.name != UNKNOWN]
    contents = [
        _SharePanel("Native", "native", BLUE),
        _SharePanel("Translated", "translated", VERMILION),
    ]
    if coverage.overall.grounding_known:
        contents.append(_SharePanel("Grounded", "culturally_grounded", ORANGE))
    if coverage.overall.audited:
        contents.append(_SharePanel(coverage.best_label, "ok", "0.3"))
    names = [f"{group.name} ({group.construction_known:,})" for group in groups]
    figure, panels = create_panels(names, [content.title for content in contents])
    for panel, content in zip(panels, contents, strict=True):
        shares = [getattr(group, content.field) for group in groups]
        draw_bars(panel, [100 * (share or 0) for share in shares], content.colour)
        for row, share in enumerate(shares):
            if share is None:
                panel.text(4, row, "?", va="center", color="0.35")
        panel.set(xlim=(0, 100), xticks=[0, 50, 100])
    label_panels(figure, panels, names, "Share (%)")
    return figure


def tasks_plot(coverage: Coverage) -> Figure:
    tasks = list(coverage.tasks)[:_MAX_TASKS]
    classes = [resource_class.name for resource_class in coverage.by_resource_class]
    figure, (panel,) = create_panels(tasks, [""])
    counts = [[coverage.tasks[task][name] for name in classes] for task in tasks]
    sns.heatmap(
        counts,
        annot=True,
        fmt="d",
        cmap="Blues",
        vmin=0,
        cbar=False,
        linewidths=0.5,
        annot_kws={"size": 6},
        ax=panel,
    )
    label_panels(figure, [panel], tasks, "Resource class")
    # A heat map's cells lie between the whole numbers, so the labels move by half a cell.
    row_labels = [label.get_text() for label in panel.get_yticklabels()]
    panel.set_yticks([row + 0.5 for row in range(len(tasks))], row_labels, rotation=0)
    panel.set(ylim=(len(tasks), 0))
    column_labels = [name.replace(UNKNOWN, "?") for name in classes]
    panel.set_xticks([column + 0.5 for column in range(len(classes))], column_labels)
    panel.grid(False)
    return figure


# Each figure's name, with the function that draws it and its caption.
PLOTS: dict[str, tuple[Callable[[Coverage], Figure], str]] = {
    "coverage-depth": (depth_plot, "How many languages have one benchmark, two, or more."),
    "coverage-families": (families_plot, "The number of languages in each family."),
    "coverage-construction": (
        construction_plot,
        "How the datasets were made, by macroarea and by resource class. The number in brackets "
        "counts the pairs of a dataset and a language for which this is known. Unknown areas and "
        "classes are left out. A question mark means that a share is unknown.",
    ),
    "coverage-tasks": (
        tasks_plot,
        "The number of pairs of a dataset and a language, for the most common tasks and each "
        "resource class.",
    ),
}
