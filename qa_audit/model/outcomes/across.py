"""The results that are about several benchmarks at once."""

from dataclasses import dataclass

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.record import Record


@dataclass(frozen=True)
class AlphaRange:
    """The benchmarks' own alphas. Their ratings are not pooled, since that would inflate alpha."""

    mean: float | None = None
    lowest: float | None = None
    highest: float | None = None


@dataclass(frozen=True)
class Overall:
    """The plain mean of the rated benchmarks' shares."""

    benchmarks: tuple[str, ...]
    # The rated items of all the benchmarks together.
    items: int
    proportions: dict[str, Estimate]
    alpha: AlphaRange


@dataclass(frozen=True)
class Difference(Estimate):
    """A difference with its interval, and the two-sided p-value against no difference."""

    p_value: float | None = None


@dataclass(frozen=True)
class Comparison(Record):
    """For each label, the second benchmark's share minus the first's."""

    first: str
    second: str
    paired: bool
    # How many items of each were compared.
    items: tuple[int, int]
    same_raters: bool
    differences: dict[str, Difference]
    # Sentences for the reader, if the numbers alone would mislead.
    note: str | None


@dataclass(frozen=True)
class CommonFlaw:
    """An item that is flawed in every language."""

    key: str
    # For each benchmark: the item's id, and its consensus label if it has one.
    item_ids: dict[str, str]
    labels: dict[str, str | None]


@dataclass(frozen=True)
class ParallelResult:
    """What the benchmarks of a parallel set have in common."""

    name: str
    benchmarks: tuple[str, ...]
    # The items that are rated in every language.
    items: int
    flawed_everywhere: tuple[CommonFlaw, ...]
    # How many would be, if the flaws of each language were independent of the others'.
    expected_by_chance: float
