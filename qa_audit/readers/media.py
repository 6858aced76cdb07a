"""Reading the pictures and sounds of a benchmark's rows, and saying what is wrong with them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from qa_audit.model.errors import InputError, shorten
from qa_audit.model.fields import as_text, is_empty, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.media.files import LARGEST_FILE, MediaFile
from qa_audit.model.media.references import Reference, references_in, with_references_replaced

MISSING = "missing-media"
BROKEN = "broken-media"
_MEDIA_COLUMN = re.compile(
    r"(^|[\W_])(image|img|picture|photo|figure|audio|sound|speech|wav|clip)s?(\d|[\W_]|$)"
    r"|^(media|path|file|file_?name|file_?path)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """What one reference leads to. Without a file, `check` and `fault` say why."""

    reference: Reference
    file: MediaFile | None = None
    check: str = ""
    fault: str = ""


@dataclass(frozen=True)
class MediaReader:
    # Where a path may start. A file outside them is never read, whatever a benchmark says.
    folders: tuple[Path, ...] = ()

    def locate(self, path: str) -> Path | None:
        """Return the file that a path names, if it exists in one of the folders."""
        roots = [folder.resolve() for folder in self.folders]
        for root in roots:
            try:
                file = (root / path.strip().replace("\\", "/")).resolve()
                if file.is_file() and any(map(file.is_relative_to, roots)):
                    return file
            except (OSError, ValueError, RuntimeError):
                # The text is too long or too odd to be a path.
                continue
        return None

    def media_columns(self, rows: Sequence[Fields]) -> list[str]:
        """Return the columns in which at least one value is a picture or a sound."""
        columns = dict.fromkeys(column for row in rows for column in row)
        return [
            column
            for column in columns
            if any(self._is_media(each) for row in rows for each in references_of(row, column))
        ]

    def _is_media(self, reference: Reference) -> bool:
        if reference.address:
            return False
        return reference.is_declared or bool(reference.path and self.locate(reference.path))

    def readings(self, fields: Fields, column: str) -> Iterator[Reading]:
        for reference in references_of(fields, column):
            if not reference.address:
                yield self.read(reference)

    def read(self, reference: Reference) -> Reading:
        content = reference.content or b""
        size = len(content)
        subject = "the content"
        if reference.path is not None:
            subject = f"“{shorten(reference.path, 80)}”"
            path = self.locate(reference.path)
            if path is None:
                fault = f"there is no file {subject} in the source's folder or the media folder"
                return Reading(reference, check=MISSING, fault=fault)
            size = path.stat().st_size
            content = path.read_bytes() if size <= LARGEST_FILE else b""
        file = MediaFile.of(content)
        if size > LARGEST_FILE:
            fault = f"{subject} has {size / 1e6:.1f} MB, and the limit is {LARGEST_FILE / 1e6:g} MB"
        elif file is None:
            fault = f"{subject} is not an image or a sound in a known format"
        elif not file.can_be_decoded():
            fault = f"{subject} is damaged or cut short, and cannot be decoded"
        else:
            return Reading(reference, file)
        return Reading(reference, check=BROKEN, fault=fault)


def with_files_inside(row_by_place: Mapping[str, Fields], folder: Path) -> dict[str, Fields]:
    """Return rows that hold their pictures and sounds, in place of paths from `folder`."""
    reader = MediaReader((folder,))
    rows = list(row_by_place.values())
    columns = reader.media_columns(rows) or columns_of_paths(rows)

    def data_uri(place: str, reference: Reference) -> str | None:
        if reference.path is None:
            return None
        reading = reader.read(reference)
        if reading.file is None:
            fault = f"there is no file {reference.path!r} in {folder}"
            raise InputError(
                "A picture or a sound cannot be used: "
                f"{fault if reading.check == MISSING else reading.fault}.",
                place=place,
                fix="Put a whole file there. Its path starts in the folder of this table.",
            )
        return reading.file.data_uri

    return {
        place: {
            column: with_references_replaced(parse_if_printed(cell), partial(data_uri, place))
            if column in columns
            else cell
            for column, cell in row.items()
        }
        for place, row in row_by_place.items()
    }


def references_of(fields: Fields, column: str) -> Iterator[Reference]:
    return references_in(parse_if_printed(fields.get(column)))


def columns_of_paths(rows: Sequence[Fields], *, any_name: bool = False) -> list[str]:
    """Return the columns that are named for media and mostly hold their paths, found or not."""
    return [
        column
        for column in _mostly(rows, "path")
        if _MEDIA_COLUMN.search(column)
        # A sentence may end with the name of a file too.
        or (any_name and not any(" " in as_text(row.get(column)).strip() for row in rows))
    ]


def columns_of_addresses(rows: Sequence[Fields]) -> list[str]:
    """Return the columns that mostly hold the web addresses of pictures or sounds."""
    return _mostly(rows, "address")


def _mostly(rows: Sequence[Fields], kind: str) -> list[str]:
    columns = []
    for column in dict.fromkeys(column for row in rows for column in row):
        matches = sum(any(getattr(r, kind) for r in references_of(row, column)) for row in rows)
        if matches and matches > sum(not is_empty(row.get(column)) for row in rows) / 2:
            columns.append(column)
    return columns
