"""The table of single ratings, which lets a reader score the audit again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qa_audit.model.consensus import RatedItem
from qa_audit.model.log import Entry
from qa_audit.model.suspects import WEIGHT_COLUMN
from qa_audit.report.numbers import WHOLE
from qa_audit.report.tables.table import Column, Table, number_column, text_column


class _RatingRow(NamedTuple):
    item: RatedItem
    rating: Entry


def ratings_table(items: Sequence[RatedItem], weights: Mapping[str, Mapping[str, float]]) -> Table:
    """Build a row for each rating. Comments and times are left out: they can identify a person.

    `weights` has the items' design weights for each benchmark whose sample favours suspects.
    """
    columns: list[Column[_RatingRow]] = [
        text_column(None, "benchmark", lambda row: row.item.benchmark),
        text_column(None, "item", lambda row: row.item.item),
        number_column(None, "source_row", WHOLE, lambda row: row.item.row),
        text_column(None, "rater", lambda row: row.rating.rater),
        text_column(None, "label", lambda row: row.rating.label),
        text_column(None, "error_types", lambda row: " ".join(row.rating.errors) or None),
        text_column(None, "consensus", lambda row: row.item.consensus),
        number_column(None, "adjudicated", WHOLE, lambda row: int(row.item.decision is not None)),
    ]
    if any(weights.values()):
        columns.append(
            number_column(
                None,
                WEIGHT_COLUMN,
                WHOLE,
                lambda row: weights[row.item.benchmark].get(row.item.item),
            )
        )
    rows = (_RatingRow(item, rating) for item in items for rating in item.ratings)
    caption = "Every rating that the results are computed from. The raters are anonymous."
    return Table.build("ratings", "Ratings", caption, columns, rows)
