"""JSON documents that are one object, with no list of items to stream."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks import passages
from qa_audit.readers.benchmarks.json_cursor import json_values
from qa_audit.readers.benchmarks.jsonl import require_object
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.files.text import TextFile
from qa_audit.readers.tables.copy import open_copy

_PASSAGE_NAMES = ("article", "passage", "context", "paragraph", "story", "text")


def is_one_passage(file: TextFile, shapes: dict[str | None, str]) -> bool:
    """Return whether the document is one passage with its questions, as each file of RACE is."""
    has_text = any(shapes.get(name) == "value" for name in _PASSAGE_NAMES)
    return has_text and passages.is_passage(_load(file))


class OnePassageSource(Source):
    """One passage. Each of its questions is a row."""

    splits_passages = True

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.path)
        self._file = file

    def rows(self) -> Iterator[Fields]:
        return passages.question_rows(_load(self._file), self.place)

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        passage = _load(self._file)
        kept = passages.revise(passage, changes.by_row())
        with open_copy(self._file, target) as output:
            # An empty list is a file without items, which can be read with the other files.
            json.dump(kept[0] if len(kept) == 1 else kept, output, ensure_ascii=False)


def _load(file: TextFile) -> Any:
    with file.stream() as stream:
        return json.load(stream)


def keyed_source(file: TextFile, *, splits_passages: bool) -> Source:
    """Open an object of columns, of items by their ids, or of passages by their ids."""
    members = (value for _, is_in_list, value in islice(json_values(file), 100) if not is_in_list)
    if splits_passages and passages.holds_passages(members):
        return _KeyedPassageSource(file)
    return _KeyedSource(file)


class _KeyedPassageSource(Source):
    """An object of passages by their ids, as in DROP. Each question is a row."""

    splits_passages = True

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.path)
        self._file = file

    def rows(self) -> Iterator[Fields]:
        for key, passage in _load(self._file).items():
            for fields in passages.question_rows(passage, f"{self.place}, key {key}"):
                yield {"passage_id": key, **fields}

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        edits = changes.by_row()
        passage_by_key = _load(self._file)
        document: dict[str, Any] = {}
        for key, passage in passage_by_key.items():
            for number, kept in enumerate(passages.revise(passage, edits, in_order=False)):
                # A question whose passage was corrected needs a key of its own.
                keys = (f"{key}-{ending}" for ending in count(2)) if number else iter([key])
                free = (k for k in keys if k == key or k not in (*passage_by_key, *document))
                document[next(free)] = kept
        with open_copy(self._file, target) as output:
            json.dump(document, output, ensure_ascii=False)


class _KeyedSource(Source):
    """An object of columns, or of items by their ids. It is read into memory whole."""

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.path)
        self._file = file

    def rows(self) -> Iterator[Fields]:
        document: dict[str, Any] = {}
        for key, is_in_list, value in json_values(self._file):
            if is_in_list:
                column = document.setdefault(str(key), {})
                column[str(len(column))] = value
            else:
                document[str(key)] = require_object(value, f"{self.place}, key {key}")
        first = next(iter(document.values()))
        if not _are_row_numbers(first):
            for item_id, fields in document.items():
                yield {"id": item_id, **fields}
            return
        if any(column.keys() != first.keys() for column in document.values()):
            raise InputError(
                "The columns differ in length.",
                place=self.place,
                fix="Save the items as a list of objects.",
            )
        for row in first:
            yield {name: column[row] for name, column in document.items()}

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        with self._file.stream() as stream:
            document: dict[str, Any] = json.load(stream)
        first = next(iter(document.values()))
        _edit_in_place(document, changes.edited)
        if isinstance(first, list):
            for name, column in document.items():
                document[name] = _without_rows(column, changes.removed)
        elif _are_row_numbers(first):
            kept_keys = _without_rows(first, changes.removed)
            for name, column in document.items():
                document[name] = {key: column[key] for key in kept_keys}
        else:
            document = dict(_without_rows(document.items(), changes.removed))
        with open_copy(self._file, target) as output:
            json.dump(document, output, ensure_ascii=False)


def _edit_in_place(document: dict[str, Any], edited: Mapping[int, Fields]) -> None:
    first = next(iter(document.values()))
    has_columns = isinstance(first, list) or _are_row_numbers(first)
    keys: list[Any] = list(
        range(len(first)) if isinstance(first, list) else first if has_columns else document
    )
    for row, edits in edited.items():
        for name, value in edits.items():
            if has_columns:
                document[name][keys[row]] = value
            else:
                document[keys[row]][name] = value


def _are_row_numbers(keys: Iterable[str]) -> bool:
    # By default, pandas writes {column: {row number: value}}.
    return all(key.isdigit() for key in keys)


def _without_rows(values: Iterable[Any], rows: Collection[int]) -> list[Any]:
    return [value for row, value in enumerate(values) if row not in rows]
