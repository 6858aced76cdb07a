"""Check every item of a benchmark in one pass, and then compare the items with each other."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qa_audit.checks.item import ItemChecks
from qa_audit.model.errors import listing
from qa_audit.model.outcomes.checks import CheckResults, Finding
from qa_audit.model.parts import Parts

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
    """

    items: int
    findings: CheckResults
    positions: tuple[int, ...]
    skew: str | None


def screen_items(items: Iterable[tuple[int, Parts]], checks: ItemChecks) -> Screening:
    """Run all the checks on the items, which come with their row numbers."""
    findings = CheckResults()
    duplicates = _DuplicateFinder()
    # How many keys there are for each number of options and position of the correct option.
    key_counts: Counter[tuple[int, int]] = Counter()
    item_count = 0
    for row, item in items:
        item_count += 1
        for check, detail in checks.faults(item).items():
            findings.add(row, check, detail)
        options = sorted(filter(None, map(str.strip, item.options)))
        duplicates.add(row, item, options)
        if len(item.gold) == 1 and item.gold[0] < len(options):
            key_counts[len(options), item.gold[0]] += 1
    for finding in duplicates.findings():
        findings.add(finding.row, finding.check, finding.detail)
    findings.close()
    observed, expected = _count_answer_positions(key_counts)
    return Screening(
        items=item_count,
        findings=findings,
        positions=tuple(observed.tolist()),
        skew=_skew_warning(observed) if _is_skewed(observed, expected) else None,
    )


class _DuplicateFinder:
    """Finds items with the same content. It keeps only three numbers for each item."""

    def __init__(self) -> None:
        self._rows = array("q")
        self._content_hashes = array("q")
        self._answer_hashes = array("q")

    def add(self, row: int, item: Parts, sorted_options: list[str]) -> None:
        texts = [text.strip() for text in (*item.texts.values(), *item.contexts.values())]
        if not any(texts) and not sorted_options:
            return
        # The same options in another order make the same item. So answers are compared by the text
        # of the correct option, and not by the key.
        answers = [item.options[position] for position in item.gold] or item.answers
        self._rows.append(row)
        self._content_hashes.append(hash((*texts, *sorted_options)))
        self._answer_hashes.append(hash(tuple(map(str.strip, answers))))

    def findings(self) -> Iterator[Finding]:
        """Yield the findings for every group of items that have the same content."""
        order = np.argsort(self._content_hashes, kind="stable")
        sorted_hashes = np.asarray(self._content_hashes)[order]
        group_starts = np.flatnonzero(np.r_[True, sorted_hashes[1:] != sorted_hashes[:-1], True])
        for group in np.flatnonzero(np.diff(group_starts) > 1):
            yield from self._group_findings(order[group_starts[group] : group_starts[group + 1]])

    def _group_findings(self, copies: NDArray[np.intp]) -> Iterator[Finding]:
        """Flag every copy but the first. If the answers differ, none is safe, so flag them all."""
        rows = self._rows
        answers = self._answer_hashes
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
