"""Copying a workbook with some changes. Values and their types stay; formulas and styles go."""

import re
import zipfile
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from qa_audit.model.errors import InputError
from qa_audit.model.scale import as_number
from qa_audit.readers.tables.workbook import worksheets

Rows = Sequence[Sequence[Any]]
_ODS_MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
_ODS_NAMESPACE = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
_XLSX_NAME_LENGTH = 31
_XLSX_CELL_LENGTH = 32_767
_XLSX_ROWS = 1_048_576
_XLSX_COLUMNS = 16_384
_XLSX_TIME_FORMATS = {
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
    datetime: "yyyy-mm-dd hh:mm:ss",
}


def copy_workbook(
    path: Path,
    sheet_name: str,
    removed_rows: Collection[int],
    new_cells: Mapping[int, Mapping[int, str]],
    target: Path,
) -> None:
    """Copy a workbook with changes to one sheet. Rows are numbered from 1, and cells from 0.

    The copy is ODS if the name of `target` ends in .ods, and XLSX otherwise.
    """
    sheets = {}
    for name, sheet in worksheets(path):
        sheets[name] = rows = sheet.to_python(skip_empty_area=False)
        for number, cells in new_cells.items() if name == sheet_name else ():
            row = rows[number - 1]
            for position, text in cells.items():
                # The table starts at the sheet's first column that has a value.
                column = sheet.start[1] + position
                row[column] = _in_type_of(row[column], text)
    sheets[sheet_name] = [
        row for number, row in enumerate(sheets[sheet_name], 1) if number not in removed_rows
    ]
    if target.suffix.lower() == ".ods":
        _write_ods(sheets, target)
    else:
        _check_fits_xlsx(sheets, path)
        _write_xlsx(sheets, target)


def _in_type_of(old: Any, text: str) -> Any:
    """Return a cell's new text as a number or as true or false, if its old value was one."""
    if isinstance(old, bool):
        return {"true": True, "false": False}.get(text.lower(), text)
    number = as_number(text)
    is_plain_number = number is not None and text in (repr(number), f"{number:.0f}")
    return number if isinstance(old, int | float) and is_plain_number else text


def _check_fits_xlsx(sheets: Mapping[str, Rows], path: Path) -> None:
    """Refuse what XlsxWriter would cut off without an error."""
    for name, rows in sheets.items():
        for number, row in enumerate(rows, 1):
            longest = max((len(value) for value in row if isinstance(value, str)), default=0)
            if number > _XLSX_ROWS or len(row) > _XLSX_COLUMNS or longest > _XLSX_CELL_LENGTH:
                raise InputError(
                    f"The copy would lose text. A sheet in XLSX holds {_XLSX_ROWS:,} rows and "
                    f"{_XLSX_COLUMNS:,} columns, and a cell {_XLSX_CELL_LENGTH:,} characters.",
                    place=f"{path}, sheet {name}, row {number} of the copy",
                    fix="Save the benchmark as ODS or CSV, and sample that file.",
                )


def _write_xlsx(sheets: Mapping[str, Rows], target: Path) -> None:
    from xlsxwriter import Workbook

    with target.open("wb") as file, Workbook(file) as workbook:
        time_styles = {
            kind: workbook.add_format({"num_format": code})
            for kind, code in _XLSX_TIME_FORMATS.items()
        }
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name[:_XLSX_NAME_LENGTH])
            for row_index, row in enumerate(rows):
                for column_index, value in enumerate(row):
                    if style := time_styles.get(type(value)):
                        sheet.write_datetime(row_index, column_index, value, style)
                    elif not isinstance(value, str):
                        sheet.write(row_index, column_index, value)
                    elif value:
                        # `write` would turn text that starts with = into a formula.
                        sheet.write_string(row_index, column_index, value)


def _write_ods(sheets: Mapping[str, Rows], target: Path) -> None:
    tables = "".join(_ods_table(name, rows) for name, rows in sheets.items())
    namespaces = " ".join(
        f'xmlns:{prefix}="{_ODS_NAMESPACE.format(prefix)}"'
        for prefix in ("office", "table", "text")
    )
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{media_type}"/>'
        for path, media_type in (("/", _ODS_MEDIA_TYPE), ("content.xml", "text/xml"))
    )
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", _ODS_MEDIA_TYPE, zipfile.ZIP_STORED)
        archive.writestr(
            "META-INF/manifest.xml",
            f'<manifest:manifest xmlns:manifest="{_ODS_NAMESPACE.format("manifest")}" '
            f'manifest:version="1.2">{entries}</manifest:manifest>',
        )
        archive.writestr(
            "content.xml",
            f'<office:document-content {namespaces} office:version="1.2"><office:body>'
            f"<office:spreadsheet>{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        )


def _ods_table(name: str, rows: Rows) -> str:
    body = "".join(
        f"<table:table-row>{''.join(map(_ods_cell, row))}</table:table-row>" for row in rows
    )
    return f"<table:table table:name={quoteattr(name)}>{body}</table:table>"


def _ods_cell(value: Any) -> str:
    if value == "":
        return "<table:table-cell/>"
    value_type, text = _ods_value(value)
    attribute = "value" if value_type == "float" else f"{value_type}-value"
    # Spaces in a paragraph collapse unless they are written as <text:s/>.
    lines = (re.sub(r"(?<!\S) ", "<text:s/>", escape(line)) for line in text.split("\n"))
    paragraphs = "".join(f"<text:p>{line}</text:p>" for line in lines)
    return (
        f'<table:table-cell office:value-type="{value_type}" office:{attribute}={quoteattr(text)}>'
        f"{paragraphs}</table:table-cell>"
    )


def _ods_value(value: Any) -> tuple[str, str]:
    """Return the name of a value's type in ODS, and the value as ODS writes it."""
    if isinstance(value, bool):
        return "boolean", str(value).lower()
    if isinstance(value, int | float):
        return "float", repr(value)
    if isinstance(value, date):
        return "date", value.isoformat()
    if isinstance(value, time):
        return "time", f"PT{value:%HH%MM%SS}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return "time", f"PT{minutes // 60:02}H{minutes % 60:02}M{seconds:02}S"
    return "string", value
