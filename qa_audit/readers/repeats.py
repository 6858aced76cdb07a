"""One rater's several answers on one item."""

import pandas as pd

from qa_audit.model.errors import InputError, count
from qa_audit.model.notices import note, warn

_MOST_REVISED = 0.25


def latest_answers(table: pd.DataFrame, place: str) -> pd.DataFrame:
    """Keep each rater's last answer, unless so many repeat that the item key must be wrong.

    `table` has the column types of `Ratings`.
    """
    raters = len(table["rater"].cat.categories)
    pairs = table["item"].cat.codes.astype("int64") * raters + table["rater"].cat.codes
    earlier = pairs.duplicated(keep="last")
    if not earlier.any():
        return table
    repeated = pairs.duplicated(keep=False)
    revised = int((table["label"][repeated].groupby(pairs[repeated]).nunique() > 1).sum())
    kept = len(table) - int(earlier.sum())
    items = len(table["item"].cat.categories)
    if (items == 1 and earlier.sum() > 1) or revised > max(2, _MOST_REVISED * kept):
        raise InputError(
            f"The item column does not tell items apart: {count(len(table), 'rating')} fall on "
            f"{count(items, 'item')}, and raters repeat on them.",
            place=place,
            fix="Name the column that identifies an item with --item; repeat it for several.",
        )
    said = (
        f"{place}: {count(int(earlier.sum()), 'earlier rating')} by the same rater on the same item"
    )
    if revised:
        warn(f"{said} left out, {revised:,} with another label. The latest counts.")
    else:
        note(f"{said} left out; the labels are the same.")
    return table[~earlier].reset_index(drop=True)
