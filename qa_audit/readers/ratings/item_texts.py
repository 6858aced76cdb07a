"""Finding the text of each item in a ratings file, by which two files show the same item."""

import re

import pandas as pd

from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import as_number
from qa_audit.model.text.matching import normalise_key
from qa_audit.readers.ratings.column_names import describes_ratings, mentions_rater

# These columns describe a rating, so they may differ although the item is the same.
_BOOKKEEPING = re.compile(r"(id|time|date|_at|stamp)$|^answer\.", re.IGNORECASE)


def item_texts(ratings: Ratings) -> dict[str, dict[str, str]]:
    """Return each item's cells in the columns that hold its text, and so tell items apart."""
    table = pd.DataFrame.from_dict(ratings.item_rows(), orient="index").fillna("")
    raters = set(ratings.raters)
    texts: dict[str, dict[str, str]] = {key: {} for key in table.index}
    for name in map(str, table.columns):
        cells = [normalise_key(cell) for cell in table[name]]
        if name in ratings.item_columns:
            # An id proves nothing, but a sentence that serves as the id does.
            is_text = all(len(cell.split()) > 2 for cell in cells)
        elif _BOOKKEEPING.search(name) or describes_ratings(name) or mentions_rater(name):
            is_text = False
        else:
            words = {cell for cell in cells if cell and as_number(cell) is None} - raters
            has_labels = any(map(ratings.scale.match, words))
            is_text = len(words) > len(cells) / 2 and not has_labels
        if is_text:
            for key, cell in zip(table.index, cells, strict=True):
                texts[key][name] = cell
    return texts
