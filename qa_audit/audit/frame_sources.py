"""Keeping a DataFrame or a Dataset in the workspace, as the source that its sample refers to.

`clean`, `screen` and `verify --sources` read a source again, long after the notebook has ended.
A copy's folder is named after its content, so it never replaces another.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from qa_audit.model.notices import note
from qa_audit.readers.benchmarks.shards import content_hash
from qa_audit.readers.frames import Tables, frames_as_files
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace, folder_name

_FOLDER = "sources"
_SHORT_HASH = 12


@contextmanager
def keeping_frames(root: Path) -> Iterator[Callable[..., list[str]]]:
    """Yield a function that returns the paths of some tables, and stores those in memory.

    At the end, a copy that was made for nothing is deleted again.
    """
    new_files = []

    def paths_of(tables: Tables, *, are_results: bool = False) -> list[str]:
        paths = []
        with frames_as_files(tables, are_results=are_results) as files:
            for name, location, is_temporary in files:
                file = Path(location)
                if is_temporary:
                    file_name = folder_name(name or file.stem) + file.suffix
                    copy = _folder_for(root, file) / file_name
                    if not copy.exists():
                        copy.parent.mkdir(parents=True, exist_ok=True)
                        shutil.move(file, copy)
                        new_files.append(copy)
                    location = str(copy)
                paths.append(location)
        return paths

    try:
        yield paths_of
    finally:
        for file in new_files:
            _keep_if_used(root, file)


def kept_copy(root: Path, file: Path) -> Path | None:
    """Return the workspace's copy of a table that has just been saved, if it has one."""
    return min(_folder_for(root, file).glob(f"*{file.suffix}"), default=None)


def _folder_for(root: Path, file: Path) -> Path:
    return root / _FOLDER / content_hash([file])[:_SHORT_HASH]


def _keep_if_used(root: Path, file: Path) -> None:
    location = file.relative_to(root).as_posix()
    workspace = Workspace.find(root)
    benchmarks = read_config(workspace).benchmarks.values() if workspace else ()
    recipes = [benchmark.recipe for benchmark in benchmarks]
    if any(location in (each.source, each.original, *each.suspects) for each in recipes):
        note(f"The whole table is kept in {location}, so that later steps can read it.")
        return
    file.unlink()
    with suppress(OSError):
        file.parent.rmdir()
        file.parent.parent.rmdir()
