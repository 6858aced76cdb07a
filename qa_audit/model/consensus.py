"""Decides the one label that stands for an item, from its ratings and any adjudication."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from qa_audit.model.log import Entry, current_ratings, recency


@dataclass(frozen=True)
class RatedItem:
    """An item with its current ratings, and an adjudicator's decision if there is one."""

    benchmark: str
    item: str
    row: int | None
    ratings: tuple[Entry, ...]
    decision: Entry | None = None

    @property
    def majority(self) -> str | None:
        """The label that more than half of the raters chose. A single rater is a majority."""
        for label, votes in Counter(rating.label for rating in self.ratings).items():
            if votes > len(self.ratings) / 2:
                return label
        return None

    @property
    def consensus(self) -> str | None:
        """The adjudicated label, or else the majority's. None means that the item is unresolved."""
        return self.decision.label if self.decision else self.majority

    def is_flawed(self, best_label: str) -> bool:
        """Return whether the adjudicator, or else more than half of the raters, found a flaw."""
        labels = [rating.label for rating in ([self.decision] if self.decision else self.ratings)]
        return labels.count(best_label) < len(labels) / 2

    def ranks(self, labels: Sequence[str]) -> list[int]:
        """Return the position of each rating's label on the scale, where 0 is the worst."""
        return [labels.index(rating.label or "") for rating in self.ratings]


def latest_decisions(log: Iterable[Entry]) -> dict[str, Entry]:
    """Return the latest decision on each item, whichever adjudicator made it."""
    return {entry.item: entry for entry in sorted(current_ratings(log), key=recency)}


def disputed_items(items: Iterable[RatedItem], labels: Sequence[str]) -> list[RatedItem]:
    """Return the items whose raters chose different labels.

    Those whose labels are furthest apart come first. In a tie, items with no majority come first.
    """

    def gap(item: RatedItem) -> int:
        ranks = item.ranks(labels)
        return max(ranks, default=0) - min(ranks, default=0)

    disputed = [item for item in items if gap(item) > 0]
    return sorted(disputed, key=lambda item: (-gap(item), item.majority is not None))
