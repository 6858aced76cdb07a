"""Defines the transparency scores of model releases."""

from dataclasses import dataclass

from qa_audit.model.releases import ModelRelease


@dataclass(frozen=True)
class ScoredRelease(ModelRelease):
    score: int = 0


@dataclass(frozen=True)
class ReleaseGroup:
    # "open", "closed" or "all".
    name: str
    models: int
    rates: dict[str, float]
    mean_score: float


@dataclass(frozen=True)
class Transparency:
    models: tuple[ScoredRelease, ...]
    groups: tuple[ReleaseGroup, ...]
    # Of the table of models by benchmarks. None if no benchmarks are listed.
    empty_share: float | None
