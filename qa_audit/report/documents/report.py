"""Builds report.html, a single file that needs no network. Only its item browser needs a script."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from qa_audit.model.consensus import RatedItem
from qa_audit.model.outcomes.probes import Findings
from qa_audit.model.outcomes.results import Results
from qa_audit.model.scale import Scale
from qa_audit.report import verdicts
from qa_audit.report.documents.findings import template_values
from qa_audit.report.documents.methods import Methods
from qa_audit.report.documents.pages import Downloads, html_for_script, json_for_script, render_page
from qa_audit.report.drawing import Drawing
from qa_audit.report.file_names import impact_figure_name
from qa_audit.report.tables.across import describe_common_flaws
from qa_audit.report.tables.table import Table
from qa_audit.report.wording import (
    describe_pooling,
    describe_unfinished,
    has_agreement,
    shown_names,
)

_MAX_COMMON_FLAWS = 500
# Each verdict's class in the style sheet, and its sign for a reader who cannot see colours.
_VERDICT_MARKS = {
    verdicts.TRUST: ("trust", "✓"),
    verdicts.UNSURE: ("unsure", "?"),
    verdicts.CARE: ("care", "!"),
    verdicts.DISTRUST: ("distrust", "✕"),
}


@dataclass(frozen=True)
class ItemContent:
    """What the report shows of an item itself."""

    # The HTML of each part, in which all text is escaped.
    blocks: Sequence[str] = ()
    # The id that the item has in its benchmark, if it has one.
    source_id: str | None = None


def report_page(
    results: Results,
    scale: Scale,
    *,
    tables: Sequence[Table],
    drawings: Sequence[Drawing],
    methods: Methods,
    items: Sequence[RatedItem],
    content_of: Callable[[RatedItem], ItemContent],
    original_html: Callable[[str, str], str],
    item_css: str,
    findings: Findings | None = None,
    findings_drawings: Sequence[Drawing] = (),
) -> str:
    """Return the report's HTML. `original_html` must escape its text, since the page does not."""
    answers = verdicts.answers(results, scale)
    order = {answer.benchmark.name: position for position, answer in enumerate(answers)}
    worst_first = sorted(items, key=lambda item: (order[item.benchmark], _mean_rank(item, scale)))
    # Items often share a passage or an option, and the page holds each only once.
    block_numbers: dict[str, int] = {}
    item_values = [_item_values(item, content_of(item), block_numbers) for item in worst_first]
    named_errors = {code for item in items for rating in item.ratings for code in rating.errors}
    error_names = {error.code: error.name for error in scale.error_types}
    return render_page(
        "report",
        Downloads(results.signature, results.note),
        results=results,
        scale=scale,
        answers=answers,
        verdict_marks=_VERDICT_MARKS,
        rule=verdicts.describe_rule(scale) if verdicts.has_verdicts(scale) else None,
        percent=verdicts.percent,
        label_names=_label_names(scale),
        has_agreement=has_agreement(results),
        has_several_raters=any(benchmark.raters > 1 for benchmark in results.benchmarks),
        has_rater_checks=_has_rater_checks(results),
        tables={table.name: table for table in tables},
        drawings={drawing.name: drawing for drawing in drawings},
        methods=methods,
        items=json_for_script(item_values),
        blocks=html_for_script(block_numbers),
        items_link=lambda benchmark: "#items?" + urlencode({"benchmark": benchmark}),
        error_names={code: error_names.get(code, code) for code in sorted(named_errors)},
        describe_unfinished=describe_unfinished,
        impact_figure_name=impact_figure_name,
        impacts=[benchmark.impact for benchmark in results.benchmarks if benchmark.impact],
        max_items=_MAX_COMMON_FLAWS,
        original_html=lambda benchmark, item: Markup(original_html(benchmark, item)),
        describe_common_flaws=describe_common_flaws,
        describe_pooling=describe_pooling,
        shown_names=shown_names(results),
        item_css=Markup(item_css),
        **template_values(findings, findings_drawings),
    )


def _label_names(scale: Scale) -> dict[str, str]:
    return {
        label: f"{label} ({scale.names[label].lower()})" if label in scale.names else label
        for label in scale.labels
    }


def _has_rater_checks(results: Results) -> bool:
    raters = (rater for benchmark in results.benchmarks for rater in benchmark.by_rater)
    return has_agreement(results) or any(rater.gold or rater.median_seconds for rater in raters)


def _mean_rank(item: RatedItem, scale: Scale) -> float:
    return sum(item.ranks(scale.labels)) / len(item.ratings) if scale.ordered else 0


def _item_values(
    item: RatedItem, content: ItemContent, block_numbers: dict[str, int]
) -> dict[str, Any]:
    """Return an item as report.js reads it. New blocks are added to `block_numbers`."""
    ratings = [(each.rater, each.label, each.errors, each.comment) for each in item.ratings]
    decision = item.decision
    return {
        "benchmark": item.benchmark,
        "id": item.item,
        "sourceId": content.source_id,
        "row": item.row,
        "consensus": item.consensus,
        "blocks": [block_numbers.setdefault(html, len(block_numbers)) for html in content.blocks],
        "ratings": ratings,
        "decision": decision and ("Adjudicator", decision.label, decision.errors, decision.comment),
    }
