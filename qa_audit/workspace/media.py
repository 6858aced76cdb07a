"""Stores each picture and sound once, in samples/_media/, under the hash of its content.

An item's id is made from its content as the benchmark has it. So base64 is taken out of an item
when it is written, and is put back when it is read. A path stays in the item, and
samples/<benchmark>/media.json says which stored file it named.
"""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError
from qa_audit.model.media.files import MIME_TYPES, MediaFile
from qa_audit.model.media.markers import FilesByPath
from qa_audit.model.media.references import reference_in
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import read_record, write_record
from qa_audit.workspace.storage import RESTORE, write_bytes

MEDIA_FOLDER = "samples/_media"
_PATHS = "media.json"
_STORED_KEY = "qa_audit_media"
_NAME = re.compile(rf"[0-9a-f]{{64}}\.({'|'.join(MIME_TYPES)})")
_SHORTEST_BASE64 = 80


@dataclass(frozen=True)
class _StoredPaths:
    files: dict[str, str | None]


def with_media_stored(workspace: Workspace, value: Any) -> Any:
    """Store the pictures and sounds in a value, and return the value with their names instead."""
    if isinstance(value, dict):
        return {key: with_media_stored(workspace, member) for key, member in value.items()}
    if isinstance(value, list):
        return [with_media_stored(workspace, member) for member in value]
    if not isinstance(value, str) or len(value) < _SHORTEST_BASE64:
        return value
    reference = reference_in(value)
    file = MediaFile.of(reference.content or b"") if reference else None
    if file is None:
        return value
    encoded = base64.b64encode(file.content).decode()
    # Base64 in an unusual spelling could not be put back exactly.
    if not value.endswith(encoded):
        return value
    write_bytes(_path_of(workspace, file.name), file.content)
    return {_STORED_KEY: file.name, "prefix": value.removesuffix(encoded)}


def with_media_loaded(workspace: Workspace, value: Any) -> Any:
    """Undo `with_media_stored`."""
    if isinstance(value, dict) and value.keys() == {_STORED_KEY, "prefix"}:
        file = _read_file(workspace, str(value[_STORED_KEY]))
        return f"{value['prefix']}{base64.b64encode(file.content).decode()}"
    if isinstance(value, dict):
        return {key: with_media_loaded(workspace, member) for key, member in value.items()}
    if isinstance(value, list):
        return [with_media_loaded(workspace, member) for member in value]
    return value


def write_files_by_path(workspace: Workspace, benchmark: str, files: FilesByPath) -> None:
    record_path = workspace.samples(benchmark) / _PATHS
    names = {}
    for path, file in sorted(files.items()):
        names[path] = file.name if file else None
        if file:
            write_bytes(_path_of(workspace, file.name), file.content)
    if names:
        write_record(record_path, _StoredPaths(names))
    else:
        record_path.unlink(missing_ok=True)


def read_files_by_path(workspace: Workspace, benchmark: str) -> FilesByPath:
    path = workspace.samples(benchmark) / _PATHS
    return _StoredFiles(workspace, read_record(path, _StoredPaths).files) if path.exists() else {}


class _StoredFiles(Mapping[str, MediaFile | None]):
    """Reads a file only when it is asked for, since most commands show no item."""

    def __init__(self, workspace: Workspace, names: dict[str, str | None]) -> None:
        self._workspace = workspace
        self._names = names
        self._files: dict[str, MediaFile] = {}

    def __getitem__(self, path: str) -> MediaFile | None:
        name = self._names[path]
        if name is None:
            return None
        if name not in self._files:
            self._files[name] = _read_file(self._workspace, name)
        return self._files[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _path_of(workspace: Workspace, name: str) -> Path:
    return workspace.root / MEDIA_FOLDER / name


def _read_file(workspace: Workspace, name: str) -> MediaFile:
    path = _path_of(workspace, name)
    if not (_NAME.fullmatch(name) and path.is_file()):
        raise InputError("This file of a sampled item is missing.", place=path, fix=RESTORE)
    file = MediaFile(path.read_bytes(), path.suffix[1:])
    if file.name != name:
        raise InputError("This file was changed after its item was drawn.", place=path, fix=RESTORE)
    return file
