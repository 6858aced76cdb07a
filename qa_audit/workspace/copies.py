"""Stores what `clean` wrote in projects/<benchmark>/cleaned.json."""

from qa_audit.model.outcomes.release import Copies, Release
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import read_record, write_record

COPIES = "cleaned.json"


def read_copies(workspace: Workspace, benchmark: str) -> Copies | None:
    path = workspace.projects(benchmark) / COPIES
    return read_record(path, Copies) if path.exists() else None


def record_copy(workspace: Workspace, benchmark: str, release: Release, sha256: str) -> None:
    earlier = read_copies(workspace, benchmark)
    hashes = dict.fromkeys([*(earlier.sha256 if earlier else ()), sha256])
    write_record(workspace.projects(benchmark) / COPIES, Copies(release, list(hashes)))
