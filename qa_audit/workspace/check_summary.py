"""Stores a summary of the last `screen` in samples/<benchmark>/screening.json."""

from dataclasses import dataclass

from qa_audit.model.outcomes.checks import ScreeningSummary
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import read_record, write_record
from qa_audit.workspace.samples import StoredSource

SCREENING = "screening.json"


@dataclass(frozen=True)
class _StoredScreening(ScreeningSummary):
    source: StoredSource


def write_screening(workspace: Workspace, benchmark: str, screening: ScreeningSummary) -> None:
    write_record(workspace.samples(benchmark) / SCREENING, _StoredScreening(**vars(screening)))


def read_screening(workspace: Workspace, benchmark: str) -> ScreeningSummary | None:
    """Return the summary of a benchmark's screening, or None if it has not been screened."""
    path = workspace.samples(benchmark) / SCREENING
    if not path.exists():
        return None
    return ScreeningSummary(**vars(read_record(path, _StoredScreening)))
