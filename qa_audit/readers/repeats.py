"""One rater's several answers on one item."""

import pandas as pd

from qa_audit.model.errors import InputError, count
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import categorised
from qa_audit.model.scale import Scale
from qa_audit.readers.grid import Grid

_MOST_REVISED = 0.2


def latest_answers(rows: pd.DataFrame, scale: Scale, grid: Grid) -> pd.DataFrame:
    """Keep each rater's last answer, unless so many repeat that the item key must be wrong.

    The index of `rows` says which row of the grid each rating is from.
    """
    table = categorised(rows, scale)
    raters, items = (len(table[column].cat.categories) for column in ("rater", "item"))
    pairs = table["item"].cat.codes.astype("int64") * raters + table["rater"].cat.codes
    if not (pairs.sort_values(kind="stable").diff() == 0).any():
        return table
    earlier, repeated = pairs.duplicated(keep="last"), pairs.duplicated(keep=False)
    # A row that is the same in every column was pasted twice, and says nothing about the key.
    sources = grid.cells.loc[rows.index[repeated.to_numpy()]].reset_index(drop=True)
    copies = int(sources.assign(pair=pairs[repeated].to_numpy()).duplicated().sum())
    revised, kept = int(earlier.sum()) - copies, int((~earlier).sum())
    if (items == 1 and earlier.sum() > 1) or revised > max(2, _MOST_REVISED * kept):
        raise InputError(
            f"The item column does not tell items apart: {count(len(table), 'rating')} fall on "
            f"{count(items, 'item')}, and raters repeat on them.",
            place=grid.place,
            fix="Name the column that identifies an item with --item; repeat it for several. "
            "A column that names the benchmark should be headed `benchmark`.",
        )
    if copies:
        note(f"{grid.place}: {count(copies, 'rating')} in repeated rows counted once.")
    if revised:
        warn(
            f"{grid.place}: left out {count(revised, 'earlier rating')} by the same rater on the "
            "same item. The latest counts."
        )
    return table[~earlier].reset_index(drop=True)
