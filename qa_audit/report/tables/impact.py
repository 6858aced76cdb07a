"""The tables that show how flawed items change models' scores and ranks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from qa_audit.model.errors import count
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.impact import Impact, ModelImpact, PairImpact
from qa_audit.report.model_metrics import measure_name, score_format
from qa_audit.report.numbers import MISSING, WHOLE, p_value
from qa_audit.report.tables.table import Column, Table, number_column, text_column
from qa_audit.report.wording import join_words


class _ModelRow(NamedTuple):
    impact: Impact
    scores: ModelImpact


class _PairRow(NamedTuple):
    impact: Impact
    pair: PairImpact


def describe_comparison(impact: Impact) -> str:
    """Say which metric and which items the models were compared on, and how alike they rank."""
    tau = MISSING if impact.kendall_tau is None else f"{impact.kendall_tau:.3f}"
    return (
        f"We compared {count(len(impact.models), 'model')} by {measure_name(impact)} on "
        f"{impact.items:,} audited items. Of these items, {impact.valid_items:,} are valid "
        f"({join_words(impact.valid_labels, 'or')}), {impact.flawed_items:,} flawed and "
        f"{impact.unresolved_items:,} unresolved. Kendall's τ between the ranking on all items "
        f"and the ranking on the valid items is {tau}."
    ) + "".join(f" {sentence}" for sentence in _weights_and_corrections(impact))


def _weights_and_corrections(impact: Impact) -> Iterator[str]:
    if impact.weighted:
        yield "The sample favours suspects, so the scores are weighted to describe the benchmark."
    if impact.rescored_items:
        yield (
            "The corrected score counts the valid items, and "
            f"{count(impact.rescored_items, 'item')} marked again against a corrected key."
        )
    if impact.unmarked_items:
        yield (
            f"The key was corrected in {count(impact.unmarked_items, 'item')} that could not be "
            "marked again. That needs `impact` to be run on the models' predictions, as with "
            "--metric accuracy."
        )
    if impact.reworded_items:
        yield (
            f"The corrections reworded {count(impact.reworded_items, 'item')}. A reworded item "
            "needs a new run of the models, since they answered the old text."
        )


def impact_table(impacts: Sequence[Impact]) -> Table:
    has_unaudited_items = any(impact.whole_items > impact.items for impact in impacts)
    benchmark_title = "Benchmark" if len(impacts) > 1 else None
    columns: list[Column[_ModelRow]] = [
        text_column(benchmark_title, "benchmark", lambda row: row.impact.benchmark),
        text_column("Model", "model", lambda row: row.scores.model),
        Column(
            "Whole" if has_unaudited_items else None,
            show=lambda row: score_format(row.impact).number(row.scores.whole),
            keys=("whole",),
            values=lambda row: (row.scores.whole,),
        ),
        _score_column("All", "all", lambda row: row.scores.all),
        _score_column("Valid", "valid", lambda row: row.scores.valid),
        Column(
            "Rank",
            show=_rank_change,
            keys=("rank_all", "rank_valid"),
            values=lambda row: (row.scores.rank_all, row.scores.rank_valid),
        ),
        _score_column("Flawed", "flawed", lambda row: row.scores.flawed),
        _score_column("Valid − all", "change", lambda row: row.scores.change),
    ]
    if any(impact.rescored_items for impact in impacts):
        columns += [
            _score_column("Corrected", "corrected", lambda row: row.scores.corrected or Estimate()),
            number_column(
                "Its rank", "rank_corrected", WHOLE, lambda row: row.scores.rank_corrected
            ),
        ]
    noun = "weighted scores" if any(impact.weighted for impact in impacts) else "scores"
    sentences = [
        f"The models' {noun} and ranks on all audited items and on the valid ones. The brackets "
        "give 95% paired bootstrap intervals."
    ]
    if has_unaudited_items:
        sentences.append("Whole is the score on every item that the models were run on.")
    sentences += [f"{impact.benchmark}: {describe_comparison(impact)}" for impact in impacts]
    rows = [_ModelRow(impact, scores) for impact in impacts for scores in impact.models]
    return Table.build("impact", "Scores and ranks", " ".join(sentences), columns, rows)


def _score_column(title: str, key: str, get: Callable[[_ModelRow], Estimate]) -> Column[_ModelRow]:
    """Define a column of scores with intervals. Each benchmark's metric sets the format."""
    return Column(
        title,
        show=lambda row: score_format(row.impact).estimate(get(row)),
        keys=(key, f"{key}_low", f"{key}_high"),
        values=lambda row: (get(row).value, get(row).low, get(row).high),
    )


def _rank_change(row: _ModelRow) -> str:
    if row.scores.rank_all == row.scores.rank_valid:
        return str(row.scores.rank_all)
    return f"{row.scores.rank_all} → {WHOLE.number(row.scores.rank_valid)}"


def changed_pairs_table(impacts: Sequence[Impact]) -> Table:
    benchmark_title = "Benchmark" if len(impacts) > 1 else None
    columns: list[Column[_PairRow]] = [
        text_column(benchmark_title, "benchmark", lambda row: row.impact.benchmark),
        text_column("Model", "first", lambda row: row.pair.first),
        text_column("Against", "second", lambda row: row.pair.second),
        _lead_column("Lead, all", "difference_all", lambda row: row.pair.difference_all),
        _p_column("p_all", lambda row: row.pair.p_all),
        _lead_column("Lead, valid", "difference_valid", lambda row: row.pair.difference_valid),
        _p_column("p_valid", lambda row: row.pair.p_valid),
        number_column(None, "order_changed", WHOLE, lambda row: int(row.pair.order_changed)),
        number_column(
            None, "significance_changed", WHOLE, lambda row: int(row.pair.significance_changed)
        ),
    ]
    caption = (
        "Pairs of models that compare differently when only the valid items count. Either their "
        "order changes, or their difference gains or loses significance at the 5% level. The "
        "p-values come from paired tests, corrected over all pairs by Holm's method."
    )
    rows = [_PairRow(impact, pair) for impact in impacts for pair in impact.changed_pairs]
    return Table.build("impact-pairs", "Pairs that change", caption, columns, rows)


def _lead_column(title: str, key: str, get: Callable[[_PairRow], float]) -> Column[_PairRow]:
    def show(row: _PairRow) -> str:
        # The models in this table are close, so one decimal would often show a lead of 0.0.
        usual_format = score_format(row.impact)
        return replace(usual_format, digits=max(2, usual_format.digits)).number(get(row))

    return Column(title, show=show, keys=(key,), values=lambda row: (get(row),))


def _p_column(key: str, get: Callable[[_PairRow], float]) -> Column[_PairRow]:
    return Column(
        "p", show=lambda row: p_value(get(row)), keys=(key,), values=lambda row: (get(row),)
    )
