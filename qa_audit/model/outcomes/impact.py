"""The records of what an audit's flawed items do to models' scores and ranks."""

from dataclasses import dataclass, field
from enum import StrEnum

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.record import Record


class Average(StrEnum):
    """The ways to get one score from items in several languages."""

    # All items are scored together.
    POOLED = "pooled"
    # Each language is scored, and weighted by its number of items.
    SIZE = "size"
    # Each language is scored, and all have the same weight.
    EQUAL = "equal"
    # Each language is scored, and weighted by one over its number of tokens.
    INVERSE_TOKENS = "inverse-tokens"


AVERAGES = tuple(average.value for average in Average)


@dataclass(frozen=True)
class ModelScores:
    """The models' results on the items of a sample, with the settings for comparing them."""

    # The name of the metric.
    scoring: str
    # What the results call their scores, such as acc_norm. For predictions, the metric's name.
    measure: str
    average: str
    models: list[str]
    # Each model's score on all items of the results, audited or not, and how many those are.
    whole: list[float]
    whole_items: int
    # By item and then by model: the metric's statistics, and then a 1 that counts the item.
    counts: dict[str, list[list[float]]]
    # Each item's language, and each language's items or tokens in the results. Empty if pooled.
    languages: dict[str, str]
    language_sizes: dict[str, int]
    # The labels that count as valid, besides the best one.
    keep: list[str]
    resamples: int
    seed: int
    # As `counts`, but against the corrected key, and by the key of each verified correction.
    rescored: dict[str, list[list[float]]] = field(default_factory=dict)
    # The model that the metric needs, with its revision.
    encoder: str | None = None


@dataclass(frozen=True)
class ModelImpact:
    """One model's scores and ranks on all audited items, and on parts of them."""

    model: str
    # The score on all items of the results, audited or not.
    whole: float
    all: Estimate
    valid: Estimate
    flawed: Estimate
    # `valid` minus `all`.
    change: Estimate
    rank_all: int
    rank_valid: int | None
    # On the valid items and those whose key was corrected. None if no item was rescored.
    corrected: Estimate | None = None
    rank_corrected: int | None = None


@dataclass(frozen=True)
class PairImpact:
    """The difference between two models, of which `first` ranks higher on all audited items.

    The p-values are corrected for testing every pair, by Holm's method.
    """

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
    """What changes if we leave out as many items at random. This is drawn many times."""

    draws: int
    kendall_tau: Estimate
    # The mean number of pairs that change in a draw.
    order_changes: float
    significance_changes: float
    # The share of draws that change at least as many pairs as the audit does.
    p_order: float
    p_significance: float


@dataclass(frozen=True)
class Impact(Record):
    """What leaving out one benchmark's flawed items does to models' scores and ranks."""

    benchmark: str
    scoring: str
    measure: str
    # The measure's name in tables and figures, such as chrF++.
    measure_title: str
    # The top of the metric's scale, or None for scores that were taken as they are.
    maximum_score: float | None
    average: str
    whole_items: int
    items: int
    valid_items: int
    flawed_items: int
    unresolved_items: int
    valid_labels: tuple[str, ...]
    models: tuple[ModelImpact, ...]
    kendall_tau: float | None
    # The number of pairs of models, and how many of them differ significantly on the valid items.
    pairs: int
    distinct_pairs: int
    # The pairs whose order or significance is different on the valid items.
    changed_pairs: tuple[PairImpact, ...]
    chance: Chance | None
    exceeds_chance: bool | None
    # Whether the valid items are too few to support a conclusion.
    too_small: bool
    # The answer, in one sentence.
    conclusion: str
    resamples: int
    seed: int
    # The figures that the conclusion rests on, as sentences.
    explanation: str = field(default="", kw_only=True)
    # Whether the items are weighted, because the sample favours suspects.
    weighted: bool = field(default=False, kw_only=True)
    # Of the corrected items: those whose predictions were marked against a new key, those with a
    # new key but no predictions to mark, and those whose wording or options have changed.
    rescored_items: int = field(default=0, kw_only=True)
    unmarked_items: int = field(default=0, kw_only=True)
    reworded_items: int = field(default=0, kw_only=True)
    # The model that the metric needs, with its revision.
    encoder: str | None = field(default=None, kw_only=True)
