"""The results record. Every output is a view of it, so no number is computed twice."""

from dataclasses import dataclass, field

from qa_audit.model.errors import count, listing
from qa_audit.model.outcomes.across import Comparison, Overall, ParallelResult
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.impact import Impact
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.release import Release
from qa_audit.model.outcomes.requirement import CheckedRequirement
from qa_audit.model.parameters import Parameters
from qa_audit.model.suspects import SignalQuality

CONSTRUCTIONS = ("native", "adapted", "human-translated", "machine-translated", "synthetic")
# The source of the words for levels of agreement, such as "good".
BANDS = "Regier et al. (2013)"
FAST_SECONDS = 2.0
# A part of a benchmark with fewer items than this is marked as small.
SMALL_PART = 30


@dataclass(frozen=True, kw_only=True)
class Alpha(Estimate):
    """Krippendorff's alpha with its interval, and how they were computed."""

    # The standard error, and the two-sided p-value against alpha = 0.
    se: float | None = None
    p_value: float | None = None
    metric: str
    method: str
    # Sentences for the reader, if the number alone would mislead.
    note: str | None = None
    # The resamples that were dropped because all their ratings had the same label.
    undefined_resamples: int = 0
    # The word for this level of agreement.
    band: str | None = None


@dataclass(frozen=True)
class PairKappa:
    """Cohen's kappa of two raters, on the items that both of them rated."""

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
    """How well a rater did on the gold items, whose labels are known."""

    items: int
    correct: int
    accuracy: Estimate


@dataclass(frozen=True)
class RaterResult:
    """One rater's labels, compared with those of the other raters."""

    rater: str
    ratings: int
    proportions: dict[str, Estimate]
    # How many steps lower on the scale this rater is than the others on an item, on average.
    strictness: float | None = None
    # For each label of this rater: how often the other raters of those items chose each label.
    confusion: dict[str, dict[str, int]] = field(default_factory=dict)
    # The benchmark's alpha without this rater's ratings.
    alpha_without: float | None = None
    gold: GoldScore | None = None
    # None if no answer was timed.
    median_seconds: float | None = None
    fast_answers: int | None = None


@dataclass(frozen=True)
class Consensus:
    """The number of items with each consensus label. `counts` includes the adjudicated items."""

    counts: dict[str, int]
    unresolved: int
    adjudicated: int


@dataclass(frozen=True)
class ErrorShare:
    """How often an error type was named. If `code` is None, this is a whole group of types."""

    group: str
    code: str | None
    name: str
    ratings: int
    share: float


@dataclass(frozen=True)
class ErrorAgreement:
    """How well raters agree on an error type. If `code` is None, this is a whole group of types."""

    group: str
    code: str | None
    name: str
    # The items for which two raters or more named a type, and their ratings that name this one.
    items: int
    ratings: int
    alpha: Estimate


@dataclass(frozen=True)
class Part:
    """The rated items of a benchmark that have one value in a field."""

    field: str
    value: str
    items: int
    alpha: Alpha
    proportions: dict[str, Estimate]
    # True if there are too few items to say much.
    small: bool


@dataclass(frozen=True)
class GuidelinesVersion:
    """How many ratings followed one text of the guidelines. None means that it is not known."""

    sha256: str | None
    ratings: int


@dataclass(frozen=True)
class Findings:
    """How many of a benchmark's items are flawed, and in what ways."""

    # By rule (any, majority, unanimous): the share of items with any label but the best.
    flawed: dict[str, Estimate]
    # By the same rules: the share of items with the worst label.
    worst: dict[str, Estimate]
    # The benchmark's size times the share of ratings with the worst label. That is no count of
    # items, so nothing shows it. `worst_items` is the count.
    estimated_worst_items: Estimate
    flawed_ratings: int
    # The flawed ratings that name an error type. The shares in `error_types` are of these.
    described_ratings: int
    error_types: tuple[ErrorShare, ...]
    # The number of items in the whole benchmark whose consensus would be the worst label.
    worst_items: Estimate = field(default_factory=Estimate)


@dataclass(frozen=True)
class Scores:
    """A summary of continuous scores. `mean` is over items, and the rest are over ratings."""

    mean: Estimate
    sd: float
    lowest: float
    median: float
    highest: float
    distinct: int


@dataclass(frozen=True)
class BenchmarkResult:
    """Everything that is reported about one benchmark."""

    name: str
    construction: str | None
    # The number of items in the benchmark, in its sample, with a rating, and with two or more.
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
    # None if the labels have no order.
    findings: Findings | None
    consensus: Consensus
    # The number of ratings that were assigned but have not come in.
    outstanding: int = 0
    # Whether any rating is outstanding, or any sampled item has no rating.
    unfinished: bool = False
    impact: Impact | None = None
    # None unless the ratings are continuous scores.
    scores: Scores | None = None
    language: str | None = None
    # What the benchmark's languages have in common: its --title, or else its parallel set.
    family: str | None = None
    # The name in tables and figures, if the benchmark has a --title.
    short_name: str | None = None
    by: tuple[Part, ...] = ()
    error_agreement: tuple[ErrorAgreement, ...] = ()
    # The versions of the guidelines that the ratings followed, oldest first.
    guidelines: tuple[GuidelinesVersion, ...] = ()
    # None unless the sample favours suspects.
    suspects: SignalQuality | None = None
    # None until `clean` has written a copy.
    release: Release | None = None

    def __repr__(self) -> str:
        return f"BenchmarkResult({self._summary})"

    @property
    def _summary(self) -> str:
        """The name and the main figures in a few words."""
        figures = [count(self.items, "item")]
        shares = {label: s.value for label, s in self.proportions.items() if s.value is not None}
        figures += [f"{label} {share:.1%}" for label, share in list(shares.items())[-3:]]
        if self.alpha.value is not None:
            figures.append(f"alpha {self.alpha.value:.3f}")
        return f"{self.name}: {', '.join(figures)}"

    @property
    def shown_name(self) -> str:
        return self.short_name or self.name

    @property
    def title(self) -> str:
        return f"{self.shown_name} (unfinished)" if self.unfinished else self.shown_name


@dataclass(frozen=True)
class Group:
    """The benchmarks that were made in one way, and the unweighted mean of their proportions."""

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
    """The results of an audit of one benchmark or several."""

    # Identifies the release, the parameters and the ratings that gave these results.
    signature: str
    parameters: Parameters
    benchmarks: tuple[BenchmarkResult, ...]
    groups: tuple[Group, ...]
    group_differences: tuple[GroupDifference, ...]
    bands: str
    # The note in the workspace's settings, which every output repeats.
    note: str | None
    # An answer that took fewer seconds than this is too fast to trust.
    fast_seconds: float
    overall: Overall | None = None
    comparisons: tuple[Comparison, ...] = ()
    parallel: tuple[ParallelResult, ...] = ()
    # Pilots have no part in anything above, nor in any exported table or figure.
    pilots: tuple[BenchmarkResult, ...] = ()
    # How each benchmark fares by each condition of --require. This is never stored.
    requirements: tuple[CheckedRequirement, ...] = ()

    def __repr__(self) -> str:
        if len(self.benchmarks) == 1:
            return f"Results({self.benchmarks[0]._summary})"
        names = listing((benchmark.name for benchmark in self.benchmarks), 3)
        return f"Results({count(len(self.benchmarks), 'benchmark')}: {names})"

    @property
    def ok(self) -> bool:
        """Whether every requirement is met."""
        return all(requirement.met for requirement in self.requirements)
