"""From what the user typed to a source that can be opened again later."""

import os
from pathlib import Path

from qa_audit.model.errors import InputError
from qa_audit.readers.benchmark import SUFFIXES, open_file
from qa_audit.readers.hub import PREFIX, looks_like_id, open_dataset
from qa_audit.readers.source import Source
from qa_audit.readers.text import require_file
from qa_audit.workspace.config import Recipe


def stored_location(given: str, root: Path) -> str:
    """A hub id with its prefix, or a path from the workspace, which survives a clone."""
    path = Path(given).expanduser()
    if given.startswith(PREFIX):
        return given
    if not path.exists():
        if (
            looks_like_id(given)
            and path.suffix.lower() not in SUFFIXES
            and not path.parent.is_dir()
        ):
            return PREFIX + given
        require_file(path)
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, root)).as_posix()
    except ValueError:  # On another Windows drive.
        return path.resolve().as_posix()


def default_name(location: str, root: Path) -> str:
    if location.startswith(PREFIX):
        return location.removeprefix(PREFIX).rpartition("/")[2]
    path = Path(os.path.normpath(root / location))
    return path.name if path.is_dir() else path.stem


def open_source(recipe: Recipe, root: Path) -> Source:
    location = recipe.source or ""
    hub = {"config": recipe.config, "split": recipe.split, "revision": recipe.revision}
    if location.startswith(PREFIX):
        return open_dataset(location.removeprefix(PREFIX), **hub)
    path = Path(os.path.normpath(root / location))
    meaningless = [key for key in (["revision"] if path.is_dir() else hub) if hub[key]]
    if meaningless:
        raise InputError(
            f"--{meaningless[0]} does not apply to a local "
            f"{'folder' if path.is_dir() else 'file'}.",
            place=path,
            fix="Leave it out. To choose rows by a column, use --where COLUMN=VALUE.",
        )
    return open_dataset(path, **hub) if path.is_dir() else open_file(path)
