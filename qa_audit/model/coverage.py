"""The coverage record, of which the terminal, the tables, the figures and the page are views."""

from dataclasses import dataclass

from qa_audit.model.catalogue import Judgement
from qa_audit.model.estimate import Estimate
from qa_audit.model.record import Record

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Pair:
    """A dataset in one language, however many benchmarks hold it."""

    dataset: str
    language: str | None
    scripts: tuple[str, ...]
    benchmarks: tuple[str, ...]
    judgements: dict[str, Judgement]
    # Each field that needs review, and why: unknown, conflicting or low confidence.
    review: dict[str, str]
    audit: str | None
    # The share of the best label, where there is an audit.
    ok: Estimate | None


@dataclass(frozen=True)
class Slice:
    """Some pairs. A share is of those for which the field is known, and None if there are none."""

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
    # The plain mean over the audited pairs.
    ok: float | None


@dataclass(frozen=True)
class LanguageCoverage:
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
class Coverage(Record):
    benchmarks: int
    datasets: int
    languages: int
    single_benchmark_languages: int
    construction: dict[str, float | None]
    overall: Slice
    by_language: tuple[LanguageCoverage, ...]
    by_benchmark: tuple[Slice, ...]
    by_family: tuple[Slice, ...]
    by_script: tuple[Slice, ...]
    by_macroarea: tuple[Slice, ...]
    by_resource_class: tuple[Slice, ...]
    # Pairs, by task and then by resource class.
    tasks: dict[str, dict[str, int]]
    # How many pairs need review of each field.
    needs_review: dict[str, int]
    pairs: tuple[Pair, ...]
    best_label: str
    note: str | None
    signature: str
