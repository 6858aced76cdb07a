"""The signal of `sample --suspects`. The readers of results load only when it is given."""

import os
from collections.abc import Sequence
from pathlib import Path

from qa_audit.model.lacking_flags import ROW_FLAGS, without_flags
from qa_audit.model.suspects import Signal
from qa_audit.model.view import ViewSpec
from qa_audit.rankings.suspects.request import SignalRequest
from qa_audit.readers.benchmarks.source import Source
from qa_audit.workspace.config import Recipe
from qa_audit.workspace.paths import path_from_workspace

_RESULTS_FLAGS = (
    *ROW_FLAGS,
    *("--model", "--task", "--metric", "--score", "--filter", "--item", "--gold", "--partial"),
    *("--encoding", "--delimiter", "--sheet"),
)
_ADVICE = (
    "rank the items with `qa-audit screen SOURCE --results RESULTS --save-suspects FILE`, which "
    "has more flags, and then give that FILE to --suspects."
)


def signal_for_draw(
    root: Path, keys: str | None, recipe: Recipe, source: Source, view: ViewSpec | None
) -> tuple[list[int], Signal]:
    from qa_audit.rankings.suspects.signal import read_signal

    request = SignalRequest(_typed_results(recipe.suspects, root), keys=keys)
    with without_flags(_RESULTS_FLAGS, _ADVICE):
        return read_signal(Path(source.place).name, source, recipe.where, view, request)


def stored_results(results: Sequence[str], root: Path) -> tuple[str, ...]:
    """Return typed results as qa-audit.toml stores them, with paths from the workspace."""
    if not results:
        return ()
    from qa_audit.readers.runs.find_files import split_model_name

    stored = []
    for model, path in map(split_model_name, results):
        location = path_from_workspace(path, root)
        stored.append(f"{model}={location}" if model else location)
    return tuple(stored)


def _typed_results(stored: Sequence[str], root: Path) -> tuple[str, ...]:
    """Return stored results with paths that work from the current folder."""
    typed = []
    for result in stored:
        model, separator, location = result.partition("=")
        if separator and not (root / result).exists():
            typed.append(f"{model}={os.path.normpath(root / location)}")
        else:
            typed.append(os.path.normpath(root / result))
    return tuple(typed)
