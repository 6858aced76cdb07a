"""The results of the commands under `qa-audit model`."""

from dataclasses import dataclass

from qa_audit.model.measurements import RunMeasurement
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.transparency import Transparency


@dataclass(frozen=True)
class LanguageParity:
    name: str
    language: str | None
    model: str
    revision: str | None
    items: int
    # The mean of the items' ratios, and the ratio of the sums. Undefined for a tokenizer alone.
    compression_parity: Estimate
    compression_parity_pooled: float | None
    # Tokens for each word. None for a script without spaces.
    fertility: float | None
    tokens_per_character: float
    tokenizer_parity: float
    unknown_share: float


@dataclass(frozen=True)
class Correlation:
    """How one of a model's measures of parity goes with a model's scores, across languages."""

    model: str
    measure: str
    scores_of: str
    languages: int
    pearson: float
    spearman: float
    # Of Pearson's r, two-sided.
    p_value: float


@dataclass(frozen=True)
class ParityResult(Record):
    languages: tuple[LanguageParity, ...]
    correlations: tuple[Correlation, ...] = ()
    # Whether there was a workspace to keep it in.
    stored: bool = True


@dataclass(frozen=True)
class ContaminationTest:
    name: str
    language: str | None
    model: str
    revision: str | None
    test: str
    reference: str | None
    items: int
    # These two are None if the test says nothing.
    p_value: float | None
    p_holm: float | None
    flagged: bool
    # What the result shows, and what it cannot show.
    explanation: str


@dataclass(frozen=True)
class ContaminationSummary:
    """One test of one model, over all languages."""

    model: str
    test: str
    tests: int
    flagged: int
    share_flagged: float | None
    fisher_p: float | None


@dataclass(frozen=True)
class ContaminationResult(Record):
    tests: tuple[ContaminationTest, ...]
    summaries: tuple[ContaminationSummary, ...]
    # None unless there is one model and one kind of test.
    fisher_p: float | None
    stored: bool = True


@dataclass(frozen=True)
class RunResult(Record):
    runs: tuple[RunMeasurement, ...]


@dataclass(frozen=True)
class Deviation:
    model: str
    group: str
    items: int
    score: float
    deviation: float


@dataclass(frozen=True)
class DeviationResult(Record):
    by_family: tuple[Deviation, ...]
    by_task: tuple[Deviation, ...]
    # The models and benchmarks without which every model has a score on every benchmark.
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class JudgedBenchmark:
    name: str
    model: str
    revision: str | None
    path: str
    items: int
    # How many items the model gave each label, and how many it gave none, by the reason.
    counts: dict[str, int]
    gaps: dict[str, int]
    # The rest is about the items that also have the speakers' consensus.
    compared: int
    agreement: Estimate
    kappa: float | None
    # Of the items that the model calls flawed, and of those that the speakers do.
    precision: float | None
    recall: float | None
    # Whether the sample favours suspects, so that its items are weighted.
    weighted: bool = False


@dataclass(frozen=True)
class JudgeResult(Record):
    benchmarks: tuple[JudgedBenchmark, ...]


@dataclass(frozen=True)
class Findings:
    """All that a workspace holds of these results. The exports are views of it."""

    parity: ParityResult
    contamination: ContaminationResult
    runs: RunResult
    deviation: DeviationResult
    judges: JudgeResult
    transparency: Transparency | None
    signature: str
