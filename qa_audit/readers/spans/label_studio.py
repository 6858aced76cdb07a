"""Label Studio's exports of marked spans: JSON, JSON-MIN, CSV and TSV."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from qa_audit.model.building.spans import MarkedText, Span
from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import parse_if_printed
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import digest
from qa_audit.portal.free_answers import Fault, FaultyAnswerError, regions_in, spans_of
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.files.text import TextFile

_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}


@dataclass(frozen=True)
class _Annotation:
    task: str
    data: dict[str, Any]
    rater: str | None
    regions: list[dict[str, Any]]
    saved_at: str


def is_export(file: TextFile) -> bool:
    start = file.head(10_000).lstrip("\ufeff \r\n\t")
    is_json = start.startswith(("[", "{")) and start[1:].lstrip().startswith(("{", '"', "]"))
    return is_json or "annotation_id" in start.partition("\n")[0]


def read_export(file: TextFile, tags: Sequence[str], text_key: str | None) -> list[MarkedText]:
    """Return each task that has an annotation. Tasks with the same text have the same key."""
    annotations = sorted(_annotations(file), key=lambda each: each.saved_at)
    if not any(each.regions for each in annotations):
        raise InputError(
            "No annotation here has a marked span.",
            place=file.path,
            fix="Export a project that has the tags Labels and Text, as JSON.",
        )
    text_key = text_key or _text_key(annotations, file)
    spans_by_task: dict[str, dict[str, frozenset[Span]]] = {}
    texts = {}
    for annotation in annotations:
        place = f"{file.path}, task {annotation.task}"
        if annotation.rater is None:
            raise InputError(
                "An annotation does not say who made it.",
                place=place,
                fix="Give its `completed_by` the annotator's number or address.",
            )
        text = annotation.data.get(text_key)
        if not isinstance(text, str):
            raise InputError(
                f"The task has no text in {text_key}.", place=place, fix="Check --item."
            )
        texts[annotation.task] = text
        spans = _spans(annotation, text, tags, place)
        spans_by_task.setdefault(annotation.task, {})[annotation.rater] = spans
    return [
        MarkedText(digest(texts[task])[:16], texts[task], (), spans_by_task[task])
        for task in sorted(texts, key=lambda task: (len(task), task))
    ]


def _spans(annotation: _Annotation, text: str, tags: Sequence[str], place: str) -> frozenset[Span]:
    try:
        return frozenset(Span(*span) for span in spans_of(annotation.regions, text, tags or None))
    except FaultyAnswerError as error:
        cause = f"There is an annotation {error.fault.reason}."
        if error.fault == Fault.UNKNOWN_TAG:
            used = dict.fromkeys(str(region.get("labels")) for region in annotation.regions)
            cause += f" Each span needs one tag, and these have {listing(used)}."
        raise InputError(
            cause, place=place, fix="Correct it in Label Studio, and export the project again."
        ) from None


def _annotations(file: TextFile) -> Iterator[_Annotation]:
    for number, row in enumerate(_rows(file), 1):
        task = str(row.get("id", number))
        listed = row.get("annotations", row.get("completions"))
        if isinstance(listed, list) and isinstance(row.get("data"), dict):
            for each in listed:
                if isinstance(each, dict) and not each.get("was_cancelled"):
                    rater = _rater(each.get("completed_by"))
                    saved_at = str(each.get("updated_at", ""))
                    yield _Annotation(
                        task, row["data"], rater, regions_in(each.get("result")), saved_at
                    )
        elif row.get("annotator") not in (None, ""):
            lists = [
                value for value in map(parse_if_printed, row.values()) if isinstance(value, list)
            ]
            regions = regions_in([{"value": member} for each in lists for member in each])
            data = {key: value for key, value in row.items() if key not in _BOOKKEEPING}
            yield _Annotation(
                task, data, _rater(row["annotator"]), regions, str(row.get("updated_at"))
            )


def _rows(file: TextFile) -> list[dict[str, Any]]:
    with file.stream() as stream:
        text = stream.read().lstrip("\ufeff \r\n\t")
    if not text.startswith("["):
        return list(open_file(file.path, FileOptions(encoding=file.encoding)).rows())
    try:
        return [row for row in json.loads(text) if isinstance(row, dict)]
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            f"The file is not valid JSON: {error}.", place=file.path, fix="Export it again."
        ) from error


def _rater(user: Any) -> str | None:
    if isinstance(user, dict):
        user = user.get("email") or user.get("id")
    name = str(user).strip().lower().removesuffix(".0")
    if name in ("", "none", "nan", "inf", "n/a"):
        return None
    return name if "@" in name else f"user-{name}"


def _text_key(annotations: Sequence[_Annotation], file: TextFile) -> str:
    """Return the key of the text that was marked: the one in which the most spans are found."""
    fitting: Counter[str] = Counter()
    for annotation in annotations:
        for key, text in annotation.data.items():
            if isinstance(parse_if_printed(text), str) or key == "text":
                fitting[key] += sum(_fits(region, str(text)) for region in annotation.regions)
    best = [key for key, spans in fitting.items() if spans == max(fitting.values())]
    if len(best) == 1 or "text" in best:
        return "text" if "text" in best else best[0]
    raise InputError(
        "The export does not show which text was marked.",
        place=file.path,
        fix=f"Give --item one of these: {listing(best or annotations[0].data)}.",
    )


def _fits(region: dict[str, Any], text: str) -> bool:
    try:
        return bool(spans_of([region], text, None))
    except FaultyAnswerError:
        return False
