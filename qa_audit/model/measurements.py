"""What was measured with a model, as the workspace stores it.

Every statistic is computed again from these, so `export` and `verify` need no model. None of it is
ever a rating.
"""

from dataclasses import dataclass

# The tests for contamination.
STAMP = "stamp"
STAMP_AS_PUBLISHED = "stamp-paper"
ORDER = "order"
REPHRASINGS = "rephrasings"
# The column of a judge's file by which `import` knows that it holds no ratings.
MODEL_VERDICT = "model_labelled_verdict"
# Above this share of unreadable replies, a run's score gets a warning.
MANY_UNREADABLE = 0.05
# The end of the name of a stamp's public copy.
STAMPED = "-stamped"
# Where a benchmark is and what identifies its content, as in a sample's manifest.
SourceIdentity = dict[str, str | None]


@dataclass(frozen=True)
class Measurement:
    # The benchmark, or the file, that was measured.
    name: str
    language: str | None
    model: str
    # None if an endpoint did not say what it ran.
    revision: str | None
    source: SourceIdentity

    @property
    def key(self) -> tuple[str, ...]:
        """A new measurement replaces the one with the same key."""
        return self.name, self.model


@dataclass(frozen=True)
class ParityMeasurement(Measurement):
    items: int
    # The negative log-likelihood of each text and of its original. Empty without a model.
    nlls: list[float]
    original_nlls: list[float]
    tokens: int
    original_tokens: int
    unknown_tokens: int
    characters: int
    # None for a script without spaces.
    words: int | None


@dataclass(frozen=True)
class ContaminationMeasurement(Measurement):
    test: str
    # For each item or shard: how much likelier the model finds the published form.
    gaps: list[float]
    items: int
    # The model whose gaps were subtracted, with its revision.
    reference: str | None = None
    # False if neighbours in the file resemble each other, which voids the order test.
    is_valid: bool = True

    @property
    def key(self) -> tuple[str, ...]:
        return self.name, self.model, self.test


@dataclass(frozen=True)
class RunMeasurement(Measurement):
    # The model with its prompting and shots, as the file of results names it.
    label: str
    prompting: str
    shots: int
    task: str
    family: str | None
    # The file of per-item results, from the workspace.
    path: str
    items: int
    metric: str
    # From 0 to 1.
    score: float
    # Replies that gave no answer in the form that was asked for. They count as wrong.
    unreadable: int
    # How many items have no result, by the reason.
    gaps: dict[str, int]
    # None if the prompts began with our own instruction.
    instruction: str | None = None

    @property
    def key(self) -> tuple[str, ...]:
        return self.name, self.label


@dataclass(frozen=True)
class JudgeMeasurement(Measurement):
    path: str
    # The model-labelled verdict on each row of the source.
    verdicts: dict[str, str]
    gaps: dict[str, int]
    guidelines_sha256: str

    @property
    def items(self) -> int:
        return len(self.verdicts)


@dataclass(frozen=True)
class ScoreCell:
    """One model's score, from 0 to 1, on one benchmark in one language."""

    model: str
    benchmark: str
    language: str
    family: str
    task: str
    items: int
    score: float


@dataclass(frozen=True)
class ScoreTable:
    cells: list[ScoreCell]
