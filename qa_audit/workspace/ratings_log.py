"""Stores every rating and decision in the logs of projects/<benchmark>/."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from qa_audit.model.errors import listing
from qa_audit.model.log import STATUSES, Entry
from qa_audit.model.version import FORMAT
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.rater_names import one_name_each
from qa_audit.workspace.records import append_record_lines, invalid_record_error, read_record_lines
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.validation import WrongValueError

LOG = "ratings.jsonl"
# Adjudications have a log of their own, so that none can be mistaken for a rating.
DECISIONS = "adjudications.jsonl"
# So have newcomers' answers to practice items.
PRACTICE_LOG = "practice.jsonl"
# So have corrections of items, and the second person's answers to those.
CORRECTIONS = "corrections.jsonl"
VERIFICATIONS = "verifications.jsonl"
# The logs of a benchmark that is being built.
SPANS_LOG = "spans.jsonl"
SPAN_DECISIONS = "span-decisions.jsonl"
QUESTIONS_LOG = "questions.jsonl"
ANSWERS_LOG = "answers.jsonl"
OPTIONS_LOG = "options.jsonl"
# What people said of the values that a model extracted from a paper.
FACTS_LOG = "facts.jsonl"
# The files whose import added nothing, and so left no trace in the ratings log.
_IMPORTS = "imports.jsonl"


@dataclass(frozen=True)
class _ImportedFile:
    file: str


def log_path(workspace: Workspace, benchmark: str, log: str = LOG) -> Path:
    return workspace.projects(benchmark) / log


def read_log(workspace: Workspace, benchmark: str, log: str = LOG) -> list[Entry]:
    """Return every entry of a log, with one name for each person. A missing log has none."""
    path = log_path(workspace, benchmark, log)
    if not path.exists():
        return []
    entries = []
    for line_number, entry in read_record_lines(path, Entry):
        if fault := _find_fault(entry):
            raise invalid_record_error(fault, path, line_number)
        entries.append(entry)
    names = one_name_each(entries, Roster(workspace))
    return [
        entry if entry.rater == names[entry.rater] else replace(entry, rater=names[entry.rater])
        for entry in entries
    ]


def append_log(
    workspace: Workspace, benchmark: str, entries: Sequence[Entry], log: str = LOG
) -> None:
    """Add all of the entries to a log, or none of them."""
    append_record_lines(log_path(workspace, benchmark, log), list(map(_entry_values, entries)))


def read_fruitless_imports(workspace: Workspace, benchmark: str) -> set[str]:
    """Return the hashes of the files that were imported and added nothing."""
    path = log_path(workspace, benchmark, _IMPORTS)
    records = read_record_lines(path, _ImportedFile) if path.exists() else ()
    return {record.file for _, record in records}


def record_fruitless_import(workspace: Workspace, benchmark: str, file: str) -> None:
    path = log_path(workspace, benchmark, _IMPORTS)
    append_record_lines(path, [{"format": FORMAT, "file": file}])


def _entry_values(entry: Entry) -> dict[str, object]:
    """Return the keys of an entry's line. Empty values are left out, except for the label."""
    values: dict[str, object] = {"format": FORMAT}
    for key, value in vars(entry).items():
        if key == "label" or value not in (None, "", ()):
            values[key] = list(map(vars, value)) if key == "spans" else value
    return values


def _find_fault(entry: Entry) -> WrongValueError | None:
    if entry.status not in STATUSES:
        return WrongValueError(["status"], entry.status, f"one of {listing(STATUSES)}")
    if any(len(edit) != 2 for edit in entry.edits):
        return WrongValueError(["edits"], entry.edits, "a list of pairs of a name and a text")
    for key in ("at", "deleted_at", "amended_at"):
        time = getattr(entry, key)
        if time is not None and not is_time_with_zone(time):
            return WrongValueError([key], time, "a time with a zone, such as 2025-01-31T09:30:00Z")
    return None


def is_time_with_zone(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).tzinfo is not None
    except ValueError:
        return False
