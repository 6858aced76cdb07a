"""What the releases of models disclose, as the workspace stores it."""

from dataclasses import dataclass, field

# What a model's release may disclose. Each earns a point.
DISCLOSURES = {
    "training_languages": "Training languages",
    "multilingual_benchmark": "Multilingual benchmark",
    "evaluation_languages": "Evaluation languages",
    "contamination_test": "Leakage test",
    "contamination_results": "Leakage results",
}


@dataclass(frozen=True)
class ModelRelease:
    model: str
    # "open" or "closed", or None if the table does not say.
    access: str | None
    disclosures: dict[str, bool]
    # The benchmarks on which it reports a score, or None if the table does not list them.
    benchmarks: list[str] | None = None


@dataclass(frozen=True)
class ReleaseTable:
    releases: list[ModelRelease] = field(default_factory=list)
