"""Remembers which answers a benchmark was last built from, in projects/<benchmark>/built.json."""

from dataclasses import dataclass

from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import read_record, write_record

_BUILT = "built.json"


@dataclass(frozen=True)
class _Build:
    basis: str


def basis_of_last_build(workspace: Workspace, benchmark: str) -> str | None:
    path = workspace.projects(benchmark) / _BUILT
    return read_record(path, _Build).basis if path.exists() else None


def record_build(workspace: Workspace, benchmark: str, basis: str) -> None:
    write_record(workspace.projects(benchmark) / _BUILT, _Build(basis))
