"""CSV and its relatives, read as text. A row that does not fit is an error, never dropped."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError
from qa_audit.readers.text import open_text

_HEAD = 1 << 20
_QUOTED_LINES = 2000
_ENCLOSED = re.compile(r'"(?:[^"]|"")*+"')
_DELIMITERS = ("\t", ",", ";")
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True


def sniff(path: Path) -> Dialect:
    """The delimiter that splits the start of the file into the most even table."""
    with open_text(path) as file:
        head = file.read(_HEAD)
    candidates = [Dialect(delimiter) for delimiter in _DELIMITERS] + [Dialect("\t", quoted=False)]
    best = max(candidates, key=lambda dialect: _evenness(head, dialect))
    if _evenness(head, best)[0] == 0:
        best = Dialect("\t" if path.suffix.lower() == ".tsv" else ",")
    return Dialect("\t", _tabs_are_quoted(path)) if best.delimiter == "\t" else best


def _tabs_are_quoted(path: Path) -> bool:
    """Whether a TSV's quotes are a writer's or the text's own. Both kinds of file are common.

    A cell that spans lines or holds a tab shows a writer. Failing that, a writer leaves no
    quote bare, and encloses either all text or only cells that need it.
    """
    literal, seen = False, 0
    with open_text(path) as file:
        lines = (line.rstrip("\r\n") for line in file if line.strip())
        header = next(lines, "")
        tabs, encloses_all, watching = header.count("\t"), header.startswith('"'), False
        for line in lines:
            quotes = '"' in line
            if (quotes or watching) and line.count("\t") != tabs:
                return True
            watching = quotes
            for cell in line.split("\t") if quotes else ():
                needed = encloses_all or any(mark in cell[1:-1] for mark in '",;')
                literal |= '"' in cell and not (_ENCLOSED.fullmatch(cell) and needed)
            seen += quotes
            if seen > _QUOTED_LINES:
                break
    return not literal


def _evenness(head: str, dialect: Dialect) -> tuple[float, int]:
    """The share of rows as wide as the first, and that width."""
    widths: list[int] = []
    broken = 0
    try:
        widths.extend(len(row) for row in _reader(io.StringIO(head, newline=""), dialect) if row)
    except csv.Error as error:
        broken = int(len(head) < _HEAD or "end of data" not in str(error))
    else:
        widths = widths[:-1] if len(head) == _HEAD and len(widths) > 1 else widths
    if not widths or widths[0] < 2:
        return 0, 0
    return Counter(widths)[widths[0]] / (len(widths) + broken), widths[0]


def _reader(lines: Iterable[str], dialect: Dialect) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=dialect.delimiter, quoting=quoting, strict=True)


def records(path: Path, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, the header too, with its number as a spreadsheet shows it."""
    width = None
    with open_text(path) as file:
        reader = _reader(file, dialect)
        line = 1
        try:
            for number, row in enumerate(reader, 1):
                if any(cell.strip() for cell in row):
                    width = width or len(row)
                    if len(row) != width:
                        raise InputError(
                            f"This row has {len(row)} cells, but the first row has {width}.",
                            place=f"{path}, line {line}",
                            fix="Complete the row, or put quotes around a cell that holds "
                            f"{dialect.delimiter!r}.",
                        )
                    yield number, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"The quotes in this row do not pair up ({error}).",
                place=f"{path}, line {line}",
                fix="Close the quoted cell, and double each quote inside it.",
            ) from error
