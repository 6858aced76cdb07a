"""Decides how a table is laid out so that it fits a page, without running LaTeX.

All widths are in ems of \\footnotesize, and are estimates for Computer Modern. Times is narrower.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.report.tables.table import Table

# The narrowest that we know: a column of ACL's style, and the text of a plain 11-point article.
COLUMN = 24.0
PAGE = 38.5
GAP = 0.6
# A column of text wraps at this width, at the least.
NARROWEST_TEXT = 5.7
_COMFORTABLE_TEXT = 9.0
# A longer table is better on a page than squeezed into a column.
_MAX_LINES_IN_A_COLUMN = 30
# An interval under its value is set in \scriptsize.
_SCRIPT_SIZE = 0.92
_ESTIMATE = re.compile(r"(\S+) (\[.+\])")
_WIDTHS = {
    **dict.fromkeys("iljI.,:;!'|[]", 0.3),
    **dict.fromkeys(" -", 0.34),
    **dict.fromkeys("ftrs()", 0.4),
    **dict.fromkeys("0123456789aceogz?/*–✓", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("m%", 0.84),
    **dict.fromkeys("MW@→", 1.03),
}


@dataclass(frozen=True)
class Layout:
    """The layout of one float."""

    # The indexes of the table's columns that it shows.
    columns: tuple[int, ...]
    # Whether it fits one column of a two-column page.
    is_narrow: bool
    # Whether intervals go under their values, and long headers take two lines.
    is_stacked: bool
    # The width of each column of text that wraps: where there is a page's width, and otherwise.
    wide_widths: dict[int, float]
    narrow_widths: dict[int, float]

    def lines_of(self, row: Sequence[str]) -> int:
        """Return how many lines a row may take. Wrapped lines are seldom full."""
        has_interval = any(split_estimate(row[index]) for index in self.columns)
        lines = 2 if self.is_stacked and has_interval else 1
        for index, width in self.narrow_widths.items():
            if text_width(row[index]) > width:
                lines = max(lines, math.ceil(1.4 * text_width(row[index]) / width))
        return lines


def text_width(text: str) -> float:
    return sum(_WIDTHS.get(letter, 0.78 if letter < "\u2e80" else 1.0) for letter in text)


def split_estimate(cell: str) -> tuple[str, str] | None:
    """Return a cell's value and its interval as they are stacked, if it has both."""
    match = _ESTIMATE.fullmatch(cell)
    if match is None:
        return None
    # Without its space, an interval of thousands could not be read.
    return match[1], match[2].replace(", ", ",") if match[2].count(",") == 1 else match[2]


def split_title(table: Table, index: int) -> tuple[str, str] | None:
    """Return a header in two lines, if it is wider than the stacked numbers under it."""
    title = table.titles[index]
    breaks = [match.start() for match in re.finditer(" ", title)]
    if not breaks or text_width(title) <= _stacked_cells_width(table, index):
        return None
    halves = ((title[:position], title[position + 1 :]) for position in breaks)
    return min(halves, key=lambda lines: max(map(text_width, lines)))


def lay_out(table: Table) -> list[Layout]:
    """Return the plainest layout that fits. A table that is still too wide gets several floats."""
    columns = tuple(range(len(table.titles)))
    natural = _Widths(table, is_stacked=False)
    stacked = _Widths(table, is_stacked=True)
    if natural.total(columns, math.inf) <= COLUMN:
        return [natural.layout(columns, is_narrow=True)]
    if stacked.total(columns, NARROWEST_TEXT) <= COLUMN:
        in_a_column = stacked.layout(columns, is_narrow=True)
        if sum(map(in_a_column.lines_of, table.shown)) <= _MAX_LINES_IN_A_COLUMN:
            return [in_a_column]
    if natural.total(columns, _COMFORTABLE_TEXT) <= PAGE:
        return [natural.layout(columns, is_narrow=False)]
    groups = table.split_columns(lambda group: stacked.total(group, NARROWEST_TEXT) <= PAGE)
    return [stacked.layout(tuple(group), is_narrow=False) for group in groups]


class _Widths:
    """The width of each of a table's columns, if no text wraps."""

    def __init__(self, table: Table, *, is_stacked: bool) -> None:
        self._is_stacked = is_stacked
        self._numeric = table.numeric
        self._widths = []
        for index, title in enumerate(table.titles):
            if is_stacked and table.numeric[index]:
                title_lines = split_title(table, index) or (title,)
                width = max(_stacked_cells_width(table, index), *map(text_width, title_lines))
            else:
                cells = [row[index] for row in (table.titles, *table.shown)]
                width = max(map(_number_width if table.numeric[index] else text_width, cells))
            self._widths.append(width)

    def total(self, columns: Sequence[int], text_limit: float) -> float:
        """Return the width of these columns together, if text wraps at `text_limit`."""
        widths = (
            self._widths[index] if self._numeric[index] else min(self._widths[index], text_limit)
            for index in columns
        )
        return sum(widths) + GAP * (len(columns) - 1)

    def layout(self, columns: tuple[int, ...], *, is_narrow: bool) -> Layout:
        narrow_limit = self._text_limit(columns, COLUMN if is_narrow else PAGE)
        wide_limit = self._text_limit(columns, PAGE)
        wrapped = [i for i in columns if not self._numeric[i] and self._widths[i] > narrow_limit]
        return Layout(
            columns,
            is_narrow,
            self._is_stacked,
            wide_widths={index: min(self._widths[index] + 0.1, wide_limit) for index in wrapped},
            narrow_widths=dict.fromkeys(wrapped, narrow_limit),
        )

    def _text_limit(self, columns: Sequence[int], room: float) -> float:
        """Return the widest that a column of text may be."""
        limit = room
        while limit > NARROWEST_TEXT and self.total(columns, limit) > room:
            limit -= 0.5
        return limit


def _number_width(cell: str) -> float:
    return text_width(cell.replace("-", "−"))


def _stacked_cells_width(table: Table, index: int) -> float:
    cells = (split_estimate(row[index]) or (row[index], "") for row in table.shown)
    return max(
        max(_number_width(value), _SCRIPT_SIZE * _number_width(interval))
        for value, interval in cells
    )
