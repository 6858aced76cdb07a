"""The sample logs of lm-evaluation-harness, which hold a line for each document and filter."""

import re
from pathlib import Path
from string import ascii_uppercase

from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields
from qa_audit.model.scale import as_number
from qa_audit.readers.runs.formats.format import ResultsFile, ResultsFormat
from qa_audit.readers.runs.formats.logs import TIME, LogValues, log_run
from qa_audit.readers.runs.formats.summaries import read_summary
from qa_audit.readers.runs.run import Run, RunItem, RunOptions, choose_name

_FILE_NAME = re.compile(rf"samples_(?P<task>.+?)(?:_(?P<time>{TIME}))?\.jsonl?(\.gz)?")
# The summary is `results_TIME.json`, or `NAME_TIME.json` after `--output_path NAME.json`.
_SUMMARY_NAME = re.compile(rf"(?P<name>.*)_(?P<time>{TIME})\.json(\.gz)?")


def recognises(file: ResultsFile) -> bool:
    keys = file.first_row.keys()
    return "doc_id" in keys and not keys.isdisjoint(("doc", "filtered_resps", "doc_hash"))


def is_side_file(path: Path) -> bool:
    """Return whether a file is the harness's summary of a run."""
    return bool(read_summary(path))


def main_files(summary: Path) -> list[Path]:
    """Return the logs beside a summary that have the same time in their names."""
    match = _SUMMARY_NAME.fullmatch(summary.name)
    return sorted(summary.parent.glob(f"samples_*_{match['time']}.jsonl*")) if match else []


def summaries_for_output_path(path: Path) -> list[Path]:
    """Return the summaries that `--output_path NAME.json` wrote. None of them has that name."""
    if path.suffix != ".json":
        return []
    matches = {file: _SUMMARY_NAME.fullmatch(file.name) for file in path.parent.glob("*.json*")}
    return sorted(file for file, match in matches.items() if match and match["name"] == path.stem)


def read(file: ResultsFile) -> Run:
    path, options = file.path, file.options
    documents = {as_text(row.get("doc_id")): row for row in file.rows.values()}

    def read_values() -> LogValues:
        rows = _rows_of_one_filter(file)
        if options.wants_predictions:
            predictions = {as_text(row.get("doc_id")): _read_prediction(row, file) for row in rows}
            return None, [predictions.get(doc_id) for doc_id in documents]
        names = rows[0].get("metrics") or [name for name in rows[0] if name != "doc_id"]
        score_names = [name for name in names if isinstance(rows[0].get(name), int | float)]
        measure = choose_name("score", score_names, options.score, "--score", path)
        scores = {as_text(row.get("doc_id")): _read_score(row, measure, path) for row in rows}
        return measure, [scores.get(doc_id) for doc_id in documents]

    name_match = _FILE_NAME.fullmatch(path.name)
    task = name_match["task"] if name_match else ""
    model = _model_in_summary(path.parent, name_match["time"]) if name_match else ""
    items = [_read_item(row, options) for row in documents.values()]
    return log_run(file, "a harness log", model, task, items, read_values)


def _rows_of_one_filter(file: ResultsFile) -> list[Fields]:
    """Return the rows of the filter that the user chose, or of the only filter."""
    rows_by_filter: dict[str, list[Fields]] = {}
    for row in file.rows.values():
        rows_by_filter.setdefault(as_text(row.get("filter", "none")), []).append(row)
    name = choose_name("filter", list(rows_by_filter), file.options.filter, "--filter", file.path)
    rows = rows_by_filter[name]
    if len({as_text(row.get("doc_id")) for row in rows}) < len(rows):
        raise InputError(
            "The same doc_id appears twice with the same filter.",
            place=file.path,
            fix="Keep each run and each task in a separate file.",
        )
    return rows


def _model_in_summary(folder: Path, time: str | None) -> str:
    """Return the model's name from the summary beside a log, since the log does not hold it."""
    for path in sorted(folder.glob(f"*_{time}.json*")) if time else ():
        if model := as_text(read_summary(path).get("model_name")):
            return model
    return ""


def _read_item(row: Fields, options: RunOptions) -> RunItem:
    # The prompt is not used, because its few-shot examples are other items.
    document: Fields = row["doc"] if isinstance(row.get("doc"), dict) else {}
    return RunItem(
        ids={"doc_id": as_text(row.get("doc_id"))},
        content=document,
        language=as_text(document.get(options.language)) if options.language else "",
        gold=document.get(options.gold) if options.gold else row.get("target"),
    )


def _read_score(row: Fields, name: str, path: Path) -> float:
    value = row.get(name)
    number = float(value) if isinstance(value, bool) else as_number(as_text(value))
    if number is None:
        raise InputError(
            f"The {name} of this item is not a number.",
            place=f"{path}, doc_id {row.get('doc_id')}",
            fix="Run the model on this item again.",
        )
    return number


def _likeliest_option(row: Fields) -> str | None:
    """Return the letter of the option with the highest likelihood, if that explains the `acc`."""
    answers = row.get("filtered_resps")
    if not (isinstance(answers, list) and 1 < len(answers) <= len(ascii_uppercase)):
        return None
    numbers = [as_number(as_text(a[0])) if isinstance(a, list) and a else None for a in answers]
    likelihoods = [number for number in numbers if number is not None]
    if len(likelihoods) < len(answers):
        return None
    position = likelihoods.index(max(likelihoods))
    is_right = as_text(row.get("target")).strip() in (str(position), ascii_uppercase[position])
    return ascii_uppercase[position] if row.get("acc") == is_right else None


def _read_prediction(row: Fields, file: ResultsFile) -> str:
    if file.options.scoring == "accuracy" and (letter := _likeliest_option(row)):
        return letter
    answers = row.get("filtered_resps")
    if not (isinstance(answers, list) and len(answers) == 1 and isinstance(answers[0], str)):
        raise InputError(
            "This item has likelihoods or several answers, but --metric needs one generated text.",
            place=f"{file.path}, doc_id {row.get('doc_id')}",
            fix="Remove --metric to use the score in the log.",
        )
    return answers[0]


FORMAT = ResultsFormat(
    recognises,
    read,
    is_side_file,
    main_files,
    advice="Run lm-evaluation-harness with --log_samples, and give its output folder.",
)
