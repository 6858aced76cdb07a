"""The results record. Every output is a view of it, so no number is computed twice."""

from dataclasses import dataclass

from qa_audit.model.errors import InputError, listing
from qa_audit.model.record import Record

METRICS = ("ordinal", "ordinal-gwet", "nominal", "interval", "ratio")
INTERVAL_METHODS = ("bootstrap", "percentile", "bca", "analytic")
LEVEL = 0.95
DEFAULT_SEED = 1944
DEFAULT_RESAMPLES = 10_000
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


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. What is undefined is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, kw_only=True)
class Alpha(Estimate):
    se: float | None = None
    p_value: float | None = None
    metric: str
    method: str
    note: str | None = None
    undefined_resamples: int = 0


@dataclass(frozen=True)
class BenchmarkResult:
    name: str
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


@dataclass(frozen=True)
class Results(Record):
    signature: str
    parameters: Parameters
    benchmarks: tuple[BenchmarkResult, ...]
