"""Finding the files of model results, and reading each with the format that recognises it."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text
from qa_audit.model.notices import note, progress
from qa_audit.readers.files.text import without_gz
from qa_audit.readers.runs.find_files import find_files
from qa_audit.readers.runs.formats import table
from qa_audit.readers.runs.formats.format import ResultsFile
from qa_audit.readers.runs.formats.logs import TIME
from qa_audit.readers.runs.formats.registry import FORMATS
from qa_audit.readers.runs.run import Run, RunOptions
from qa_audit.readers.verdicts import refuse_verdicts


def read_runs(
    sources: Sequence[str], options: RunOptions, item_fields: Collection[str]
) -> list[Run]:
    """Return a run for each file of results.

    Args:
        sources: Files, or folders of them. Each may be written as `MODEL=PATH`.
        options: The flags that say how to read them.
        item_fields: The names of the audited items' fields.
    """
    files = find_files(sources)
    # A model that nothing names is called after its folder or, if all share one, after its file.
    folders = [path.resolve().parent for _, path in files]
    in_one_folder = len(set(folders)) == 1
    if in_one_folder:
        default_models = _models_in_one_folder([path for _, path in files], folders[0])
    else:
        default_models = [folder.name for folder in folders]
    runs = [
        _read_file(ResultsFile(path, options, model, default_model, item_fields))
        for (model, path), default_model in zip(files, default_models, strict=True)
    ]
    named_runs = list(zip(runs, default_models, strict=True))
    have_default_names = all(
        not run.model_is_named and list(run.values) == [name] for run, name in named_runs
    )
    if have_default_names and len(runs) > 1 and in_one_folder and _share_no_item(runs):
        model = folders[0].name
        note(f"These files share no item, so they were read as the tasks of one model, {model}.")
        return [replace(run, values={model: run.values[name]}) for run, name in named_runs]
    return runs


def _models_in_one_folder(paths: Sequence[Path], folder: Path) -> list[str]:
    """Call each model after its file. Logs with one time in their names are one model's tasks."""
    matches = [re.fullmatch(rf"(?:samples|details)_.+_({TIME})\.\D+", path.name) for path in paths]
    times = [match[1] if match else "" for match in matches]
    models = []
    for path, time in zip(paths, times, strict=True):
        if not time or times.count(time) == 1:
            models.append(without_gz(path).stem)
        elif len(set(times)) == 1:
            models.append(folder.name)
        else:
            models.append(f"{folder.name} {time}")
    return models


def _read_file(file: ResultsFile) -> Run:
    progress(f"Reading {file.path}")
    refuse_verdicts(file.path)
    file_format = next(format for format in FORMATS if format.recognises(file))
    # A table holds either scores or predictions, and its values show which.
    if file.options.prefers_predictions and file_format is not table.FORMAT:
        with suppress(InputError):
            run = file_format.read(replace(file, options=replace(file.options, scoring="accuracy")))
            if not run.error:
                return run
    return file_format.read(file)


def _share_no_item(runs: Sequence[Run]) -> bool:
    contents = [{as_text(item.content) for item in run.items} for run in runs]
    return sum(map(len, contents)) == len(set().union(*contents))
