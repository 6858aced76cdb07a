"""The long table of ratings. Every source is read into it, and every statistic starts from it."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pandas as pd

from qa_audit.model.scale import Scale

Codes = npt.NDArray[np.int64]
# Joins the parts of a key that is made from several columns.
KEY_JOINT = "\x1f"
# Our name for the column of task ids in a Label Studio export. They differ between projects.
EXPORT_TASK = "(task)"


@dataclass(frozen=True, eq=False)
class Ratings:
    """One benchmark's ratings, as a table with a row for each item and rater.

    The columns `item`, `rater` and `label` are categorical. The first two have no unused
    category, and the categories of `label` are the scale. A file may add the text columns
    `comment`, `errors`, `at` and `guidelines`.
    """

    benchmark: str
    scale: Scale
    table: pd.DataFrame
    # The columns of the file that `item` was made from. Without any, items are row positions.
    item_columns: tuple[str, ...] = ()
    # A table of counts does not say who gave which label.
    raters_known: bool = True
    # Whether a `benchmark` column gave the name. Only then may other files add to it.
    named_in_file: bool = False
    # Returns the file's cells for each item, rated or not, to find the item in a sample.
    item_rows: Callable[[], dict[str, dict[str, str]]] = dict
    # Returns whether a column of the file differs between the rows of any one item.
    varies_within_items: Callable[[str], bool] = lambda _column: False
    # The tables that this one was merged from, if any.
    parts: tuple["Ratings", ...] = ()

    @classmethod
    def from_rows(
        cls, benchmark: str, scale: Scale, rows: Iterable[tuple[str, str, str | None]]
    ) -> "Ratings":
        """Make the table from (item, rater, label) rows."""
        table = pd.DataFrame(list(rows), columns=["item", "rater", "label"])
        return cls(benchmark, scale, as_categories(table, scale))

    def codes(self, column: str) -> Codes:
        """Return each row's item, rater or label as its position among the categories."""
        return self.table[column].cat.codes.to_numpy().astype(np.int64)

    @property
    def items(self) -> pd.Index:
        return self.table["item"].cat.categories

    @property
    def raters(self) -> list[str]:
        return list(self.table["rater"].cat.categories)

    def counts(self) -> Codes:
        """Return how many raters gave each item (rows) each label (columns)."""
        item_count = len(self.items)
        label_count = len(self.scale.labels)
        cells = self.codes("item") * label_count + self.codes("label")
        counts = np.bincount(cells, minlength=item_count * label_count)
        return counts.reshape(item_count, label_count)

    def digest(self) -> str:
        """Return a SHA-256 of the ratings and the scale, ignoring row order and raters' names."""
        order = self.items.argsort()
        items = "\0".join(self.items[order].tolist()).replace(KEY_JOINT, " / ")
        sha = hashlib.sha256(f"{(self.benchmark, self.scale.labels)!a}{items}".encode())
        # One number for each rating stands for its item, in sorted order, and its label.
        cells = np.argsort(order)[self.codes("item")] * len(self.scale.labels) + self.codes("label")
        raters = self.codes("rater")
        cell_count = len(order) * len(self.scale.labels)
        sorted_cells = np.sort(raters * cell_count + cells) % max(1, cell_count)
        cells_by_rater = np.split(sorted_cells.astype("<i8"), np.cumsum(np.bincount(raters)))
        rater_digests = [hashlib.sha256(part.tobytes()).digest() for part in cells_by_rater]
        sha.update(b"".join(sorted(rater_digests)))
        return sha.hexdigest()


def as_categories(table: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    """Give a long table the column types that `Ratings` promises."""
    columns = {"label": pd.Categorical(table["label"], categories=list(scale.labels))}
    for column in ("item", "rater"):
        codes, names = pd.factorize(table[column])
        columns[column] = pd.Categorical.from_codes(codes, pd.Index(names).astype(str))
    return table.reset_index(drop=True).assign(**columns)
