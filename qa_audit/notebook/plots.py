"""Draws a result's figure for a notebook."""

from collections.abc import Callable
from functools import partial
from typing import Any

from qa_audit.model.errors import InputError, listing
from qa_audit.model.outcomes.across import Comparison
from qa_audit.model.outcomes.checks import ScreenResult
from qa_audit.model.outcomes.coverage import Coverage
from qa_audit.model.outcomes.impact import Impact
from qa_audit.model.outcomes.probes import DeviationResult, ParityResult
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.results import Results
from qa_audit.report.figures import coverage, plots
from qa_audit.report.figures.languages import languages_plot
from qa_audit.report.figures.probes import deviation_plot, parity_plot, releases_plot
from qa_audit.report.figures.slope import slope_plot
from qa_audit.report.figures.style import figure_for_screen
from qa_audit.report.figures.totals import counts_plot, estimates_plot
from qa_audit.report.tables.languages import language_grid

# For a result that lists benchmarks: the first of these that they have is drawn.
_COUNTS = {"rated": "Ratings given", "ratings": "Ratings", "items": "Items"}


def plot_of(record: Record, name: str | None) -> Any:
    plots_by_name, text = _plots_of(record)
    if not plots_by_name:
        raise InputError(
            f"This {type(record).__name__} has nothing to draw.", fix="Call to_frame() for a table."
        )
    if name is not None and name not in plots_by_name:
        raise InputError(f"This result has no figure {name}.", fix=f"Use {listing(plots_by_name)}.")
    return figure_for_screen(plots_by_name[name or next(iter(plots_by_name))], text)


def _plots_of(record: Record) -> tuple[dict[str, Callable[[], Any]], str]:
    """Return a function for each figure's name, and the user's words that the figures show."""
    if isinstance(record, Results):
        return _plots_of_results(record), plots.figure_text(record)
    if isinstance(record, Impact) and record.valid_items:
        text = "".join(model.model for model in record.models) + record.measure
        return {"ranking": partial(slope_plot, record)}, text
    if isinstance(record, Comparison):
        points = {label: each.times(100) for label, each in record.differences.items()}
        title = f"{record.second} − {record.first} (points)"
        return {"differences": partial(estimates_plot, points, title)}, title + "".join(points)
    if isinstance(record, Coverage) and record.languages:
        named = {name: partial(plot, record) for name, (plot, _) in coverage.PLOTS.items()}
        return dict(named), "".join([*record.tasks, *(each.name for each in record.by_family)])
    if isinstance(record, Coverage) and record.releases:
        return {"releases": partial(releases_plot, record.releases)}, ""
    if isinstance(record, ParityResult):
        return {"parity": partial(parity_plot, record)}, "".join(
            row.name + row.model for row in record.languages
        )
    if isinstance(record, DeviationResult):
        groups = {"family": record.by_family, "task": record.by_task}
        text = "".join(row.model + row.group for rows in groups.values() for row in rows)
        return {name: partial(deviation_plot, rows) for name, rows in groups.items()}, text
    if isinstance(record, ScreenResult):
        return {"checks": partial(counts_plot, record.counts, "Flagged items")}, ""
    benchmarks = getattr(record, "benchmarks", ())
    for field, title in _COUNTS.items():
        if isinstance(benchmarks, tuple) and benchmarks and hasattr(benchmarks[0], field):
            counts = {each.name: getattr(each, field) for each in benchmarks}
            return {field: partial(counts_plot, counts, title)}, "".join(counts)
    return {}, ""


def _plots_of_results(results: Results) -> dict[str, Callable[[], Any]]:
    rated = [benchmark for benchmark in results.benchmarks if benchmark.items]
    if not rated:
        return {}
    # The figures of shares have a panel for each label.
    has_one_scale = len({each.labels for each in rated}) == 1 and not rated[0].scores
    named: dict[str, Callable[[], Any]] = {
        name: partial(plot, results)
        for name, (plot, _) in plots.PLOTS.items()
        if has_one_scale or name == "alpha"
    }
    if has_one_scale and (grid := language_grid(results)):
        named["languages"] = partial(languages_plot, grid)
    return named
