"""Turning a table's rows into a benchmark's rows. Delimited text and workbooks share this."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from string import ascii_uppercase

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import Fields
from qa_audit.model.notices import note
from qa_audit.model.scale import as_number
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.benchmarks.table_index import TableIndex
from qa_audit.readers.tables.arrow import Irregular
from qa_audit.readers.tables.headers import has_header, is_annotation, is_repeated_header
from qa_audit.readers.tables.table import NumberedRow, RawTable


class TableSource(Source):
    """A table whose rows are items, apart from its header. A subclass writes the copy."""

    def __init__(self, table: RawTable, options: FileOptions) -> None:
        super().__init__(table.place)
        self._table = table
        self._skipped_rows = options.skip_rows or 0
        # With --skip-rows, the user has said which rows are items.
        self._accepts_totals = options.skip_rows is not None
        self._reported_repeats = 0
        head = [row for _, row in table.head]
        self._header = _find_header(head, options.header, table.place)
        self._index = TableIndex(table.bulk, self._header) if table.bulk else None
        self._names = _column_names(head, self._header, table.place)
        self.columns = tuple(name for name in self._names if name)
        if self._header is not None and len(head) > 1:
            self._check_is_item(head[1], "first")

    def rows(self) -> Iterator[Fields]:
        return (self._fields(row) for _, row in self._item_rows())

    def placed_rows(self) -> Iterator[tuple[str, Fields]]:
        for number, row in self._item_rows():
            yield f"{self.place}, row {number}", self._fields(row)

    def line_numbers(self) -> list[int]:
        rows_above = self._table.head[0][0] if self._header is not None else self._skipped_rows
        return [number - rows_above for number, _ in self._item_rows()]

    def table_changes(self, changes: RowChanges) -> tuple[set[int], dict[int, dict[int, str]]]:
        """Return the removed rows and the new cells, in rows numbered as a spreadsheet shows them.

        A cell is numbered from 0, at the table's first column.
        """
        names = [name or f"column_{position}" for position, name in enumerate(self._names, 1)]
        removed_rows = set()
        new_cells = {}
        for (number, _), edits in zip(self._item_rows(), changes.by_row(), strict=False):
            if edits is None:
                removed_rows.add(number)
            elif edits:
                new_cells[number] = {names.index(name): as_text(edits[name]) for name in edits}
        return removed_rows, new_cells

    def count(self) -> int:
        if self._index is None:
            return super().count()
        try:
            if not self._index.is_complete:
                deque(self._scan(self._index, ()), maxlen=0)
        except Irregular:
            self._index = None
            return super().count()
        return self._index.item_count

    def narrow_rows(self, columns: Sequence[str]) -> Iterator[Fields]:
        done = 0
        if self._index:
            try:
                for cells in self._scan(self._index, list(map(self._names.index, columns))):
                    yield dict(zip(columns, cells, strict=False))
                    done += 1
                return
            except Irregular:
                self._index = None
        yield from islice(self.rows(), done, None)

    def pick(self, numbers: Sequence[int]) -> Iterator[Fields]:
        if self._index is None or not self._index.is_complete:
            return super().pick(numbers)
        return map(self._fields, self._index.pick(numbers))

    def _scan(self, index: TableIndex, columns: Sequence[int]) -> Iterator[tuple[str, ...]]:
        yield from index.scan(columns)
        self._finish_pass(index.header_count - 1, index.last_item)

    def _item_rows(self) -> Iterator[NumberedRow]:
        """Yield the table's rows, without the header and its repeats."""
        header = self._header
        rows = self._table.rows()
        if header is not None:
            next(rows, None)
        repeats = 0
        row = None
        for number, row in rows:
            if header is not None and is_repeated_header(row, header):
                repeats += 1
            else:
                yield number, row
        self._finish_pass(repeats, row)

    def _check_is_item(self, row: Sequence[str], first_or_last: str) -> None:
        if is_annotation(row) and not self._accepts_totals:
            raise InputError(
                f"The {first_or_last} row looks like totals or a note, not an item: "
                f"{listing(filter(None, row), 4)}.",
                place=self.place,
                fix="Remove the row. If it is an item, give --skip-rows with the number of rows "
                "above the table, which may be 0.",
            )

    def _finish_pass(self, repeated_headers: int, last_row: Sequence[str] | None) -> None:
        """Check the last row, and report repeated headers unless an earlier pass did."""
        if last_row is not None:
            self._check_is_item(last_row, "last")
        if repeated_headers > self._reported_repeats:
            self._reported_repeats = repeated_headers
            note(f"{self.place}: left out {count(repeated_headers, 'repeated header row')}.")

    def _fields(self, row: Sequence[str]) -> Fields:
        # A column without a name usually comes from a stray separator, so its empty cells go.
        return {
            name or f"column_{position}": cell
            for position, (name, cell) in enumerate(zip(self._names, row, strict=True), 1)
            if name or cell.strip()
        }


def _find_header(head: list[list[str]], is_header: bool | None, place: str) -> list[str] | None:
    """Return the first row if it holds column names. `is_header` is what the user said."""
    if not head:
        return None
    if is_header is None:
        is_header = has_header(head[0], head[1:])
    if is_header is None:
        raise InputError(
            f"It is not clear whether the first row ({listing(head[0], 4)}) holds column names "
            "or an item.",
            place=place,
            fix="Say which with --header or --no-header.",
        )
    return head[0] if is_header else None


def _column_names(head: list[list[str]], header: list[str] | None, place: str) -> list[str]:
    if not head:
        return []
    if header is None:
        names = _default_names(head)
        note(
            f"{place}: there is no header, so the columns are named {listing(names)}. If the "
            "first row is a header, give --header."
        )
        return names
    names = [name.strip() for name in header]
    repeated = [name for name, times in Counter(names).items() if name and times > 1]
    if repeated:
        raise InputError(
            f"Two columns are named {listing(repeated, 3)}.",
            place=place,
            fix="Give each column its own name. If the first row is an item, give --no-header.",
        )
    return names


def _default_names(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return names for the columns of a table without a header. Empty last columns get none."""
    width = max(index + 1 for row in rows for index, cell in enumerate(row) if cell.strip())
    last_column = [row[width - 1].strip() for row in rows]
    option_letters = list(ascii_uppercase[: max(0, width - 2)])
    # MMLU's and MGSM's files have no header, and many benchmarks copy their layouts.
    letter_answers = sum(cell in option_letters for cell in last_column)
    is_like_mmlu = 4 <= width <= 28 and letter_answers >= 0.9 * len(last_column)
    is_like_mgsm = (
        width == 2
        and all(as_number(cell.replace(",", "")) is not None for cell in last_column)
        and len(set(last_column)) > 5
    )
    if width == 1:
        names = ["text"]
    elif is_like_mmlu:
        names = ["question", *option_letters, "answer"]
    elif is_like_mgsm:
        names = ["question", "answer"]
    else:
        names = [f"column_{position}" for position in range(1, width + 1)]
    return names + [""] * (len(rows[0]) - width)
