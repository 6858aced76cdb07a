"""The records of what the automatic checks find in a benchmark."""

import tempfile
import weakref
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, overload

from qa_audit.model.outcomes.record import Record
from qa_audit.model.suspects import Suspect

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
    "missing-media",
    "broken-media",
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

    def __iter__(self) -> Iterator[Finding]:
        return map(self._stored_finding, self._row_order or range(len(self)))

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> list[Finding]: ...
    def __getitem__(self, index: int | slice) -> Finding | list[Finding]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        return self._stored_finding((self._row_order or range(len(self)))[index])

    def _stored_finding(self, stored_index: int) -> Finding:
        start = self._detail_offsets[stored_index]
        end = self._detail_offsets[stored_index + 1]
        self._detail_file.seek(start)
        return Finding(
            row=self._rows[stored_index],
            check=CHECKS[self._check_numbers[stored_index]],
            detail=self._detail_file.read(end - start).decode(),
        )


@dataclass(frozen=True)
class ScreenResult(Record):
    """What the automatic checks found in one benchmark.

    Attributes:
        name: The name of the benchmark.
        items: The number of items that were checked.
        flagged: The number of items that have any finding.
        counts: The number of items that each check flagged.
        answer_positions: How many answer keys mark the first option, the second, and so on.
        warnings: Faults of the benchmark as a whole, such as uneven answer positions.
        audited: The number of audited items with a consensus, on which `accuracy` is measured.
        accuracy: The precision and recall of each check. It is empty if there is no audit.
        findings: Every finding, in the order of the rows.
        signal: What the suspects are ranked by, or None without `results`.
        suspects: Every row that the results say something about, the most suspect first.
        failed: Why each check in `fail_on` fails, for those that do.
    """

    name: str
    items: int
    flagged: int
    counts: dict[str, int]
    answer_positions: tuple[int, ...]
    warnings: tuple[str, ...]
    audited: int
    accuracy: tuple[CheckAccuracy, ...]
    findings: Sequence[Finding]
    signal: str | None = None
    suspects: tuple[Suspect, ...] = ()
    failed: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """Whether the benchmark passes every check in `fail_on`."""
        return not self.failed

    def summary(self) -> dict[str, Any]:
        """Return the same as `to_dict`, but without the findings, which may be millions."""
        summary = Record.to_dict(replace(self, findings=()))
        del summary["findings"]
        return summary

    def to_dict(self) -> dict[str, Any]:
        return {**self.summary(), "findings": [asdict(finding) for finding in self.findings]}
