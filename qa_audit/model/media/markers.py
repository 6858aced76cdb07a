"""A short text that stands for a picture or a sound, so that an item can be handled as text."""

from collections.abc import Mapping
from typing import Any

from qa_audit.model.fields import leaves, parse_if_printed
from qa_audit.model.media.files import MediaFile
from qa_audit.model.media.references import Reference, references_in, with_references_replaced

# The file that each path in a sample's items names. It is None if that file cannot be used.
FilesByPath = Mapping[str, MediaFile | None]


class Media(str):
    """Reads like `[picture 3fa9c1d2]`. What can show or play the `file` does so instead."""

    file: MediaFile | None

    @classmethod
    def of(cls, file: MediaFile | None) -> "Media":
        if file is None:
            marker = cls("[missing or damaged file]")
        else:
            marker = cls(f"[{'picture' if file.is_picture else 'sound'} {file.name[:8]}]")
        marker.file = file
        return marker


def with_markers(fields: dict[str, Any], files: FilesByPath) -> dict[str, Any]:
    """Return an item's fields with a marker for each picture and sound."""

    def marker(reference: Reference) -> Media | None:
        if reference.path is not None and reference.path in files:
            return Media.of(files[reference.path])
        if reference.address:
            return None
        if reference.is_declared:
            return Media.of(MediaFile.of(reference.content or b""))
        return None

    def marked(cell: Any) -> Any:
        # A table may list several paths in one cell.
        value = parse_if_printed(cell) if files else cell
        if not any(references_in(value)):
            return cell
        new_value = with_references_replaced(value, marker)
        return new_value if holds_media(new_value) else cell

    return {column: marked(cell) for column, cell in fields.items()}


def holds_media(value: Any) -> bool:
    return any(isinstance(leaf, Media) for leaf in leaves(value))
