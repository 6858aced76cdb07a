"""Finding a ratings file's items in a sample: by id, or else by content, or else by position."""

from collections import Counter
from collections.abc import Sequence

from qa_audit.campaign.offline.cell_text import ITEM_COLUMN, item_mark
from qa_audit.campaign.offline.shared_columns import (
    Columns,
    Rows,
    comparable,
    refuse_ambiguous_numbers,
    shared_columns,
)
from qa_audit.model.errors import InputError, count, listing, shorten
from qa_audit.model.fields import as_text
from qa_audit.model.items import Sample
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import KEY_JOINT, Ratings
from qa_audit.model.text.matching import normalise_cell
from qa_audit.readers.runs.column_names import is_id
from qa_audit.readers.tables.columns import plain_name

# Excel cuts a sheet's name to this length.
_SHEET_NAME_LENGTH = 31


def find_rated_sample(ratings: Ratings, samples: Sequence[Sample]) -> Sample | None:
    """Return the sample that some ratings are about, although they have another name."""
    if not samples:
        return None
    name = ratings.benchmark
    matches = []
    if len(name) == _SHEET_NAME_LENGTH:
        matches = [sample for sample in samples if sample.manifest.name.startswith(name)]
    if not matches and (rows := ratings.item_rows()):
        matches = [sample for sample in samples if _holds_most_rows(sample, rows)]
    if len(matches) > 1:
        names = listing(sample.manifest.name for sample in matches)
        raise InputError(
            f"These ratings fit several samples: {names}.",
            place=name,
            fix="Choose one of them with --name.",
        )
    if not matches:
        warn(
            f"{name}: No sample has these items' text or item_id, so they were imported as a new "
            "benchmark. To match them to a sample by another id, name it with --name."
        )
        return None
    note(f"{name}: The ratings were attached to {matches[0].manifest.name}.")
    return matches[0]


def _holds_most_rows(sample: Sample, rows: Rows) -> bool:
    shared_ids = {item.item_id for item in sample.items} & rows.keys()
    columns = shared_columns(rows, sample).items()
    with_words = {name: values for name, values in columns if not any(map(str.isdigit, values))}
    by_content = _match_by_content(rows, with_words, sample)
    return max(len(shared_ids), len(by_content)) > len(rows) / 2


def match_item_ids(ratings: Ratings, sample: Sample | None) -> dict[str, str]:
    """Return the sample's item id for each key in a file. Without a sample, the key is the id."""
    keys = list(ratings.items)
    if sample is None:
        return {key: key for key in keys}
    if ratings.parts:
        item_ids: dict[str, str] = {}
        for part in ratings.parts:
            item_ids |= match_item_ids(part, sample)
        return item_ids
    item_ids = _best_match(ratings, keys, sample)
    unmatched_keys = [key for key in keys if key not in item_ids]
    if unmatched_keys:
        explanation = "" if ratings.item_columns else " (these are rows, counted from 0)"
        raise InputError(
            f"The sample lacks {count(len(unmatched_keys), 'rated item')}: "
            f"{listing(unmatched_keys, 5)}{explanation}.",
            place=ratings.benchmark,
            fix="Use --item to name a column that holds the item_id, a field of the sample, or "
            "the row in the source (call that column `row`). To keep these ratings apart from "
            "the sample, give them another --name.",
        )
    match_counts = Counter(item_ids[key] for key in keys)
    repeated_ids = [item_id for item_id, times in match_counts.items() if times > 1]
    if repeated_ids:
        raise InputError(
            "Several items in the file match the same item in the sample: "
            f"{listing(repeated_ids, 5)}.",
            place=ratings.benchmark,
            fix="Name the column that identifies an item with --item.",
        )
    return item_ids


def _best_match(ratings: Ratings, keys: list[str], sample: Sample) -> dict[str, str]:
    name = ratings.benchmark
    rows = ratings.item_rows()
    by_key = _match_by_key(ratings, keys, sample)
    columns = shared_columns(rows, sample)
    by_content = _match_by_content(rows, columns, sample)
    if len(by_key) >= len(keys) / 2 and len(by_key) >= len(by_content.keys() & set(keys)):
        _check_rows_are_intact(name, by_key, rows, columns, sample)
        return by_key
    if not any(len(set(values)) == len(values) for values in columns.values()):
        refuse_ambiguous_numbers(name, rows, sample)
    if by_content:
        _check_twins_are_in_order(name, by_content, columns, sample)
        _report_content_match(name, columns, sample)
        return by_content
    if len(rows) == len(sample.items) and has_only_positions(ratings, sample):
        warn(
            f"{name}: The items were matched to the sample by position, because the file has no "
            "id or text. The result is wrong unless the rows are in the order of the draw, as in "
            "the sample's items.jsonl."
        )
        return {key: item.item_id for key, item in zip(rows, sample.items, strict=True)}
    return by_key


def _report_content_match(name: str, columns: Columns, sample: Sample) -> None:
    source_rows = [str(item.row) for item in sample.items]
    fields = {plain_name(field) for field in sample.items[0].fields}
    if all(values == source_rows and plain_name(c) not in fields for c, values in columns.items()):
        warn(
            f"{name}: The numbers in {listing(columns)} were taken for the source's rows, counted "
            "from 0. That is wrong if they are the index of a table that was shuffled."
        )
    else:
        used = listing(columns, 3)
        note(f"{name}: The items were matched to the sample by their content, in {used}.")


def _check_twins_are_in_order(
    name: str, item_ids: dict[str, str], columns: Columns, sample: Sample
) -> None:
    """Items that the file cannot tell apart are taken in order, so it must have the sample's."""
    positions = {item.item_id: position for position, item in enumerate(sample.items)}
    matched = [positions[item_id] for item_id in item_ids.values()]
    if matched == sorted(matched):
        return
    contents: dict[tuple[str, ...], set[str]] = {}
    for item, cells in zip(sample.items, zip(*columns.values(), strict=True), strict=True):
        content = [value for field, value in item.fields.items() if not is_id(field)]
        contents.setdefault(cells, set()).add(as_text(content))
    for position in matched:
        cells = tuple(values[position] for values in columns.values())
        if len(contents[cells]) > 1:
            raise InputError(
                f"Several different items of the sample have the same {listing(columns, 3)}, "
                f"such as the one in row {sample.items[position].row} (from 0).",
                place=name,
                fix="Add a column with each item's id, or put the rows in the order of the "
                "sample's items.jsonl.",
            )


def has_only_positions(ratings: Ratings, sample: Sample) -> bool:
    """Return whether nothing but its position could say which item a row is about."""
    rows = ratings.item_rows()
    return not (ratings.item_columns or shared_columns(rows, sample) or _has_text_column(rows))


def _match_by_key(ratings: Ratings, keys: Sequence[str], sample: Sample) -> dict[str, str]:
    """Match the keys to the item ids, or to the fields or source rows if that matches more."""
    columns = [plain_name(column) for column in ratings.item_columns]
    item_fields = [
        {plain_name(name): normalise_cell(as_text(value)) for name, value in item.fields.items()}
        for item in sample.items
    ]
    key_lists = [[item.item_id for item in sample.items]]
    if columns and all(column in item_fields[0] for column in columns):
        key_lists.append(
            [KEY_JOINT.join(fields.get(name, "") for name in columns) for fields in item_fields]
        )
    elif columns in (["row"], ["source_row"]):
        if columns == ["row"] and not set(keys) <= set(key_lists[0]):
            _check_row_has_one_meaning(sample)
        key_lists.append([str(item.row) for item in sample.items])
    plain_keys = {key: KEY_JOINT.join(map(normalise_cell, key.split(KEY_JOINT))) for key in keys}
    matches = []
    for sample_keys in key_lists:
        frequencies = Counter(sample_keys)
        item_ids = {
            key: item.item_id
            for key, item in zip(sample_keys, sample.items, strict=True)
            if frequencies[key] == 1
        }
        matches.append(
            {key: item_ids[plain] for key, plain in plain_keys.items() if plain in item_ids}
        )
    return max(matches, key=len)


def _check_row_has_one_meaning(sample: Sample) -> None:
    source_rows = [str(item.row) for item in sample.items]
    if sample.manifest.parallel == "row" and sample.manifest.keys != source_rows:
        raise InputError(
            "The column `row` could count in two ways, because the source has empty rows or "
            "several languages.",
            place=sample.manifest.name,
            fix="Identify the items by item_id or by their text. If the numbers are the `row` of "
            "this benchmark's items.jsonl, call the column source_row.",
        )


def _has_text_column(rows: Rows) -> bool:
    """Return whether a column has different words in every row. Position must not overrule it."""
    if len(rows) <= 6:
        return False
    for column in next(iter(rows.values())):
        cells = {row[column].strip() for row in rows.values()}
        if len(cells) == len(rows) and not all(map(str.isdigit, cells)):
            return True
    return False


def _match_by_content(rows: Rows, columns: Columns, sample: Sample) -> dict[str, str]:
    """Match each row to the item that agrees in most columns, since a spreadsheet changes some."""
    positions_by_cell: dict[tuple[str, str], list[int]] = {}
    for column, values in columns.items():
        for position, value in enumerate(values):
            positions_by_cell.setdefault((column, value), []).append(position)
    longest_column = max(columns, key=lambda column: sum(map(len, columns[column])), default="")
    item_ids: dict[str, str] = {}
    matched_positions: set[int] = set()
    for key, row in rows.items():
        votes: Counter[int] = Counter()
        for column in columns:
            if row[column].strip():
                votes.update(positions_by_cell.get((column, comparable(row[column])), ()))
        if not votes:
            continue
        most_votes = max(votes.values())
        # Items that are equal in every column are used in their order.
        best = min(
            (position for position in votes if votes[position] == most_votes),
            key=lambda position: (position in matched_positions, position),
        )
        # If only half of the columns agree, the longest must: two items may share an answer.
        longest_agrees = columns[longest_column][best] == comparable(row[longest_column])
        if most_votes > len(columns) / 2 or (most_votes == len(columns) / 2 and longest_agrees):
            matched_positions.add(best)
            item_ids[key] = sample.items[best].item_id
    return item_ids


def _check_rows_are_intact(
    name: str, item_ids: dict[str, str], rows: Rows, columns: Columns, sample: Sample
) -> None:
    """Refuse a row with one item's id and another's text, as after sorting only some columns."""
    positions = {item.item_id: position for position, item in enumerate(sample.items)}
    known_values = {column: set(values) for column, values in columns.items()}
    for key, item_id in item_ids.items():
        row = rows[key]
        moved_columns = []
        for column, values in columns.items():
            cell = comparable(row[column])
            if cell != values[positions[item_id]] and cell in known_values[column]:
                moved_columns.append(column)
        if item_mark(row.get(ITEM_COLUMN, "")) not in (None, item_id):
            moved_columns.append(ITEM_COLUMN)
        if moved_columns:
            column = moved_columns[0]
            raise InputError(
                f"The row of {key} holds another item's {column}: {shorten(row[column])!r}.",
                place=name,
                fix="Some columns were probably sorted without the others. Undo the sorting, or "
                "check that each label is beside its item.",
            )
