"""Items with their anonymous ratings: the ratings table, and those that the report shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.model.log import Entry
from qa_audit.report.numbers import WHOLE
from qa_audit.report.table import Column, Table, number, text


@dataclass(frozen=True)
class RatedItem:
    benchmark: str
    item: str
    row: int | None
    ratings: tuple[Entry, ...]

    @property
    def consensus(self) -> str | None:
        """The label of a strict majority, or None while the item is unresolved."""
        label, votes = Counter(rating.label for rating in self.ratings).most_common(1)[0]
        return label if votes > len(self.ratings) / 2 else None

    def ranks(self, labels: Sequence[str]) -> list[int]:
        return [labels.index(rating.label or "") for rating in self.ratings]


def worst_items(items: Sequence[RatedItem], labels: Sequence[str]) -> list[RatedItem]:
    chosen = [item for item in items if item.consensus == labels[0]]
    return sorted(chosen, key=lambda item: sum(item.ranks(labels)) / len(item.ratings))


def disputed_items(items: Sequence[RatedItem], labels: Sequence[str]) -> list[RatedItem]:
    """Those whose raters differ: the widest gaps first, and among them the unresolved."""

    def gap(item: RatedItem) -> int:
        return max(item.ranks(labels)) - min(item.ranks(labels))

    return sorted(filter(gap, items), key=lambda item: (-gap(item), item.consensus is not None))


def ratings_table(items: Sequence[RatedItem]) -> Table:
    """Without comments or times, either of which can identify a person."""
    columns: list[Column[tuple[RatedItem, Entry]]] = [
        text(None, "benchmark", lambda row: row[0].benchmark),
        text(None, "item", lambda row: row[0].item),
        number(None, "source_row", WHOLE, lambda row: row[0].row),
        text(None, "rater", lambda row: row[1].rater),
        text(None, "label", lambda row: row[1].label),
        text(None, "error_types", lambda row: " ".join(row[1].errors) or None),
    ]
    rows = ((item, rating) for item in items for rating in item.ratings)
    return Table.of(
        "ratings", "Ratings", "Every rating that counts, with anonymous raters.", columns, rows
    )
