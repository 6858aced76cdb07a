"""The interface to an opened benchmark, whatever its format."""

import base64
import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from itertools import count, islice
from pathlib import Path
from typing import Any

from qa_audit.model.errors import AuditError
from qa_audit.model.items import Fields
from qa_audit.readers.files.limits import check_item


@dataclass(frozen=True)
class RowChanges:
    """How a copy differs from its source. Rows are numbered from 0, in the order of `rows()`."""

    removed: frozenset[int]
    # For each corrected row: the columns that change, with their new values.
    edited: Mapping[int, Fields] = field(default_factory=dict)

    def for_block(self, start: int, size: int) -> "RowChanges":
        """Return the changes to `size` rows from row `start`, with those rows numbered from 0."""
        rows = range(start, start + size)
        return RowChanges(
            removed=frozenset(row - start for row in self.removed if row in rows),
            edited={row - start: edits for row, edits in self.edited.items() if row in rows},
        )

    def by_row(self) -> Iterator[Fields | None]:
        """Yield, without end, each row's edits, which may be empty, or None for a removed row."""
        return (None if row in self.removed else self.edited.get(row, {}) for row in count())


class Source(ABC):
    """An opened benchmark. Its rows are streamed, so it need not fit in memory.

    A format implements `rows` and `write_copy`. It overrides `count` and `pick` if it can do
    them without reading every row.
    """

    # What a copy loses, as a sentence for the user.
    copy_caveat: str | None = None
    # Whether the rows are the questions of passages, so that they are not the file's own rows.
    splits_passages = False

    def __init__(self, place: object) -> None:
        # How messages name this source.
        self.place = str(place)
        # None if each row may have other columns.
        self.columns: tuple[str, ...] | None = None
        # For a column of numbered classes, the name of each class.
        self.class_names: dict[str, list[str]] = {}
        # None unless the source is text, all in one encoding.
        self.encoding: str | None = None

    @abstractmethod
    def rows(self) -> Iterator[Fields]:
        """Yield every row from the start. A row that cannot be read raises an InputError."""

    @abstractmethod
    def write_copy(self, changes: RowChanges, target: Path) -> None:
        """Write the benchmark to `target` in its own format, with the changes applied."""

    def copy_suffix(self, source_suffix: str) -> str:
        """Return the ending that a copy's name must have, given the ending of the source's."""
        return source_suffix

    def placed_rows(self) -> Iterator[tuple[str, Fields]]:
        """Yield each row's place, as a message names it, and the row as JSON values."""
        for row_number, fields in enumerate(self.rows()):
            yield f"{self.place}, row {row_number} (from 0)", as_json(fields)

    def line_numbers(self) -> list[int]:
        """Return each row's place from 1, with empty rows counted, if the format can have those."""
        return []

    def rows_with(self, paths: Collection[str]) -> Iterator[Fields]:
        """Yield every row, perhaps with only the columns that these dotted paths lead into."""
        known_columns = set(self.columns or ())
        columns_by_path = [{path, path.partition(".")[0]} & known_columns for path in paths]
        if not paths or not all(columns_by_path):
            return self.rows()
        return self.narrow_rows(sorted(set().union(*columns_by_path)))

    def narrow_rows(self, columns: Sequence[str]) -> Iterator[Fields]:
        """Yield every row with at least these columns. A format may skip the others for speed."""
        return self.rows()

    def count(self) -> int:
        """Return the number of rows."""
        return sum(1 for _ in self.rows())

    def pick(self, numbers: Sequence[int]) -> Iterator[Fields]:
        """Yield the rows with these numbers, which must be in ascending order."""
        wanted = set(numbers)
        rows = (fields for number, fields in enumerate(self.rows()) if number in wanted)
        return islice(rows, len(wanted))

    def take(self, numbers: Sequence[int]) -> list[Fields]:
        """Return the rows with these numbers, in this order, as JSON values."""
        ascending = sorted(numbers)
        rows_by_number = dict(zip(ascending, self.pick(ascending), strict=False))
        if len(rows_by_number) < len(numbers):
            raise AuditError(
                "The source changed while it was being read.",
                place=self.place,
                fix="Run the command again.",
            )
        for number, fields in rows_by_number.items():
            check_item(fields, f"{self.place}, row {number}")
        return [as_json(rows_by_number[number]) for number in numbers]


def rows_in_block(numbers: Sequence[int], start: int, size: int) -> list[int]:
    """Return which of the ascending row numbers are in a block, counted from the block's start."""
    first = bisect_left(numbers, start)
    end = bisect_left(numbers, start + size)
    return [number - start for number in numbers[first:end]]


def as_json(value: Any) -> Any:
    """Return the nearest JSON value. Only what JSON cannot hold is changed."""
    if isinstance(value, dict):
        return {str(key): as_json(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(member) for member in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    if value is None or isinstance(value, str | int | float):
        return value
    return str(value)


def declared_class_names(features: dict[str, Any]) -> dict[str, list[str]]:
    """Return the class names of each column that Hugging Face's `features` call a ClassLabel."""
    class_names = {}
    for column, feature in features.items():
        # A column that holds lists is described by the type of their members.
        while isinstance(feature, dict) and "feature" in feature:
            feature = feature["feature"]
        if isinstance(feature, list) and feature:
            feature = feature[0]
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
            class_names[column] = [str(name) for name in feature.get("names") or []]
    return class_names
