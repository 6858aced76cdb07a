"""Copying a text file with some lines or rows removed or changed. The others are not rewritten."""

import codecs
import csv
import gzip
import io
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from qa_audit.model.errors import InputError, shorten
from qa_audit.readers.files.encoding import UTF8
from qa_audit.readers.files.text import TextFile, is_gzipped, open_bytes
from qa_audit.readers.tables.delimited import Dialect


@contextmanager
def open_copy(file: TextFile, target: Path) -> Iterator[IO[str]]:
    """Open `target` for writing, with the encoding, byte-order mark and compression of `file`."""
    with open_bytes(file.path) as source:
        has_mark = source.read(3) == codecs.BOM_UTF8
    encoding = "utf-8" if file.encoding == UTF8 and not has_mark else file.encoding
    with ExitStack() as stack:
        raw: IO[bytes] | gzip.GzipFile = stack.enter_context(target.open("wb"))
        if is_gzipped(file.path):
            # Without a name or a time in it, the same rows always give the same bytes.
            packed = gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=raw, mtime=0)
            raw = stack.enter_context(packed)
        yield stack.enter_context(io.TextIOWrapper(raw, encoding, "backslashreplace", newline=""))


def unwritable(text: str, reason: str) -> InputError:
    """Return the error for a corrected text that the source's format cannot hold."""
    return InputError(
        f"The correction {shorten(text)!r} cannot be written in the source's format: {reason}.",
        fix="Give that item another correction with `qa-audit fix --from FILE`.",
    )


def one_line(text: str) -> str:
    if not text.strip() or "\n" in text or "\r" in text:
        raise unwritable(text, "it must be one line, and not an empty one")
    return text


def copy_lines(
    file: TextFile,
    removed_lines: Collection[int],
    target: Path,
    new_lines: Mapping[int, list[str]] | None = None,
) -> None:
    """Copy a file without some lines, which are numbered from 1.

    `new_lines` has the lines to write in place of others. They get the old line's ending.
    """
    new_lines = new_lines or {}
    usual_end = "\n"
    # `file.lines()` would drop a byte-order mark at the start of a line, even inside a cell.
    with file.stream() as lines, open_copy(file, target) as output:
        for number, line in enumerate(lines, 1):
            if number in new_lines:
                end = line[len(line.rstrip("\r\n")) :]
                output.write((end or usual_end).join(new_lines[number]) + end)
            elif number not in removed_lines:
                output.write(line)
            if number == 1 and line.endswith("\r\n"):
                usual_end = "\r\n"


def copy_delimited(
    file: TextFile,
    dialect: Dialect,
    removed_rows: Collection[int],
    new_cells: Mapping[int, Mapping[int, str]],
    target: Path,
) -> None:
    """Copy a delimited file. Rows are numbered as a spreadsheet shows them, and cells from 0."""
    reader = dialect.reader(file.lines())
    removed_lines: set[int] = set()
    new_lines = {}
    first_line = 1
    for row_number, cells in enumerate(reader, 1):
        # A row with a line break in a quoted cell takes several lines.
        if row_number in removed_rows or row_number in new_cells:
            removed_lines.update(range(first_line, reader.line_num + 1))
        if row_number in new_cells and row_number not in removed_rows:
            row = dict(enumerate(cells)) | dict(new_cells[row_number])
            new_row = [row.get(position, "") for position in range(max(row) + 1)]
            new_lines[reader.line_num] = [_row_text(new_row, dialect)]
        first_line = reader.line_num + 1
    copy_lines(file, removed_lines, target, new_lines)


def _row_text(cells: list[str], dialect: Dialect) -> str:
    if dialect.quoted:
        text = io.StringIO()
        csv.writer(text, delimiter=dialect.delimiter, lineterminator="\r\n").writerow(cells)
        return text.getvalue().removesuffix("\r\n")
    for cell in cells:
        if dialect.delimiter in cell:
            raise unwritable(cell, "it holds the character that separates the cells")
    return one_line(dialect.delimiter.join(cells))
