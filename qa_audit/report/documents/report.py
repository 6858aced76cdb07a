"""Builds report.html, a single file that needs no network and runs no script."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from qa_audit.model.consensus import RatedItem, disputed_items
from qa_audit.model.outcomes.results import Results
from qa_audit.model.scale import Scale
from qa_audit.report.documents.methods import Methods
from qa_audit.report.drawing import Drawing
from qa_audit.report.file_names import impact_figure_name
from qa_audit.report.tables.across import describe_common_flaws
from qa_audit.report.tables.table import Table
from qa_audit.report.templating import render
from qa_audit.report.wording import describe_pooling, describe_unfinished, shown_names

_MAX_ITEMS_PER_LIST = 500


def report_page(
    results: Results,
    scale: Scale,
    *,
    tables: Sequence[Table],
    drawings: Sequence[Drawing],
    methods: Methods,
    items: Sequence[RatedItem],
    item_html: Callable[[RatedItem], str],
    original_html: Callable[[str, str], str],
    item_css: str,
) -> str:
    """Return the report's HTML. `item_html` must escape an item's text, since the page does not."""
    items_by_benchmark: dict[str, list[RatedItem]] = {
        benchmark.name: [] for benchmark in results.benchmarks
    }
    for item in items:
        items_by_benchmark[item.benchmark].append(item)
    worst = {}
    disputed = {}
    for name, benchmark_items in items_by_benchmark.items():
        worst[name] = _worst_items(benchmark_items, scale.labels)
        disputed[name] = disputed_items(benchmark_items, scale.labels)
    return render(
        "report.html",
        results=results,
        scale=scale,
        tables={table.name: table for table in tables},
        drawings={drawing.name: drawing for drawing in drawings},
        methods=methods,
        worst=worst,
        disputed=disputed,
        describe_unfinished=describe_unfinished,
        impact_figure_name=impact_figure_name,
        impacts=[benchmark.impact for benchmark in results.benchmarks if benchmark.impact],
        max_items=_MAX_ITEMS_PER_LIST,
        error_names={error.code: error.name for error in scale.error_types},
        item_html=lambda item: Markup(item_html(item)),
        original_html=lambda benchmark, item: Markup(original_html(benchmark, item)),
        describe_common_flaws=describe_common_flaws,
        describe_pooling=describe_pooling,
        shown_names=shown_names(results),
        item_css=Markup(item_css),
    )


def _worst_items(items: Sequence[RatedItem], labels: Sequence[str]) -> list[RatedItem]:
    """Return the items whose consensus is the worst label, with the lowest mean rating first."""
    worst = [item for item in items if item.consensus == labels[0]]
    return sorted(worst, key=lambda item: sum(item.ranks(labels)) / len(item.ratings))
