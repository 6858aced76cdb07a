"""Opening a table, for benchmarks and ratings alike. Every cell is text."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.file_options import FileOptions
from qa_audit.model.notices import note
from qa_audit.readers.files.encoding import UTF8
from qa_audit.readers.files.text import TextFile, without_gz
from qa_audit.readers.tables.arrow import BulkReader
from qa_audit.readers.tables.delimited import Dialect, FileRow, read_rows, sniff_dialect
from qa_audit.readers.tables.headers import count_title_rows, ends_with_review_names
from qa_audit.readers.tables.workbook import sheets

_HEAD_ROWS = 200
# A row's number as a spreadsheet shows it, and its cells.
NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True)
class RawTable:
    """A table's rows, before it is known whether the first one is a header."""

    # The sheet's name, or the file's name without its ending.
    name: str
    place: str
    # The first rows of the table. Titles above the table are left out.
    head: list[NumberedRow]
    # Each call yields all rows from the start. They are equally wide, and none is blank.
    rows: Callable[[], Iterator[NumberedRow]]
    # A faster reader of the same rows, for a large file. It may give up with `Irregular`.
    bulk: BulkReader | None = None


def text_table(file: TextFile, opening: FileOptions) -> RawTable:
    """Return the table in a text file, after finding how the file separates its cells."""
    return delimited_table(file, sniff_dialect(file, opening.delimiter), opening)


def delimited_table(file: TextFile, dialect: Dialect, options: FileOptions) -> RawTable:
    """Return the table in a text file whose dialect is known."""
    name = without_gz(file.path).stem
    table, first_line = _find_table(name, str(file.path), lambda: read_rows(file, dialect), options)
    has_plain_delimiter = dialect.delimiter.isascii() and dialect.delimiter != " "
    suits_pyarrow = file.encoding == UTF8 and has_plain_delimiter and not dialect.skips_spaces
    if not (table.head and file.is_large and suits_pyarrow):
        return table
    first_number, first_row = table.head[0]
    return replace(table, bulk=BulkReader(file, dialect, first_line, first_number, len(first_row)))


def workbook_tables(path: Path, opening: FileOptions, patterns: Sequence[str]) -> list[RawTable]:
    """Return a table for each sheet that matches a pattern, or for every sheet if there is none."""
    rows_by_sheet = dict(sheets(path))

    def sheet_table(name: str) -> RawTable:
        rows = [(number, number, cells) for number, cells in rows_by_sheet[name]]
        table, _ = _find_table(name, f"{path}, sheet {name}", lambda: iter(rows), opening)
        return table

    return [sheet_table(name) for name in _matching_sheets(path, rows_by_sheet, patterns)]


def _matching_sheets(path: Path, names: Collection[str], patterns: Sequence[str]) -> list[str]:
    if not patterns:
        return list(names)
    chosen: set[str] = set()
    for pattern in patterns:
        if pattern in names:
            chosen.add(pattern)
            continue
        matches = [name for name in names if fnmatchcase(name, pattern)]
        if not matches:
            raise InputError(
                f"No sheet matches {pattern}.",
                place=path,
                fix=f"Give --sheet one of the workbook's sheets: {listing(names, 100)}.",
            )
        chosen.update(matches)
    if left_out := [name for name in names if name not in chosen]:
        note(f"{path}: these sheets are left out by --sheet: {listing(left_out, 100)}.")
    return [name for name in names if name in chosen]


def _find_table(
    name: str, place: str, read_file: Callable[[], Iterator[FileRow]], options: FileOptions
) -> tuple[RawTable, int]:
    """Return the table among a file's rows, and the line on which it starts."""
    skip_rows = options.skip_rows or 0
    head = list(islice((row for row in read_file() if row[0] > skip_rows), _HEAD_ROWS))
    if options.skip_rows is None:
        head = _without_titles(head, options.header, place)
    if not head:
        return RawTable(name, place, [], lambda: iter(())), 1
    first_number, first_line, first_row = head[0]
    if _lacks_first_name(first_row, [cells for _, _, cells in head[1:]]):
        first_row = ["", *first_row]
    width = len(first_row)
    filled_width = max(index for index, cell in enumerate(first_row) if cell.strip()) + 1
    if ends_with_review_names(first_row):
        filled_width -= 2

    def rows() -> Iterator[NumberedRow]:
        for number, line, cells in read_file():
            if number < first_number:
                continue
            if number == first_number:
                cells = list(first_row)
            if len(cells) != width:
                # Only empty cells at the end of a row may be missing or extra.
                if len(cells) < filled_width or "".join(cells[width:]).strip():
                    raise _width_error(len(cells), width, f"{place}, line {line}")
                cells = [*cells, *[""] * width][:width]
            yield number, cells

    return RawTable(name, place, list(islice(rows(), _HEAD_ROWS)), rows), first_line


def _without_titles(head: list[FileRow], has_header: bool | None, place: str) -> list[FileRow]:
    title_count = count_title_rows([(number, cells) for number, _, cells in head], has_header)
    if title_count:
        titles = listing((" ".join(cells).strip() for _, _, cells in head[:title_count]), 3)
        note(
            f"{place}: left out {count(title_count, 'row')} above the table: {titles}. If the "
            "table starts elsewhere, give --skip-rows."
        )
    return head[title_count:]


def _lacks_first_name(first_row: list[str], body: list[list[str]]) -> bool:
    """Return whether the header has no cell above a column of row numbers, as R writes it."""
    widths = Counter(map(len, body))
    return (
        len(first_row) > 1
        and list(widths) == [len(first_row) + 1]
        and all(cells[0].isdigit() and cells[-1].strip() for cells in body)
    )


def _width_error(cell_count: int, width: int, place: str) -> InputError:
    return InputError(
        f"This row has {count(cell_count, 'cell')}, but the table has {count(width, 'column')}.",
        place=place,
        fix="Complete or remove the row, or put quotes around a cell that holds the separator. "
        "If the table's separator or first row was misread, give --delimiter or --skip-rows.",
    )
