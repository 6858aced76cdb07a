"""Finding the same item in several raters' files: by id, or else by text, or else by position."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import EXPORT_TASK, KEY_JOINT
from qa_audit.model.scale import as_number
from qa_audit.model.text.matching import normalise_key
from qa_audit.readers.ratings.column_names import DETAIL_NAMES, ITEM_NAMES, RATER_NAMES
from qa_audit.readers.ratings.grid import Grid
from qa_audit.readers.ratings.item_keys import require_filled
from qa_audit.readers.ratings.options import ReadOptions
from qa_audit.readers.tables.columns import plain_name

_NOT_CONTENT = {
    *RATER_NAMES,
    *(name for names in DETAIL_NAMES.values() for name in names),
    "annotation_id",
    "lead_time",
    "note",
    "notes",
    "benchmark",
    plain_name(EXPORT_TASK),
}
_ADD_AN_ID = "Give every file a column that identifies the item, and name it with --item."


@dataclass(frozen=True)
class RaterTable:
    """One rater's table for one benchmark."""

    rater: str
    grid: Grid
    label_column: int
    # The columns that identify an item, if the file's format says which they are.
    id_names: tuple[str, ...] = ()

    def column(self, name: str) -> list[str]:
        """Return the cells of the column with this name, or empty cells if there is none."""
        column = self.grid.find_column(name)
        if column is None:
            return [""] * len(self.grid.cells)
        return self.grid.column(column).tolist()

    def keys(self, names: Sequence[str]) -> list[str]:
        """Return a key for each row, made from the columns with these names."""
        columns = (map(normalise_key, self.column(name)) for name in names)
        return [KEY_JOINT.join(cells) for cells in zip(*columns, strict=True)]


def with_same_id_name(tables: Sequence[RaterTable]) -> list[RaterTable]:
    """Rename each table's id column to `item` if, say, one rater wrote `id` and another `item`."""
    id_columns = [table.grid.find_column(*ITEM_NAMES) for table in tables]
    if any(plain_name(name) in ITEM_NAMES for name in shared_column_names(tables)):
        return list(tables)
    renamed_tables = []
    for table, id_column in zip(tables, id_columns, strict=True):
        if id_column is None:
            return list(tables)
        header = list(table.grid.header)
        header[id_column] = "item"
        renamed_tables.append(replace(table, grid=replace(table.grid, header=tuple(header))))
    return renamed_tables


def shared_column_names(tables: Sequence[RaterTable]) -> list[str]:
    """Return the names of the columns that every table has, apart from the labels."""
    headers = [
        [name for column, name in enumerate(table.grid.header) if column != table.label_column]
        for table in tables
    ]
    shared_names = set.intersection(*(set(map(plain_name, header)) for header in headers))
    return [name for name in dict.fromkeys(headers[0]) if plain_name(name) in shared_names]


def join_tables(
    benchmark: str, tables: Sequence[RaterTable], options: ReadOptions
) -> tuple[tuple[str, ...], list[list[str]]]:
    """Return the names of the columns that identify items, and the key of each table's rows."""
    names = shared_column_names(tables)
    id_names = [name for usual in ITEM_NAMES for name in names if plain_name(name) == usual]
    text_names = [name for name in names if name not in id_names and _is_content(tables, name)]
    shared_text_names = [name for name in text_names if _overlap(tables, name) >= 0.5]
    usable_id_names = [
        name for name in id_names if _overlap(tables, name) >= 0.5 and _is_unique(tables, [name])
    ]
    key_names = list(options.item or tables[0].id_names or usable_id_names[:1])
    label_names = listing(dict.fromkeys(table.grid.header[table.label_column] for table in tables))
    notice = f"{benchmark}: The labels are in {label_names}. The files were joined"
    if key_names:
        keys = _keys_by_id(tables, key_names, shared_text_names)
        note(f"{notice} on {' + '.join(key_names)}.")
        return tuple(key_names), keys
    if shared_text_names:
        note(f"{notice} on the text in {' + '.join(shared_text_names)}.")
        if not _is_unique(tables, shared_text_names):
            warn(f"{benchmark}: Some items have the same text. They were paired in row order.")
        keys = [_number_repeats(table.keys(shared_text_names)) for table in tables]
        return tuple(shared_text_names), keys
    if id_names or text_names:
        raise InputError(
            f"The files cannot be joined, because their values in {listing(id_names + text_names)} "
            "differ or repeat.",
            place=benchmark,
            fix=_ADD_AN_ID,
        )
    keys = _keys_by_position(benchmark, tables)
    warn(
        f"{notice} by position, because they share no id or text. If any file was sorted, the "
        "result is wrong."
    )
    return (), keys


def _keys_by_id(
    tables: Sequence[RaterTable], key_names: list[str], text_names: list[str]
) -> list[list[str]]:
    for table in tables:
        is_rated = table.grid.column(table.label_column) != ""
        for name in key_names:
            require_filled(table.grid, table.grid.require_column(name, "--item"), is_rated)
    keys = [table.keys(key_names) for table in tables]
    for text_name in text_names:
        _check_same_text(tables, keys, key_names, text_name)
    return keys


def _check_same_text(
    tables: Sequence[RaterTable], keys: list[list[str]], key_names: list[str], text_name: str
) -> None:
    """Refuse ids that were numbered separately in each file, and so would join the wrong items."""
    first_texts = dict(zip(keys[0], tables[0].keys([text_name]), strict=True))
    known_texts = set(first_texts.values())
    for table, table_keys in zip(tables[1:], keys[1:], strict=True):
        rows = zip(table_keys, table.keys([text_name]), table.grid.cells.index, strict=True)
        for key, text, row_number in rows:
            if first_texts.get(key, text) != text and text in known_texts:
                raise InputError(
                    f"This {' + '.join(key_names)} has another {text_name} in the file of "
                    f"{tables[0].rater}.",
                    place=f"{table.grid.place}, row {row_number}",
                    fix=f"If the ids are wrong, join on the text with --item {text_name}.",
                )


def _keys_by_position(benchmark: str, tables: Sequence[RaterTable]) -> list[list[str]]:
    """Number each table's rows. If all files end in the same row, a blank line is an item too."""
    row_numbers = [table.grid.cells.index.tolist() for table in tables]
    if len({numbers[-1] for numbers in row_numbers}) > 1:
        # In a file of one column, a blank line may or may not be an item without a label.
        has_blank_lines = any(
            len(table.grid.columns) == 1 and numbers[-1] - numbers[0] >= len(numbers)
            for numbers, table in zip(row_numbers, tables, strict=True)
        )
        if has_blank_lines or len(set(map(len, row_numbers))) > 1:
            sizes = listing(f"{table.rater} has {len(table.grid.cells):,}" for table in tables)
            raise InputError(
                f"The files share no id or text, and their rows do not line up: {sizes}.",
                place=benchmark,
                fix=_ADD_AN_ID,
            )
        row_numbers = [list(range(len(numbers))) for numbers in row_numbers]
    first_row = min(numbers[0] for numbers in row_numbers)
    return [[str(number - first_row) for number in numbers] for numbers in row_numbers]


def _is_content(tables: Sequence[RaterTable], name: str) -> bool:
    """Return whether a column is filled and varied in every file, unlike comments or labels."""
    if plain_name(name) in _NOT_CONTENT:
        return False
    columns = [table.column(name) for table in tables]
    is_filled = all(sum(map(bool, cells)) > 0.9 * len(cells) for cells in columns)
    has_words = any(as_number(cell) is None for cell in columns[0] if cell)
    min_distinct_share = 0.5 if has_words else 0.99
    return is_filled and all(len(set(cells)) > len(cells) * min_distinct_share for cells in columns)


def _overlap(tables: Sequence[RaterTable], name: str) -> float:
    """Return the lowest share of a column's values that one file has in common with the others."""
    value_sets = [set(table.keys([name])) for table in tables]
    shares = []
    for position, values in enumerate(value_sets):
        other_values = set().union(*value_sets[:position], *value_sets[position + 1 :]) or values
        smaller_size = min(len(values), len(other_values))
        shares.append(len(values & other_values) / max(1, smaller_size))
    return min(shares)


def _is_unique(tables: Sequence[RaterTable], names: Sequence[str]) -> bool:
    return all(pd.Index(table.keys([*names, "benchmark"])).is_unique for table in tables)


def _number_repeats(keys: Sequence[str]) -> list[str]:
    """Make keys unique, by adding ` #2` to the second of two equal keys, and so on."""
    earlier_counts = pd.Series(keys).groupby(list(keys)).cumcount()
    return [
        f"{key} #{earlier + 1}" if earlier else key
        for key, earlier in zip(keys, earlier_counts, strict=True)
    ]
