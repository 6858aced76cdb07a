"""Sampled items, and the manifest that says how they were drawn."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

Fields = dict[str, Any]


def digest(value: object) -> str:
    """SHA-256 of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Item:
    item_id: str
    row: int
    fields: Fields

    @classmethod
    def from_row(cls, row: int, fields: Fields) -> "Item":
        # A benchmark's own ids are often not unique, so the row and the content make the key.
        return cls(f"{row}-{digest(fields)[:8]}", row, fields)


@dataclass(frozen=True)
class GoldItem(Item):
    """An item whose label is known. It tests annotators, and is no part of the sample."""

    label: str


@dataclass(frozen=True)
class Manifest:
    name: str
    source: dict[str, str | None]
    where: list[str]
    source_rows: int
    population: int
    items: int
    rule: str
    seed: int | None
    stratify: str | None = None
    # For each value of that field, its `population` and how many `items` were drawn.
    strata: dict[str, dict[str, int]] = field(default_factory=dict)
    # Names of a column's integer classes, where the source declares them.
    class_names: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Sample:
    manifest: Manifest
    items: tuple[Item, ...]
