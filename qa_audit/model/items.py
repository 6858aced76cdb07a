"""Sampled items, and the manifest that says how they were drawn."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from qa_audit.model.media.markers import FilesByPath, with_markers

Fields = dict[str, Any]
# The column that holds an item's answer if that came from the file that --answers names.
ATTACHED_LABEL = "attached_label"


def digest(value: object) -> str:
    """Return the SHA-256 of a JSON value. The order of an object's keys does not matter."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def with_unix_line_ends(fields: Fields) -> Fields:
    """Return a row as every checkout has it. Git changes the line ends inside a table's cells."""
    return {
        name: value.replace("\r\n", "\n") if isinstance(value, str) else value
        for name, value in fields.items()
    }


@dataclass(frozen=True)
class Item:
    """One row of a benchmark that was drawn into the sample."""

    item_id: str
    # The row's number in the source, from 0.
    row: int
    fields: Fields

    @classmethod
    def from_row(cls, row: int, fields: Fields) -> "Item":
        # A benchmark's own ids are often not unique, so ours is made from the row and its content.
        return cls(f"{row}-{digest(with_unix_line_ends(fields))[:8]}", row, fields)

    @property
    def is_intact(self) -> bool:
        """Whether the id fits the content. Release 0.1 made it from the line ends as they were."""
        return (
            self.item_id == f"{self.row}-{digest(self.fields)[:8]}"
            or self.item_id == Item.from_row(self.row, self.fields).item_id
        )


@dataclass(frozen=True)
class GoldItem(Item):
    """An item whose label is known. It tests annotators, and is not part of the sample."""

    label: str


@dataclass(frozen=True)
class PracticeItem(GoldItem):
    """An item for newcomers, who are told its label and the reason afterwards."""

    reason: str = ""
    # True if a later file has replaced it.
    retired: bool = False


@dataclass(frozen=True)
class Original:
    """The text that a sampled item was translated from."""

    # The translation's row in its own source.
    row: int
    fields: Fields


@dataclass(frozen=True)
class Manifest:
    """How a sample was drawn: enough to draw it again, and to notice a changed source."""

    name: str
    # The source's `location`, and what identifies its content, such as `sha256` or `revision`.
    source: dict[str, str | None]
    where: list[str]
    source_rows: int
    # The rows that meet `where`, or the size that the user gave with --population.
    population: int
    items: int
    # What set the sample's size: `all`, `fixed-n` or `250-or-10%`.
    rule: str
    seed: int | None
    stratify: str | None = None
    # For each value of the field `stratify`: its `population` and how many `items` were drawn.
    strata: dict[str, dict[str, int]] = field(default_factory=dict)
    # For a column of numbered classes, the name of each class, if the source declares them.
    class_names: dict[str, list[str]] = field(default_factory=dict)
    # The encoding in which the source was read, if it is text and all its files have the same.
    encoding: str | None = None
    # The benchmarks or parallel sets whose items were kept out of the draw.
    excluded: list[str] = field(default_factory=list)
    # Of a parallel sample: what matched its items, its set, and each item's key in the order drawn.
    parallel: str | None = None
    parallel_set: str | None = None
    keys: list[str] = field(default_factory=list)
    # Where the original is and what identifies its content, as in `source`.
    original: dict[str, str | None] = field(default_factory=dict)
    # Of a sample that favours suspects: what they were ranked by, and each item's stratum in the
    # order drawn. `strata` has the strata's sizes.
    signal: str | None = None
    item_strata: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Sample:
    manifest: Manifest
    items: tuple[Item, ...]
    media_files: FilesByPath = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def shown_rows(self) -> list[Fields]:
        """The items' fields, with a short marker in place of each picture and sound."""
        return [with_markers(item.fields, self.media_files) for item in self.items]
