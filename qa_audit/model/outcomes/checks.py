"""The records of what the automatic checks find in a benchmark."""

import tempfile
import weakref
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

CHECKS = (
    "repetition",
    "empty",
    "repeated-option",
    "key-not-an-option",
    "answer-not-in-context",
    "wrong-offset",
    "duplicate",
    "conflicting-duplicate",
    "mojibake",
    "markup",
    "script",
)
_MAX_BYTES_IN_MEMORY = 4 * 1024 * 1024


@dataclass(frozen=True)
class Finding:
    """A fault that one check found in one row. Rows count from 0, and `detail` is the reason."""

    row: int
    check: str
    detail: str


@dataclass(frozen=True)
class CheckAccuracy:
    """How well one check agrees with people, on the audited items that have a consensus.

    Attributes:
        check: The name of the check, or `any` for all the checks together.
        flagged: The number of items that the check flagged.
        flawed: The number of flagged items whose consensus is any label but the best.
        precision: The share of the flagged items that are flawed.
        recall: The share of all flawed items that the check flagged.
        worst: The number of flagged items whose consensus is the worst label.
        worst_precision: The share of the flagged items that have the worst label.
        worst_recall: The share of all items with the worst label that the check flagged.
    """

    check: str
    flagged: int
    flawed: int
    precision: float | None
    recall: float | None
    worst: int
    worst_precision: float | None
    worst_recall: float | None


@dataclass(frozen=True)
class ScreeningSummary:
    """The totals of a benchmark's last screening, which the workspace keeps for its card."""

    # The location and the hash or revision of the screened content, as in the sample's manifest.
    source: dict[str, str | None]
    items: int
    flagged: int
    counts: dict[str, int]
    warnings: list[str]


class CheckResults(Sequence[Finding]):
    """A list of findings. There may be millions, so their reasons are kept in a temporary file."""

    def __init__(self) -> None:
        self._rows = array("q")
        self._check_numbers = array("b")
        # The reason of finding i lies between the offsets i and i + 1 in the file.
        self._detail_offsets = array("q", [0])
        self._row_order: Sequence[int] | None = None
        self._detail_file = tempfile.SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._detail_file.close)

    def add(self, row: int, check: str, detail: str) -> None:
        self._rows.append(row)
        self._check_numbers.append(CHECKS.index(check))
        byte_count = self._detail_file.write(detail.encode(errors="backslashreplace"))
        self._detail_offsets.append(self._detail_offsets[-1] + byte_count)

    def close(self) -> None:
        """Sort the findings by row. Nothing may be added afterwards."""
        import numpy as np

        self._row_order = array("q", np.argsort(self._rows, kind="stable").astype("q").tobytes())

    def places(self) -> Iterator[tuple[int, str]]:
        """Yield each finding's row and check. This is faster than reading whole findings."""
        return zip(self._rows, (CHECKS[number] for number in self._check_numbers), strict=True)

    def counts(self) -> dict[str, int]:
        """Return how many items each check flagged. A check reports an item at most once."""
        counts = Counter(self._check_numbers)
        return {check: counts[number] for number, check in enumerate(CHECKS)}

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> list[Finding]: ...
    def __getitem__(self, index: int | slice) -> Finding | list[Finding]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        stored_index = (self._row_order or range(len(self)))[index]
        start = self._detail_offsets[stored_index]
        end = self._detail_offsets[stored_index + 1]
        self._detail_file.seek(start)
        return Finding(
            row=self._rows[stored_index],
            check=CHECKS[self._check_numbers[stored_index]],
            detail=self._detail_file.read(end - start).decode(),
        )
