"""Put the checked batches of a benchmark together, and compare its items with each other."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from qa_audit.checks.batch import CheckedBatch, Fingerprints
from qa_audit.model.errors import listing
from qa_audit.model.outcomes.checks import CheckResults, Finding

_SKEW_SIGNIFICANCE_LEVEL = 0.01
_SKEW_RATIO = 1.25
# The chi-squared test is not reliable for a position with a smaller expected count.
_MIN_EXPECTED_KEYS = 5


@dataclass(frozen=True)
class Screening:
    """What the checks found in one benchmark.

    Attributes:
        items: The number of items that were checked.
        findings: The faults, in the order of their rows.
        positions: How many answer keys mark the first option, the second option, and so on.
        skew: A warning, if some positions are correct much more often than others.
        not_run: Why a check could not look at the items, for each check that could not.
        may_hide_faults: Those of them that should have been able to.
    """

    items: int
    findings: CheckResults
    positions: tuple[int, ...]
    skew: str | None
    not_run: dict[str, str] = field(default_factory=dict)
    may_hide_faults: tuple[str, ...] = ()


def combine_batches(batches: Iterable[CheckedBatch]) -> Screening:
    """Gather what was found in single items, and add what only the whole benchmark shows."""
    findings = CheckResults()
    fingerprints = Fingerprints()
    key_counts: Counter[tuple[int, int]] = Counter()
    item_count = 0
    for batch in batches:
        item_count += batch.items
        for fault in batch.faults:
            findings.add(*fault)
        fingerprints.extend(batch.fingerprints)
        key_counts.update(batch.key_counts)
    for finding in _duplicates(fingerprints):
        findings.add(finding.row, finding.check, finding.detail)
    findings.close()
    observed, expected = _count_answer_positions(key_counts)
    return Screening(
        items=item_count,
        findings=findings,
        positions=tuple(observed.tolist()),
        skew=_skew_warning(observed) if _is_skewed(observed, expected) else None,
    )


def _duplicates(fingerprints: Fingerprints) -> Iterator[Finding]:
    """Yield the findings for every group of items that have the same content."""
    order = np.argsort(fingerprints.contents, kind="stable")
    sorted_hashes = np.asarray(fingerprints.contents)[order]
    group_starts = np.flatnonzero(np.r_[True, sorted_hashes[1:] != sorted_hashes[:-1], True])
    for group in np.flatnonzero(np.diff(group_starts) > 1):
        copies = order[group_starts[group] : group_starts[group + 1]]
        yield from _group_findings(fingerprints, copies.tolist())


def _group_findings(fingerprints: Fingerprints, copies: list[int]) -> Iterator[Finding]:
    """Flag every copy but the first. If the answers differ, none is safe, so flag them all."""
    rows = fingerprints.rows
    answers = fingerprints.answers
    first = copies[0]
    first_conflict = next((copy for copy in copies if answers[copy] != answers[first]), None)
    if first_conflict is None:
        for copy in copies[1:]:
            yield Finding(rows[copy], "duplicate", f"repeats row {rows[first]}")
        return
    for copy in copies:
        other_copy = first_conflict if answers[copy] == answers[first] else first
        detail = f"repeats row {rows[other_copy]} with a conflicting answer"
        yield Finding(rows[copy], "conflicting-duplicate", detail)


def _count_answer_positions(
    key_counts: Counter[tuple[int, int]],
) -> tuple[NDArray[np.int_], NDArray[np.float64]]:
    """Return how many keys mark each position, and how many would if keys were set at random."""
    max_options = max((option_count for option_count, _ in key_counts), default=0)
    observed = np.zeros(max_options, int)
    expected = np.zeros(max_options)
    for (option_count, position), key_count in key_counts.items():
        observed[position] += key_count
        expected[:option_count] += key_count / option_count
    return observed, expected


def _is_skewed(observed: NDArray[np.int_], expected: NDArray[np.float64]) -> bool:
    """Return whether the positions of the correct options are clearly uneven.

    This is Pearson's chi-squared test: X² = Σ (observed - expected)² / expected, with one degree of
    freedom fewer than there are positions. In a large benchmark even a tiny difference is
    significant, so some position must also be far from its expected count.
    """
    from scipy.special import chdtrc

    is_tested = expected >= _MIN_EXPECTED_KEYS
    if is_tested.sum() < 2:
        return False
    ratios = observed[is_tested] / expected[is_tested]
    chi_squared = expected[is_tested] @ (ratios - 1) ** 2
    p_value = chdtrc(is_tested.sum() - 1, chi_squared)
    is_large = ratios.max() >= _SKEW_RATIO or ratios.min() <= 1 / _SKEW_RATIO**2
    return bool(p_value < _SKEW_SIGNIFICANCE_LEVEL and is_large)


def _skew_warning(observed: NDArray[np.int_]) -> str:
    shares = observed / observed.sum()
    return (
        "The correct answer's position is skewed. From the first option to the last, the shares "
        f"of correct answers are {listing(f'{share:.0%}' for share in shares)}. A model that "
        f"always chooses option {shares.argmax() + 1} scores {shares.max():.0%}."
    )
