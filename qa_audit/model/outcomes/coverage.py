"""Defines the result of `coverage`. Every table, figure and page of coverage is made from it."""

from dataclasses import dataclass

from qa_audit.model.catalogue import Judgement
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.transparency import Transparency

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Pair:
    """A dataset in one language. It counts once, even if several benchmarks include it."""

    dataset: str
    language: str | None
    scripts: tuple[str, ...]
    benchmarks: tuple[str, ...]
    judgements: dict[str, Judgement]
    # Each field that needs review, and why: unknown, conflicting or low confidence.
    review: dict[str, str]
    # The workspace's benchmark that audits this pair, if there is one.
    audit: str | None
    # The share of that audit's ratings that have the best label.
    ok: Estimate | None


@dataclass(frozen=True)
class Slice:
    """The counts for a group of pairs, such as the pairs of one language family.

    Each share is out of the pairs for which that field is known. It is None if there are none.
    """

    name: str
    languages: int
    datasets: int
    pairs: int
    construction_known: int
    native: float | None
    adapted: float | None
    translated: float | None
    synthetic: float | None
    grounding_known: int
    culturally_grounded: float | None
    audited: int
    # The unweighted mean of `Pair.ok` over the audited pairs.
    ok: float | None


@dataclass(frozen=True)
class LanguageCoverage:
    """The facts about one language, and the counts for its pairs."""

    code: str
    name: str
    also: tuple[str, ...]
    family: str | None
    scripts: tuple[str, ...]
    macroarea: str | None
    resource_class: int | None
    benchmarks: tuple[str, ...]
    summary: Slice


@dataclass(frozen=True)
class UnreviewedValue:
    """A value that a model extracted from a paper. It is in no count."""

    paper: str
    dataset: str
    field: str
    value: str | None
    quotation: str | None
    confidence: str | None
    reason: str


@dataclass(frozen=True)
class Coverage(Record):
    """Which datasets exist for each language, how they were made, and how good they are."""

    benchmarks: int
    datasets: int
    languages: int
    single_benchmark_languages: int
    # The share of pairs that were made in each way.
    construction: dict[str, float | None]
    overall: Slice
    by_language: tuple[LanguageCoverage, ...]
    by_benchmark: tuple[Slice, ...]
    by_family: tuple[Slice, ...]
    by_script: tuple[Slice, ...]
    by_macroarea: tuple[Slice, ...]
    by_resource_class: tuple[Slice, ...]
    # The number of pairs, by task and then by resource class.
    tasks: dict[str, dict[str, int]]
    # For each field, the number of pairs in which it needs review.
    needs_review: dict[str, int]
    pairs: tuple[Pair, ...]
    best_label: str
    note: str | None
    signature: str
    unreviewed: tuple[UnreviewedValue, ...] = ()
    # Only with --releases.
    releases: Transparency | None = None
