"""Where a table starts, and whether its first row is names."""

import re
from collections.abc import Sequence
from statistics import median

from qa_audit.model.scale import as_number

Row = Sequence[str]
_LATEST_START = 30
_LONGEST_NAME = 80
_USUAL_NAME = re.compile(
    r"(\w*[ _.-])?(id|idx|index|no|nr|key|item|unit|row|text|sentence|word|token|question|query"
    r"|prompt|instruction|input|output|answer|option|choice|ending|label|gold|target|source"
    r"|src|tgt|context"
    r"|passage|premise|hypothesis|translation|reference|title|category|subject|topic|lang"
    r"|language|split|rater|annotator|coder|obs|verdict|rating|score|value|comment|benchmark"
    r"|name|type|column|col)s?"
    r"([ _.-]?(\d+|[a-z]\b)|[_.]\w+)?",
    re.IGNORECASE,
)
TOTALS = re.compile(r"(grand |sub)?(totals?|sums?|means?|averages?|avg|counts?)\s*:?", re.I)
_UNIT = re.compile(r"[(\[].{1,12}[)\]]|%|-|[kmc]?[gms]|pcs|units?|count|EUR|USD")
_IDENTIFIER = re.compile(r"[a-z][a-z_\d.]*")


def table_start(rows: Sequence[tuple[int, Row]]) -> int:
    """How many rows, such as a title or a row of group names, stand above the column names."""
    filled = [{cell.strip() for cell in row} - {""} for _, row in rows]
    for at in range(min(_LATEST_START, len(rows) - 1), 0, -1):
        number, row = rows[at]
        below = [row for _, row in rows[at + 1 :]]
        sparser = all(len(above) < len(filled[at]) for above in filled[:at])
        set_off = number > rows[at - 1][0] + 1 and at < 10
        usual, usual_above = _usual_names(row), max(_usual_names(row) for _, row in rows[:at])
        if (sparser and usual >= usual_above) or (set_off and usual > max(1, usual_above)):
            if has_header(row, below):
                return at
            # Above a table without a header, a title is a lone cell that is no value.
            lone = all(len(cells) == 1 for cells in filled[:at]) and not usual_above
            values = {cell.strip() for other in (row, *below) for cell in other}
            foreign = not any(
                c in values or as_number(c) is not None for f in filled[:at] for c in f
            )
            if lone and foreign and all(sum(map(bool, other)) > 1 for other in below):
                return at
    return 0


def has_header(first: Row, body: Sequence[Row]) -> bool | None:
    """Whether the first row differs in kind from the rest. None if nothing tells."""
    body = [row for row in body if not is_repeat(row, first)]
    usual = as_names = as_data = as_text = 0
    for at, cell in enumerate(cell.strip() for cell in first):
        column = [row[at].strip() for row in body if at < len(row) and row[at].strip()]
        if not cell:
            continue
        if len(cell) > _LONGEST_NAME:
            as_text += 1
        elif cell in column:
            as_data += 1
        elif (
            _USUAL_NAME.fullmatch(cell)
            and sum(map(bool, map(_USUAL_NAME.fullmatch, column))) <= len(column) / 2
        ):
            usual += 1
        elif column and _differs(cell, column):
            as_names += 1
        elif column and (as_number(cell) is not None or _is_prose(cell)):
            as_data += 1
    if usual > as_text and 3 * usual >= as_data:
        return True
    if as_text or as_data:
        return as_names > 2 * (as_data + 2 * as_text)
    return True if as_names or not body else None


def is_annotation(row: Row) -> bool:
    """Whether a row is totals or units, which a spreadsheet adds around the data."""
    cells = [cell.strip() for cell in row if cell.strip()]
    totals = TOTALS.fullmatch(cells[0]) and all(as_number(cell) is not None for cell in cells[1:])
    return len(cells) < len(row) and bool(totals or all(map(_UNIT.fullmatch, cells)))


def is_repeat(row: Row, header: Row) -> bool:
    """Whether this is the header again, as where files were joined."""
    return all(
        a.strip().casefold() == b.strip().casefold() for a, b in zip(row, header, strict=False)
    )


def _usual_names(row: Row) -> int:
    return sum(bool(_USUAL_NAME.fullmatch(cell.strip())) for cell in row)


def _is_prose(cell: str) -> bool:
    return cell.count(" ") >= 3 or cell[-1] in ".?!。？"


def _differs(cell: str, column: Sequence[str]) -> bool:
    if as_number(cell) is not None or _is_prose(cell):
        return False
    return (
        sum(as_number(value) is not None for value in column) > 0.8 * len(column)
        or (
            len(column) >= 6
            and len(set(column)) <= len(column) / 3
            and _shape(cell) not in map(_shape, column)
        )
        or median(map(len, column)) > 3 * len(cell) + 5
        or (
            bool(_IDENTIFIER.fullmatch(cell)) and not any(_shape(cell) == _shape(v) for v in column)
        )
    )


def _shape(text: str) -> str:
    """The text with each run of small letters, capitals or digits as one sign."""
    kinds = (
        "a" if c.islower() else "A" if c.isalpha() else "0" if c.isdigit() else c for c in text[:40]
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))
