"""The sheets of a workbook, as text."""

from collections.abc import Iterator
from datetime import date, time
from pathlib import Path

from qa_audit.model.errors import InputError

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
Rows = list[tuple[int, list[str]]]


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _SIGNATURES


def sheets(path: Path) -> Iterator[tuple[str, Rows]]:
    """Each sheet's name and its rows that are not blank, with their numbers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    sheet = workbook.get_sheet_by_name(about.name)
                    first = sheet.start[0] + 1 if sheet.start else 1
                    rows = enumerate(([_text(c) for c in row] for row in sheet.to_python()), first)
                    yield about.name, [(n, row) for n, row in rows if "".join(row).strip()]
    except CalamineError as error:
        raise InputError(
            f"The workbook cannot be read ({error}).",
            place=path,
            fix="Save it again as XLSX, without a password.",
        ) from error


def _text(cell: object) -> str:
    """A cell as a spreadsheet shows it by default. It stores every number as a float."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else repr(cell)
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
