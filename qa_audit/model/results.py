"""The results record. Every output is a view of it, so no number is computed twice."""

from dataclasses import dataclass, field

from qa_audit.model.errors import InputError, listing
from qa_audit.model.estimate import Estimate
from qa_audit.model.impact import Impact
from qa_audit.model.record import Record

METRICS = ("ordinal", "ordinal-gwet", "nominal", "interval", "ratio")
INTERVAL_METHODS = ("bootstrap", "percentile", "bca", "analytic")
CONSTRUCTIONS = ("native", "adapted", "human-translated", "machine-translated", "synthetic")
BANDS = "Regier et al. (2013)"
LEVEL = 0.95
DEFAULT_SEED = 1944
DEFAULT_RESAMPLES = 10_000
FAST_SECONDS = 2.0
_RESAMPLES = range(100, 10_000_001)


def check_seed(seed: int) -> int:
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed {seed} is out of range.", fix="Use one from 0 to 4294967295.")
    return seed


@dataclass(frozen=True)
class Parameters:
    metric: str = "ordinal"
    ci: str = "bootstrap"
    resamples: int = DEFAULT_RESAMPLES
    seed: int = DEFAULT_SEED
    # `--labels`, where it stood in for the workspace's scale.
    labels: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        for flag, value, known in (
            ("--metric", self.metric, METRICS),
            ("--ci", self.ci, INTERVAL_METHODS),
        ):
            if value not in known:
                raise InputError(f"There is no {flag} {value}.", fix=f"Use {listing(known)}.")
        if self.resamples not in _RESAMPLES:
            raise InputError(
                f"{self.resamples:,} resamples cannot give an interval.",
                fix=f"Give --resamples from {_RESAMPLES[0]} to {_RESAMPLES[-1]:,}.",
            )
        check_seed(self.seed)


@dataclass(frozen=True, kw_only=True)
class Alpha(Estimate):
    se: float | None = None
    p_value: float | None = None
    metric: str
    method: str
    note: str | None = None
    undefined_resamples: int = 0
    band: str | None = None


@dataclass(frozen=True)
class PairKappa:
    raters: tuple[str, str]
    items: int
    kappa: float | None


@dataclass(frozen=True)
class Coefficients:
    """Other measures of agreement, to read beside alpha."""

    gwet_ac1: float | None = None
    gwet_ac2: float | None = None
    fleiss_kappa: float | None = None
    # Fleiss' kappa needs equally many ratings of each item, so it may use only some items.
    fleiss_items: int = 0
    cohen_weights: str = "quadratic"
    cohen_kappa: tuple[PairKappa, ...] = ()
    mean_cohen_kappa: float | None = None
    alpha_by_label: dict[str, float | None] = field(default_factory=dict)


@dataclass(frozen=True)
class GoldScore:
    items: int
    correct: int
    accuracy: Estimate


@dataclass(frozen=True)
class RaterResult:
    rater: str
    ratings: int
    proportions: dict[str, Estimate]
    # Steps of the scale below the other raters of the same items, on average.
    strictness: float | None = None
    # By this rater's label: how often the other raters of those items chose each label.
    confusion: dict[str, dict[str, int]] = field(default_factory=dict)
    alpha_without: float | None = None
    gold: GoldScore | None = None
    # None where no answer was timed.
    median_seconds: float | None = None
    fast_answers: int | None = None


@dataclass(frozen=True)
class Consensus:
    """Items by their consensus label. The adjudicated ones are among those counted."""

    counts: dict[str, int]
    unresolved: int
    adjudicated: int


@dataclass(frozen=True)
class ErrorShare:
    """One error type, or a whole group of them where `code` is None."""

    group: str
    code: str | None
    name: str
    ratings: int
    share: float


@dataclass(frozen=True)
class Findings:
    # By rule (any, majority, unanimous): the share of items with any label but the best...
    flawed: dict[str, Estimate]
    # ...and with the worst.
    worst: dict[str, Estimate]
    # The number of items with the worst label in the whole benchmark.
    estimated_worst_items: Estimate
    flawed_ratings: int
    # The flawed ratings that name an error type, which `error_types` gives shares of.
    described_ratings: int
    error_types: tuple[ErrorShare, ...]


@dataclass(frozen=True)
class BenchmarkResult:
    name: str
    construction: str | None
    population: int | None
    sampled: int | None
    items: int
    pairable_items: int
    raters: int
    ratings: int
    labels: tuple[str, ...]
    counts: dict[str, int]
    alpha: Alpha
    raw_agreement: float | None
    proportions: dict[str, Estimate]
    coefficients: Coefficients
    by_rater: tuple[RaterResult, ...]
    # None where the labels have no order.
    findings: Findings | None
    consensus: Consensus
    # Ratings that were assigned and are not in, and whether any rating or item is lacking.
    outstanding: int = 0
    unfinished: bool = False
    impact: Impact | None = None

    @property
    def title(self) -> str:
        return self.name + " (unfinished)" * self.unfinished


@dataclass(frozen=True)
class Group:
    """The benchmarks of one construction, each counted once."""

    construction: str
    benchmarks: tuple[str, ...]
    proportions: dict[str, Estimate]


@dataclass(frozen=True)
class GroupDifference:
    """The first group's mean proportions minus the second's."""

    first: str
    second: str
    proportions: dict[str, Estimate]


@dataclass(frozen=True)
class Results(Record):
    signature: str
    parameters: Parameters
    benchmarks: tuple[BenchmarkResult, ...]
    groups: tuple[Group, ...]
    group_differences: tuple[GroupDifference, ...]
    bands: str
    # The workspace's own remark, which every output repeats.
    note: str | None
    # An answer that took less is implausibly fast.
    fast_seconds: float
