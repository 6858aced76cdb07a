"""The settings that agreement and its interval are computed with."""

from dataclasses import dataclass
from enum import StrEnum

from qa_audit.model.arguments import check_choice
from qa_audit.model.errors import InputError


class AgreementMetric(StrEnum):
    """The ways to measure how far apart two labels are. stats/distances.py has the formulas."""

    ORDINAL = "ordinal"
    ORDINAL_GWET = "ordinal-gwet"
    NOMINAL = "nominal"
    INTERVAL = "interval"
    RATIO = "ratio"


class IntervalMethod(StrEnum):
    """The ways to put an interval on alpha. stats/intervals.py has the formulas."""

    BOOTSTRAP = "bootstrap"
    PERCENTILE = "percentile"
    BCA = "bca"
    ANALYTIC = "analytic"


METRICS = tuple(metric.value for metric in AgreementMetric)
INTERVAL_METHODS = tuple(method.value for method in IntervalMethod)
# The confidence level of every interval.
LEVEL = 0.95
DEFAULT_SEED = 1944
DEFAULT_RESAMPLES = 10_000
_ALLOWED_RESAMPLES = range(100, 10_000_001)


def check_seed(seed: int) -> int:
    """Return the seed, or raise an error if NumPy cannot use it."""
    if not 0 <= seed < 2**32:
        raise InputError(
            f"The seed {seed} is out of range.", fix="Use a whole number from 0 to 4294967295."
        )
    return seed


def check_resamples(resamples: int) -> None:
    if resamples not in _ALLOWED_RESAMPLES:
        raise InputError(
            f"The number of resamples, {resamples:,}, is out of range.",
            fix=f"Give --resamples a number from {_ALLOWED_RESAMPLES[0]} to "
            f"{_ALLOWED_RESAMPLES[-1]:,}.",
        )


@dataclass(frozen=True)
class Parameters:
    """The settings that alpha and its interval are computed with."""

    metric: str = AgreementMetric.ORDINAL.value
    ci: str = IntervalMethod.BOOTSTRAP.value
    resamples: int = DEFAULT_RESAMPLES
    seed: int = DEFAULT_SEED
    # The labels from `--labels`, if they were used in place of the workspace's scale.
    labels: tuple[str, ...] | None = None
    # The fields by which each benchmark is broken down, and whether to add a mean over all.
    by: tuple[str, ...] = ()
    overall: bool = False

    def __post_init__(self) -> None:
        check_choice("--metric", self.metric, METRICS)
        check_choice("--ci", self.ci, INTERVAL_METHODS)
        check_resamples(self.resamples)
        check_seed(self.seed)
