"""Copies of a file without some of its lines or rows. What stays is not rewritten."""

import codecs
import gzip
import io
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, time, timedelta
from pathlib import Path
from typing import IO

from qa_audit.readers.table import Table
from qa_audit.readers.text import UTF8, TextFile, open_bytes, signature_of


@contextmanager
def writing_like(file: TextFile, target: Path) -> Iterator[IO[str]]:
    """With the file's own encoding, byte-order mark and compression."""
    with open_bytes(file.path) as source:
        marked = source.read(3) == codecs.BOM_UTF8
    encoding = "utf-8" if file.encoding == UTF8 and not marked else file.encoding
    with ExitStack() as stack:
        raw: IO[bytes] | gzip.GzipFile = stack.enter_context(target.open("wb"))
        if signature_of(file.path).startswith(b"\x1f\x8b"):
            raw = stack.enter_context(gzip.GzipFile("", "wb", 6, raw, mtime=0))
        yield stack.enter_context(io.TextIOWrapper(raw, encoding, "backslashreplace", newline=""))


def copy_lines(file: TextFile, without: Collection[int], target: Path) -> None:
    """Lines count from 1."""
    with writing_like(file, target) as out:
        out.writelines(line for number, line in enumerate(file.lines(), 1) if number not in without)


def copy_table(table: Table, without: Collection[int], target: Path) -> None:
    """Rows are numbered as a spreadsheet shows them."""
    if isinstance(table.origin, Path):
        _copy_workbook(table.origin, table.name, without, target)
    elif table.origin:
        file, dialect = table.origin
        reader, lines, end = dialect.reader(file.lines()), set[int](), 0
        for number, _ in enumerate(reader, 1):
            start, end = end + 1, reader.line_num
            lines.update(range(start, end + 1) if number in without else ())
        copy_lines(file, lines, target)


def _copy_workbook(path: Path, name: str, without: Collection[int], target: Path) -> None:
    """Every sheet's values, with their types. Formulas and formatting are not carried over."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum
    from xlsxwriter import Workbook

    with (
        path.open("rb") as file,
        CalamineWorkbook.from_filelike(file) as old,
        Workbook(str(target)) as new,
    ):
        formats = {date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
        styles = {kind: new.add_format({"num_format": code}) for kind, code in formats.items()}
        moment = new.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for about in old.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = new.add_worksheet(about.name[:31])
            rows = enumerate(old.get_sheet_by_name(about.name).to_python(skip_empty_area=False), 1)
            kept = (row for number, row in rows if about.name != name or number not in without)
            for at, row in enumerate(kept):
                for column, cell in enumerate(row):
                    if isinstance(cell, date | time | timedelta):
                        sheet.write_datetime(at, column, cell, styles.get(type(cell), moment))
                    elif not isinstance(cell, str):
                        sheet.write(at, column, cell)
                    elif cell:
                        sheet.write_string(at, column, cell)
