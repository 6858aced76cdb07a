"""Matching a file's item keys to the items of a sample."""

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.items import Sample
from qa_audit.model.ratings import Ratings


def item_ids(ratings: Ratings, sample: Sample | None) -> dict[str, str]:
    """The item id for each key. Without a sample, the keys themselves serve."""
    keys = list(ratings.items)
    if sample is None:
        return {key: key for key in keys}
    columns, items = ratings.item_columns, sample.items
    candidates = [{item.item_id: item.item_id for item in items}]
    if columns and all(column in items[0].fields for column in columns):
        by_field = {
            "\x1f".join(
                as_text(item.fields.get(column)).strip() for column in columns
            ): item.item_id
            for item in items
        }
        if len(by_field) < len(items):
            raise InputError(
                f"{' + '.join(columns)} does not tell the sample's items apart.",
                place=ratings.benchmark,
                fix="Identify them by item_id or row, as in the sample's items.jsonl.",
            )
        candidates.append(by_field)
    elif columns == ("row",):
        candidates.append({str(item.row): item.item_id for item in items})
    best = max(candidates, key=lambda ids: sum(key in ids for key in keys))
    strays = [key for key in keys if key not in best]
    if strays:
        raise InputError(
            f"The sample lacks {count(len(strays), 'rated item')}: {listing(strays, 5)}.",
            place=ratings.benchmark,
            fix="With --item, name a column that holds the item_id, the source row (call it `row`) "
            "or a field of the sample. Or keep these ratings apart with another --name.",
        )
    return best
