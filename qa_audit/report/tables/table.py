"""The table type that every format writes, and helpers that define its columns.

A table holds its content twice. People read rounded text (in LaTeX, Markdown, HTML and the
terminal), and programs read the full values (in CSV and XLSX).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.report.numbers import MISSING, NumberFormat

Row = TypeVar("Row")
Value = str | int | float | None
_SPACES_BETWEEN_COLUMNS = 2


@dataclass(frozen=True)
class Column(Generic[Row]):
    """One column for people, and the columns that stand for it in a spreadsheet."""

    # A column without a title appears only in CSV and XLSX.
    title: str | None
    show: Callable[[Row], str]
    # The spreadsheet's headers. `values` returns a value for each of them.
    keys: tuple[str, ...]
    values: Callable[[Row], tuple[Value, ...]]
    numeric: bool = True


@dataclass(frozen=True)
class Table:
    # The name of the table's file or sheet.
    name: str
    title: str
    caption: str
    # For people: the columns' titles, which columns hold numbers, and the rows as text.
    titles: tuple[str, ...]
    numeric: tuple[bool, ...]
    shown: tuple[tuple[str, ...], ...]
    # For programs: the headers, and the rows as values.
    keys: tuple[str, ...]
    values: tuple[tuple[Value, ...], ...]

    @classmethod
    def build(
        cls,
        name: str,
        title: str,
        caption: str,
        columns: Sequence[Column[Row]],
        rows: Iterable[Row],
    ) -> "Table":
        """Fill a table by applying every column to every row."""
        titled_columns = [column for column in columns if column.title is not None]
        shown = []
        values = []
        for row in rows:
            shown.append(tuple(column.show(row) for column in titled_columns))
            values.append(tuple(value for column in columns for value in column.values(row)))
        return cls(
            name,
            title,
            caption,
            titles=tuple(column.title or "" for column in titled_columns),
            numeric=tuple(column.numeric for column in titled_columns),
            shown=tuple(shown),
            keys=tuple(key for column in columns for key in column.keys),
            values=tuple(values),
        )

    def column_groups(self, width: int) -> list[list[int]]:
        """Split the columns into groups that fit in `width` characters."""
        widths = [max(map(len, cells)) for cells in zip(self.titles, *self.shown, strict=True)]

        def fits(indexes: list[int]) -> bool:
            spaces = _SPACES_BETWEEN_COLUMNS * (len(indexes) - 1)
            return sum(widths[index] for index in indexes) + spaces <= width

        return self.split_columns(fits)

    def split_columns(self, fits: Callable[[list[int]], bool]) -> list[list[int]]:
        """Split the columns into groups that fit, and return their indexes.

        Each group repeats the text columns at the left, because they say what a row is about.
        """
        repeated_count = self.numeric.index(True) if True in self.numeric else 1
        groups = [list(range(repeated_count))]
        for index in range(repeated_count, len(self.titles)):
            if len(groups[-1]) > repeated_count and not fits([*groups[-1], index]):
                groups.append(list(range(repeated_count)))
            groups[-1].append(index)
        return groups


def text_column(title: str | None, key: str, get: Callable[[Row], str | None]) -> Column[Row]:
    return Column(
        title,
        show=lambda row: get(row) or MISSING,
        keys=(key,),
        values=lambda row: (get(row),),
        numeric=False,
    )


def number_column(
    title: str | None, key: str, number_format: NumberFormat, get: Callable[[Row], float | None]
) -> Column[Row]:
    return Column(
        title,
        show=lambda row: number_format.number(get(row)),
        keys=(key,),
        values=lambda row: (get(row),),
    )


def estimate_column(
    title: str | None, key: str, number_format: NumberFormat, get: Callable[[Row], Estimate]
) -> Column[Row]:
    """Define a column for a value and its interval, which take three columns in a spreadsheet."""
    return Column(
        title,
        show=lambda row: number_format.estimate(get(row)),
        keys=(key, f"{key}_low", f"{key}_high"),
        values=lambda row: (get(row).value, get(row).low, get(row).high),
    )
