"""Attaching the file that --answers names to a benchmark's source."""

import os
from collections.abc import Callable
from pathlib import Path

from qa_audit.readers.benchmarks.answers import SourceWithAnswers
from qa_audit.readers.benchmarks.shards import content_hash
from qa_audit.readers.benchmarks.source import Source
from qa_audit.readers.files.text import require_file
from qa_audit.workspace.config import Recipe
from qa_audit.workspace.paths import path_from_workspace

_Identify = Callable[[], dict[str, str | None]]


def answers_location(typed: str | Path | None, root: Path) -> str | None:
    """Return the path of a file of answers as qa-audit.toml stores it: from the workspace."""
    if typed is None:
        return None
    path = Path(typed).expanduser()
    require_file(path)
    return path_from_workspace(path, root)


def attach_answers(
    source: Source, identify: _Identify, recipe: Recipe, root: Path
) -> tuple[Source, _Identify]:
    """Return the source with the recipe's answers, if any, and with their hash in its identity."""
    if recipe.answers is None:
        return source, identify
    path = Path(os.path.normpath(root / recipe.answers))
    answered_source = SourceWithAnswers(source, path)
    answers_hash = content_hash([path])
    return answered_source, lambda: {**identify(), "answers_sha256": answers_hash}
