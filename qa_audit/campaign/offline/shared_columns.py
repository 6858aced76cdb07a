"""Finding the columns of a ratings file that hold the same values as a field of the sample."""

from functools import lru_cache

from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import parse_if_printed
from qa_audit.model.items import Sample
from qa_audit.model.text.matching import normalise_cell
from qa_audit.readers.ratings.item_keys import is_row_numbering
from qa_audit.readers.ratings.nested.cells import one_label
from qa_audit.readers.tables.columns import plain_name

# For the key of each item in a file, its cells by the names of their columns.
Rows = dict[str, dict[str, str]]
# The values of the sample's items, by the name of a field or a column.
Columns = dict[str, list[str]]
SOURCE_ROW = "source_row"
_FEWEST_NUMBERS = 10


def comparable(value: object) -> str:
    """Return a cell or a field as it is compared. A list is written as the ratings reader does."""
    return _comparable_text(value) if isinstance(value, str) else normalise_cell(one_label(value))


@lru_cache(maxsize=4096)
def _comparable_text(text: str) -> str:
    return normalise_cell(one_label(parse_if_printed(text)))


def shared_columns(rows: Rows, sample: Sample) -> Columns:
    """Return the file's columns that tell the sample's items apart, each with the items' values.

    A column stands for a field if it has the field's name, or if it holds the field's values.
    """
    return {
        column: next(iter(meanings.values()))
        for column, meanings in _meanings(rows, sample).items()
        if len(meanings) == 1
    }


def refuse_ambiguous_numbers(name: str, rows: Rows, sample: Sample) -> None:
    """Refuse numbers that fit both an id and the rows, as after a benchmark was shuffled."""
    for column, meanings in _meanings(rows, sample).items():
        if len(meanings) > 1:
            readings = (
                "the rows of the source" if each == SOURCE_ROW else f"the items' {each}"
                for each in meanings
            )
            raise InputError(
                f"The numbers in the column {column} could be {' or '.join(readings)}, and these "
                "give different items.",
                place=name,
                fix=f"Rename the column to what it holds, which is one of {listing(meanings)}.",
            )


def _meanings(rows: Rows, sample: Sample) -> dict[str, Columns]:
    """Return, for each of the file's columns, the fields that it may stand for."""
    fields = _distinctive_fields(sample)
    source_rows = [str(item.row) for item in sample.items]
    meanings = {}
    for column in next(iter(rows.values()), {}):
        name = plain_name(column)
        if name in fields:
            meanings[column] = {name: fields[name]}
            continue
        cells = [comparable(row[column]) for row in rows.values()]
        if len(set(cells)) <= max(2, 0.9 * len(cells)):
            continue
        if not all(map(str.isdigit, cells)):
            meanings[column] = _field_with_texts(cells, fields)
        elif name in ("row", SOURCE_ROW):
            meanings[column] = _meanings_of_numbers(cells, source_rows, {})
        else:
            meanings[column] = _meanings_of_numbers(cells, source_rows, fields)
    return meanings


def _distinctive_fields(sample: Sample) -> Columns:
    """Return the items' values for the item id, and for each field in which most items differ."""
    fields = {}
    for name in dict.fromkeys(name for item in sample.items for name in item.fields):
        fields[plain_name(name)] = [comparable(item.fields.get(name)) for item in sample.items]
    fields = {name: values for name, values in fields.items() if len(set(values)) > len(values) / 2}
    return fields | {"item_id": [item.item_id for item in sample.items]}


def _field_with_texts(cells: list[str], fields: Columns) -> Columns:
    for name, values in fields.items():
        if len(set(cells) - set(values)) <= len(cells) / 5:
            return {name: values}
    return {}


def _meanings_of_numbers(cells: list[str], source_rows: list[str], fields: Columns) -> Columns:
    """Small numbers occur in any field by chance, so they can only be the source rows.

    An id that has all the same numbers, but for other items, is returned as a rival meaning.
    """
    numbers = set(cells)
    if len(cells) < _FEWEST_NUMBERS or is_row_numbering(cells) or not numbers <= set(source_rows):
        return {}
    rivals = {}
    for name, values in fields.items():
        is_id = len(set(values)) == len(values) and numbers <= set(values)
        pairs = zip(values, source_rows, strict=True)
        if is_id and any(value != row for value, row in pairs if value in numbers):
            rivals[name] = values
    return rivals | {SOURCE_ROW: source_rows}
