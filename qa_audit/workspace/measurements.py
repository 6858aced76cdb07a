"""Stores what was measured with models in projects/.models/, with a file for each measurement."""

import re
from pathlib import Path
from typing import TypeVar

from qa_audit.model.errors import count
from qa_audit.model.items import digest
from qa_audit.model.measurements import (
    ContaminationMeasurement,
    JudgeMeasurement,
    Measurement,
    ParityMeasurement,
    RunMeasurement,
    ScoreTable,
)
from qa_audit.model.notices import warn
from qa_audit.model.releases import ReleaseTable
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import read_record, write_record

AnyMeasurement = ParityMeasurement | ContaminationMeasurement | RunMeasurement | JudgeMeasurement
M = TypeVar("M", bound=Measurement)
T = TypeVar("T", ScoreTable, ReleaseTable)

FOLDER = "projects/.models"
_FOLDERS: dict[type, str] = {
    ParityMeasurement: "parity",
    ContaminationMeasurement: "contamination",
    RunMeasurement: "runs",
    JudgeMeasurement: "judges",
}
_TABLES: dict[type, str] = {ScoreTable: "scores.json", ReleaseTable: "releases.json"}


def file_stem(*names: str) -> str:
    """Return a name that any file system takes, and that no other names give."""
    readable = re.sub(r"[^\w.-]+", "-", "-".join(names)).strip("-.")[:50]
    return f"{readable}-{digest(names)[:6]}"


def write_measurement(workspace: Workspace, measurement: AnyMeasurement) -> None:
    folder = workspace.root / FOLDER / _FOLDERS[type(measurement)]
    path = folder / f"{file_stem(*measurement.key)}.json"
    if path.exists():
        earlier = read_record(path, type(measurement))
        if earlier.revision != measurement.revision:
            warn(f"{measurement.name}: this replaces the result of another {measurement.model}.")
        elif earlier.items > measurement.items:
            warn(
                f"{measurement.name}: this result on {count(measurement.items, 'item')} replaces "
                f"one on {earlier.items:,}. The earlier command would restore that from the cache."
            )
        elif getattr(earlier, "instruction", None) != getattr(measurement, "instruction", None):
            warn(
                f"{measurement.name}: this run replaces one with another --instruction. The "
                "earlier command would restore that from the cache."
            )
    write_record(path, measurement)


def read_measurements(workspace: Workspace, shape: type[M]) -> list[M]:
    paths = (workspace.root / FOLDER / _FOLDERS[shape]).glob("*.json")
    return sorted((read_record(path, shape) for path in paths), key=lambda each: each.key)


def has_measurements(workspace: Workspace) -> bool:
    return any((workspace.root / FOLDER).rglob("*.json"))


def table_path(workspace: Workspace, shape: type) -> Path:
    return workspace.root / FOLDER / _TABLES[shape]


def write_table(workspace: Workspace, table: ScoreTable | ReleaseTable) -> None:
    write_record(table_path(workspace, type(table)), table)


def read_table(workspace: Workspace, shape: type[T]) -> T | None:
    path = table_path(workspace, shape)
    return read_record(path, shape) if path.exists() else None
