"""Finding the files of model results in the files and folders that the user names."""

from collections.abc import Sequence
from pathlib import Path

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.readers.files.text import format_suffix, require_file
from qa_audit.readers.runs.formats.format import ResultsFormat
from qa_audit.readers.runs.formats.lm_eval import summaries_for_output_path
from qa_audit.readers.runs.formats.registry import FORMATS

_LOG_SUFFIXES = (".json", ".jsonl", ".eval")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

# The model that the user named with MODEL=, if any, and a file.
NamedFile = tuple[str | None, Path]


def find_files(sources: Sequence[str]) -> list[NamedFile]:
    """Return the files that hold results for each item, and say which others were left out."""
    files: list[NamedFile] = []
    side_files: dict[NamedFile, ResultsFormat] = {}
    for source in sources:
        model, path = split_model_name(source)
        for file in _files_at(path):
            if owner := _side_file_format(file):
                side_files[model, file] = owner
            else:
                files.append((model, file))
    given = {file.resolve() for _, file in files}
    without_results: dict[Path, ResultsFormat] = {}
    for (model, side_file), owner in side_files.items():
        main_files = owner.main_files(side_file)
        if not main_files:
            without_results[side_file] = owner
        elif given.isdisjoint(file.resolve() for file in main_files):
            files += [(model, file) for file in main_files]
    if not files:
        raise _no_results_error(sources, without_results)
    if without_results:
        names = [Path(file.parent.name, file.name) for file in without_results]
        note(
            f"Left out {count(len(without_results), 'file')} with no results for each item: "
            f"{listing(names, 20)}."
        )
    return list({(model, file.resolve()): (model, file) for model, file in files}.values())


def split_model_name(source: str) -> tuple[str | None, Path]:
    """Split `MODEL=PATH`. Both may hold `=`, as the names of HELM's folders do."""
    parts = source.split("=")
    for cut in range(len(parts)):
        path = Path("=".join(parts[cut:]))
        if parts[-1] and (path.exists() or summaries_for_output_path(path)):
            return "=".join(parts[:cut]) or None, path
    raise InputError("There is no such file.", place=source, fix="Check the path.")


def _files_at(path: Path) -> list[Path]:
    if path.is_dir():
        return _files_in_folder(path)
    if not path.exists():
        return summaries_for_output_path(path)
    require_file(path)
    return [path]


def _files_in_folder(folder: Path) -> list[Path]:
    """Return a folder's logs or, if it has none, its tables. Warn of all other files."""
    files = _walk(folder, set())
    chosen = [file for file in files if _is_log(file)]
    others = [file for file in files if not _is_log(file) and not _side_file_format(file)]
    # A table beside logs is often a summary of them, or the benchmark itself.
    if all(map(_side_file_format, chosen)):
        chosen += [file for file in others if format_suffix(file) in _TABLE_SUFFIXES]
        others = [file for file in others if format_suffix(file) not in _TABLE_SUFFIXES]
    if others:
        warn(
            f"{folder}: Left out {count(len(others), 'file')}: "
            f"{listing((file.relative_to(folder) for file in others), 20)}. To read such a file as "
            "results, add its path to the command."
        )
    return chosen


def _walk(folder: Path, visited: set[Path]) -> list[Path]:
    """Return the files under a folder, except hidden ones. Links are followed, but only once."""
    if folder.resolve() in visited:
        return []
    visited.add(folder.resolve())
    files = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            if path.is_dir() or (_is_log(path) and not path.name.startswith("._")):
                note(f"Left out {path}, because it is hidden.")
        elif path.is_dir():
            files += _walk(path, visited)
        else:
            files.append(path)
    return files


def _is_log(path: Path) -> bool:
    suffix = format_suffix(path)
    return suffix in _LOG_SUFFIXES or (suffix == ".parquet" and path.name.startswith("details_"))


def _side_file_format(path: Path) -> ResultsFormat | None:
    return next((format for format in FORMATS if format.is_side_file(path)), None)


def _no_results_error(sources: Sequence[str], side_files: dict[Path, ResultsFormat]) -> InputError:
    for path, owner in side_files.items():
        if owner.advice:
            return InputError(
                "This file sums up a run, and has no results for each item.",
                place=path,
                fix=owner.advice,
            )
    return InputError(
        "No file holds results for each item.",
        place=listing(sources) or None,
        fix="Give tables, or the logs of lm-evaluation-harness, Inspect, HELM, lighteval or "
        "EuroEval.",
    )
