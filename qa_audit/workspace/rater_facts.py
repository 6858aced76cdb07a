"""Stores the totals from `export --raters` in projects/.raters.json. The table stays private."""

from pathlib import Path

from qa_audit.model.outcomes.rater_facts import RaterFacts
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import read_record, write_record


def read_rater_facts(workspace: Workspace) -> RaterFacts | None:
    path = _facts_path(workspace)
    return read_record(path, RaterFacts) if path.exists() else None


def write_rater_facts(workspace: Workspace, facts: RaterFacts) -> None:
    write_record(_facts_path(workspace), facts)


def _facts_path(workspace: Workspace) -> Path:
    return workspace.root / "projects" / ".raters.json"
