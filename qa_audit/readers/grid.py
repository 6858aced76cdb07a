"""A table of text cells, before anything is known about what its rows and columns mean."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from qa_audit.model.errors import InputError, listing
from qa_audit.readers.bulk import bulk_cells
from qa_audit.readers.delimited import records, sniff
from qa_audit.readers.workbook import is_workbook, sheets


@dataclass(frozen=True, eq=False)
class Grid:
    # The sheet's name, or the file's stem.
    name: str
    place: str
    # Columns are numbered from 0. The index is the row number that a spreadsheet shows.
    cells: pd.DataFrame
    header: tuple[str, ...] = ()
    # Whether the first row is known to be names, whatever it looks like.
    has_header: bool = False

    @classmethod
    def from_rows(cls, name: str, place: str, rows: list[tuple[int, list[str]]]) -> "Grid":
        cells = pd.DataFrame([row for _, row in rows], [number for number, _ in rows], dtype=str)
        return cls(name, place, cells.fillna(""))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str) -> "Grid":
        """A DataFrame as if it had been saved. An index with a name is a column."""
        frame = frame.reset_index(drop=not any(frame.index.names))
        header = pd.DataFrame([[str(column) for column in frame.columns]], index=["header"])
        body = frame.set_axis(header.columns, axis=1)
        cells = pd.concat([header, body.astype(str).where(body.notna(), "")]).astype(str)
        return cls(name, "the DataFrame", cells, has_header=True)

    @cached_property
    def first_row(self) -> list[str]:
        return [cell.strip() for cell in self.cells.iloc[0]] if len(self.cells) else []

    def with_header(self) -> "Grid":
        """Take the first row for names."""
        names = (name or f"column {at + 1}" for at, name in enumerate(self.first_row))
        return replace(self, cells=self.cells.iloc[1:], header=tuple(names))

    def without_header(self) -> "Grid":
        return replace(self, header=tuple(f"column {at + 1}" for at in range(self.cells.shape[1])))

    def column(self, at: int) -> "pd.Series[str]":
        return self.cells.iloc[:, at].str.strip()

    def find(self, *names: str) -> int | None:
        """The column with the earliest of these names, in any letter case."""
        for name in names:
            exact = [at for at, head in enumerate(self.header) if head == name]
            found = exact or [
                at for at, head in enumerate(self.header) if head.casefold() == name.casefold()
            ]
            if len(found) > 1:
                raise InputError(
                    f"{len(found)} columns are named {name}.",
                    place=self.place,
                    fix="Give each its own name.",
                )
            if found:
                return found[0]
        return None

    def require(self, name: str, flag: str) -> int:
        at = self.find(name.strip())
        if at is None:
            raise InputError(
                f"There is no column {name}.",
                place=self.place,
                fix=f"Give {flag} one of {listing(self.header, 30)}.",
            )
        return at

    def at(self, row: object, column: int) -> str:
        return f"{self.place}, row {row}, column {self.header[column]}"


def read_grids(path: Path) -> list[Grid]:
    """A grid for each sheet of a workbook, or one for a text file."""
    if not is_workbook(path):
        dialect = sniff(path)
        cells = bulk_cells(path, dialect)
        if cells is not None:
            return [Grid(path.stem, str(path), cells)]
        return [Grid.from_rows(path.stem, str(path), list(records(path, dialect)))]
    return [Grid.from_rows(name, f"{path}, sheet {name}", rows) for name, rows in sheets(path)]
