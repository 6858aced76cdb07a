"""Reads and writes a patch: the changes to a benchmark, without any of its unchanged text."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError
from qa_audit.workspace.records import read_record, write_record


@dataclass(frozen=True)
class Splice:
    """Replaces the characters from `start` up to `end`, which are counted in the old text."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class ValueEdit:
    # The column, and then the keys and positions that lead to the value.
    path: list[Any]
    # A text is changed by splices. Any other value is replaced by `value`.
    splices: list[Splice] = field(default_factory=list)
    value: Any = None


@dataclass(frozen=True)
class PatchedRow:
    row: int
    # The hash of the row before the change.
    sha256: str
    # A row without edits is removed.
    edits: list[ValueEdit] = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    """The settings of a recipe that say how a source is read."""

    config: str | None = None
    split: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    item_per: str | None = None


@dataclass(frozen=True)
class Patch:
    benchmark: str
    # What identifies the content that the patch is for, as in a manifest but without its location.
    source: dict[str, str | None]
    reading: Reading
    source_rows: int
    removed: list[PatchedRow]
    corrected: list[PatchedRow]
    copy_sha256: str
    # The columns that annotators must not see when the copy is audited.
    hide: list[str] = field(default_factory=list)


def file_beside(copy: Path, ending: str) -> Path:
    """Return the path of a file that belongs to a copy, such as `quiz.patch.json`."""
    name = copy.name if copy.is_dir() else Path(copy.name.removesuffix(".gz")).stem
    return copy.parent / f"{name}.{ending}"


def patch_beside(copy: Path) -> Path:
    return file_beside(copy, "patch.json")


def read_patch(path: Path) -> Patch:
    try:
        return read_record(path, Patch)
    except InputError as error:
        raise InputError(
            f"This is not a patch that `qa-audit clean` wrote. {error.cause}",
            place=error.place or path,
            fix="Use the file that ends in .patch.json, as it was written.",
        ) from error


def write_patch(path: Path, patch: Patch) -> None:
    write_record(path, patch)
