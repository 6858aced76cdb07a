"""Reads a table that says what each model's release discloses."""

from pathlib import Path

from qa_audit.model.catalogue import split_names
from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.fields import as_text, leaves, parse_if_printed
from qa_audit.model.file_options import FileOptions
from qa_audit.model.releases import DISCLOSURES, ModelRelease
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.files.text import require_file
from qa_audit.readers.tables.columns import plain_name

_YES = ("yes", "y", "true", "1", "1.0", "✓")
_NO = ("no", "n", "false", "0", "0.0", "✗")
_ACCESS_COLUMNS = ("access", "open", "weights")
_ACCESS = {
    **dict.fromkeys(("open", "open-weight", "open-weights", "open-source"), "open"),
    **dict.fromkeys(("closed", "closed-source", "proprietary"), "closed"),
}


def read_releases(path: Path, options: FileOptions, sheet: str | None) -> list[ModelRelease]:
    require_file(path)
    releases: dict[str, ModelRelease] = {}
    for place, row in open_file(path, options, sheet=sheet).placed_rows():
        cells = {plain_name(column): cell for column, cell in row.items()}
        if missing := [column for column in ("model", *DISCLOSURES) if column not in cells]:
            raise InputError(
                f"There is no column {listing(missing)}.",
                place=place,
                fix=f"Give the table the columns model, access, {listing(DISCLOSURES)}.",
            )
        model = " ".join(as_text(cells["model"]).split())
        if not model or model.casefold() in releases:
            raise InputError(
                "This row names no model, or one that has a row already.",
                place=place,
                fix="Give each release one row, with its name.",
            )
        listed = ";".join(map(as_text, leaves(parse_if_printed(cells.get("benchmarks")))))
        releases[model.casefold()] = ModelRelease(
            model=model,
            access=_access(cells, place),
            disclosures={key: _is_yes(cells[key], f"{place}, column {key}") for key in DISCLOSURES},
            benchmarks=split_names(listed.replace(",", ";")) if "benchmarks" in cells else None,
        )
    if not releases:
        raise InputError(
            "The table has no rows.", place=path, fix="Check that it is the right file."
        )
    return list(releases.values())


def _is_yes(cell: object, place: str) -> bool:
    word = as_text(cell).strip().lower()
    if word not in (*_YES, *_NO):
        raise InputError(
            f"{shorten(word)!r} is neither yes nor no.",
            place=place,
            fix="Write yes or no. An empty cell could mean either no, or that nobody has looked.",
        )
    return word in _YES


def _access(cells: dict[str, object], place: str) -> str | None:
    column = next((column for column in _ACCESS_COLUMNS if column in cells), None)
    word = "-".join(as_text(cells.get(column or "")).lower().split())
    if column == "open" and word in (*_YES, *_NO):
        return "open" if word in _YES else "closed"
    if word and word not in _ACCESS:
        raise InputError(
            f"{shorten(word)!r} is neither open nor closed.",
            place=f"{place}, column {column}",
            fix="Write one of the two, or leave it empty.",
        )
    return _ACCESS.get(word)
