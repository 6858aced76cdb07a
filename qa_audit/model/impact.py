"""What an audit's flaws do to models' scores and ranks."""

from dataclasses import dataclass

from qa_audit.model.estimate import Estimate
from qa_audit.model.record import Record

# `score` takes the values as they are. The others are computed from raw predictions.
SCORINGS = ("score", "accuracy", "exact-match", "chrf", "chrf++", "rouge-l", "span-f1")
AVERAGES = ("pooled", "size", "equal")


@dataclass(frozen=True)
class ModelScores:
    """The models' results on the items of a sample: all that the comparison needs."""

    scoring: str
    # What the numbers are called, such as acc_norm.
    measure: str
    average: str
    models: list[str]
    # Each model's score on every item of its results, audited or not, and their number.
    whole: list[float]
    whole_items: int
    # By item and then by model: the counts that add up to a score.
    counts: dict[str, list[list[float]]]
    languages: dict[str, str]
    language_sizes: dict[str, int]
    # The labels, beside the best, that leave an item valid.
    keep: list[str]
    resamples: int
    seed: int


@dataclass(frozen=True)
class ModelImpact:
    model: str
    whole: float
    all: Estimate
    valid: Estimate
    flawed: Estimate
    # valid - all
    change: Estimate
    rank_all: int
    rank_valid: int | None


@dataclass(frozen=True)
class PairImpact:
    """`first` ranks higher on all items. The p-values are corrected over every pair, by Holm."""

    first: str
    second: str
    difference_all: float
    difference_valid: float
    p_all: float
    p_valid: float
    order_changed: bool
    significance_changed: bool


@dataclass(frozen=True)
class Chance:
    """The same comparison after dropping as many items at random, many times."""

    draws: int
    kendall_tau: Estimate
    order_changes: float
    significance_changes: float
    # The share of draws that change at least as many pairs.
    p_order: float
    p_significance: float


@dataclass(frozen=True)
class Impact(Record):
    benchmark: str
    scoring: str
    measure: str
    average: str
    whole_items: int
    items: int
    valid_items: int
    flawed_items: int
    unresolved_items: int
    valid_labels: tuple[str, ...]
    models: tuple[ModelImpact, ...]
    kendall_tau: float | None
    # All pairs of models, those that differ significantly on the valid items, and the changed.
    pairs: int
    distinct_pairs: int
    changed_pairs: tuple[PairImpact, ...]
    chance: Chance | None
    exceeds_chance: bool | None
    too_small: bool
    conclusion: str
    resamples: int
    seed: int
