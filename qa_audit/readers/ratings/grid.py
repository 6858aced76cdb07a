"""A table from a ratings file, held in memory as text, before its layout is known."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note
from qa_audit.model.words import known_name
from qa_audit.readers.tables.arrow import Irregular
from qa_audit.readers.tables.columns import plain_name
from qa_audit.readers.tables.table import RawTable

_SAMPLED_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of text. A `column` is always a position in it, counted from 0."""

    # The sheet's name, or the file's name without its extension.
    name: str
    # How messages refer to the table.
    place: str
    # The index is the row number that a spreadsheet shows.
    cells: pd.DataFrame
    # The names of the columns. Empty until `with_header` or `without_header` sets them.
    header: tuple[str, ...] = ()
    # Whether the first row holds names. None if neither the format nor the user says so.
    has_header: bool | None = None

    @classmethod
    def from_rows(
        cls,
        name: str,
        place: str,
        rows: Iterable[tuple[object, Sequence[str]]],
        has_header: bool | None,
    ) -> "Grid":
        """Make a grid from pairs of a row number and the cells of that row."""
        numbered_rows = list(rows)
        columns = enumerate(zip(*(row for _, row in numbered_rows), strict=True))
        cells = pd.DataFrame({column: pd.array(texts, dtype=str) for column, texts in columns})
        row_numbers = [number for number, _ in numbered_rows]
        return cls(name, place, cells.set_axis(row_numbers), has_header=has_header)

    @classmethod
    def from_table(cls, table: RawTable, has_header: bool | None) -> "Grid":
        """Make a grid from a text file or a sheet, without its empty columns."""
        grid = cls._from_batches(table, has_header)
        if grid is None:
            grid = cls.from_rows(table.name, table.place, table.rows(), has_header)
        empty_columns = [
            column
            for column, cell in enumerate(grid.first_row)
            if not cell and not grid.column(column).any()
        ]
        if not empty_columns:
            return grid
        cells = grid.cells.drop(columns=empty_columns)
        return replace(grid, cells=cells.set_axis(range(cells.shape[1]), axis=1))

    @classmethod
    def _from_batches(cls, table: RawTable, has_header: bool | None) -> "Grid | None":
        """Read a table quickly with Arrow, or return None if it must be read row by row."""
        if table.bulk is None:
            return None
        import pyarrow as pa

        try:
            row_numbers, batches = zip(*table.bulk.batches(), strict=True)
        except Irregular:
            return None
        cells = pa.concat_tables(batches).to_pandas().set_axis(np.concatenate(row_numbers))
        cells = cells.set_axis(range(cells.shape[1]), axis=1)
        return cls(table.name, table.place, cells, has_header=has_header)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str) -> "Grid":
        """Make a grid from a DataFrame. An index that has a name becomes a column."""
        frame = frame.reset_index(drop=not any(frame.index.names))
        header = pd.DataFrame([[str(column) for column in frame.columns]], index=["header"])
        body = frame.set_axis(header.columns, axis=1)
        cells = pd.concat([header, body.astype(str).where(body.notna(), "")]).astype(str)
        return cls(name, "the DataFrame", cells, has_header=True)

    @property
    def columns(self) -> range:
        return range(self.cells.shape[1])

    @property
    def is_sheet(self) -> bool:
        return self.place.endswith(f", sheet {self.name}")

    @property
    def is_too_short_for_a_sheet(self) -> bool:
        """Whether this table, as one of several sheets, has too few rows to hold ratings.

        Ratings need a header and an item, or two items. Workbooks often keep the choices of a
        drop-down list on a sheet of one row, which would be read as one item with a rater for
        each choice. A sheet that is the only one, or the only one that --sheet names, is read.
        """
        return len(self.cells) < 2

    @cached_property
    def first_row(self) -> list[str]:
        """The first row's cells. A translated heading of our own gives its English name."""
        return [known_name(cell.strip()) for cell in self.cells.iloc[0]] if len(self.cells) else []

    @cached_property
    def value_counts(self) -> list[Counter[str]]:
        """Each column's values, counted in a few thousand rows at most."""
        rows = self.cells
        if len(rows) > _SAMPLED_ROWS:
            # At random, because every tenth row could belong to the same rater.
            rows = rows.iloc[np.random.RandomState(0).randint(len(rows), size=_SAMPLED_ROWS)]
        return [Counter(cell.strip() for cell in cells.tolist()) for _, cells in rows.items()]

    @cached_property
    def with_header(self) -> "Grid":
        """The table with its first row as the names of the columns."""
        names = (name or _default_name(column) for column, name in enumerate(self.first_row))
        return replace(self, cells=self.cells.iloc[1:], header=tuple(names))

    @cached_property
    def without_header(self) -> "Grid":
        """The table with its first row as data, and columns named `column 1`, `column 2`..."""
        return replace(self, header=tuple(map(_default_name, self.columns)))

    @property
    def with_header_unless_denied(self) -> "Grid":
        """`with_header`, unless the user gave --no-header."""
        return self.without_header if self.has_header is False else self.with_header

    def without_repeated_header(self) -> "Grid":
        """Drop the rows that repeat the header, as happens when files are joined end to end."""
        named_columns = [c for c, name in enumerate(self.header) if name != _default_name(c)]
        repeats = self.cells
        for column in reversed(named_columns):
            if len(repeats):
                name = self.header[column].lower()
                repeats = repeats[repeats[column].str.strip().str.lower() == name]
        if not named_columns or repeats.empty:
            return self
        note(f"{self.place}: Left out {count(len(repeats), 'repeated header row')}.")
        return replace(self, cells=self.cells.drop(repeats.index))

    def column(self, column: int) -> "pd.Series[str]":
        """Return a column's cells, without the spaces around them."""
        return self.cells[column].str.strip()

    def find_column(self, *names: str) -> int | None:
        """Return the column with the earliest of these names, in any letter case and spacing."""
        plain_header = [plain_name(heading) for heading in self.header]
        for name in names:
            columns = [c for c, heading in enumerate(self.header) if heading == name]
            if not columns:
                columns = [c for c, plain in enumerate(plain_header) if plain == plain_name(name)]
            if len(columns) > 1:
                raise InputError(
                    f"{len(columns)} columns are named {name}.",
                    place=self.place,
                    fix="Give each column a different name.",
                )
            if columns:
                return columns[0]
        return None

    def require_column(self, name: str, flag: str) -> int:
        """Return the column that the user named with `flag`, or raise an error."""
        column = self.find_column(name.strip())
        if column is None:
            raise InputError(
                f"There is no column {name}.",
                place=self.place,
                fix=f"Name one of these with {flag}: {listing(self.header, 30)}.",
            )
        return column

    def lacks_name(self, column: int) -> bool:
        return self.header[column] == _default_name(column)

    def cell_place(self, row: object, column: int) -> str:
        return f"{self.place}, row {row}, column {self.header[column]}"

    def note_left_out(self, used_columns: Iterable[int | None], unrated_rows: int = 0) -> None:
        """Tell the user which columns were not read, and how many rows had no label."""
        used = set(used_columns)
        unused_names = [name for column, name in enumerate(self.header) if column not in used]
        sentences = []
        if unused_names:
            sentences.append(f"These columns were left out: {listing(unused_names, 30)}.")
        if unrated_rows:
            sentences.append(f"Skipped {count(unrated_rows, 'row')} without a label.")
        if sentences:
            note(f"{self.place}: {' '.join(sentences)}")


def _default_name(column: int) -> str:
    return f"column {column + 1}"
