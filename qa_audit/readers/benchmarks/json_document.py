"""The JSON format: one document that holds all the items."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks import passages, squad
from qa_audit.readers.benchmarks.format import BenchmarkFile, Format
from qa_audit.readers.benchmarks.json_cursor import Cursor, json_values
from qa_audit.readers.benchmarks.json_object import OnePassageSource, is_one_passage, keyed_source
from qa_audit.readers.benchmarks.jsonl import is_json, json_like, margin_of, require_object
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.files.text import TextFile
from qa_audit.readers.tables.copy import open_copy

__all__ = ["FORMAT", "json_source", "json_values"]


def json_source(file: TextFile, split: str | None, *, splits_passages: bool = False) -> Source:
    """Open a JSON document, and find where its items are.

    It may be a list of items, an object with such a list under a key (which `split` chooses),
    an object of columns, or an object of items by their ids. With `splits_passages`, the
    questions of a passage are the items, and the whole document may be one passage.
    """
    list_source = _question_list if splits_passages else _ListSource
    if file.head(1000).lstrip().startswith("["):
        if split is not None:
            raise InputError(
                "This file is one list, so --split does not apply.",
                place=file.path,
                fix="Leave out --split.",
            )
        return list_source(file, None)
    shapes = _top_level_shapes(file)
    item_lists = [key for key, shape in shapes.items() if shape == "list of objects"]
    if splits_passages and split is None and is_one_passage(file, shapes):
        return OnePassageSource(file)
    if "task_prefix" in shapes and "examples" in item_lists and split in (None, "examples"):
        return _BigBenchSource(file, "examples")
    if split in item_lists:
        return list_source(file, split)
    if split is None and len(item_lists) == 1:
        return list_source(file, item_lists[0])
    if set(shapes.values()) in ({"list of values"}, {"object"}):
        return keyed_source(file, splits_passages=splits_passages)
    raise InputError(
        f"It is not clear which of these keys holds the items: {listing(item_lists or shapes)}.",
        place=file.path,
        fix="Choose one with --split." if item_lists else "Save the items as a list of objects.",
    )


def _top_level_shapes(file: TextFile) -> dict[str | None, str]:
    """Return what each top-level key holds. A list is judged by its first member."""
    shapes: dict[str | None, str] = {}
    for key, is_in_list, value in json_values(file):
        if key in shapes:
            continue
        if is_in_list:
            shapes[key] = "list of objects" if isinstance(value, dict) else "list of values"
        else:
            shapes[key] = "object" if isinstance(value, dict) else "value"
    return shapes


class _ListSource(Source):
    """A list of items, which is streamed. It is the whole document if `key` is None."""

    def __init__(self, file: TextFile, key: str | None) -> None:
        super().__init__(file.path)
        self._file = file
        self._key = key

    def rows(self) -> Iterator[Fields]:
        for number, value in enumerate(_list_values(self._file, self._key)):
            # Testing the type first saves building the place for every row.
            if type(value) is not dict:
                require_object(value, f"{self.place}, row {number}")
            if squad.is_article(value):
                yield from squad.question_rows(value, f"{self.place}, article {number}")
            else:
                yield value

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        edits = changes.by_row()
        with self._file.stream() as stream, open_copy(self._file, target) as output:
            cursor = Cursor(stream, self.place)
            if self._key is None:
                _write_list(self._kept_items(cursor, edits), output)
            else:
                self._copy_object(cursor, edits, output)
            output.write("\n")

    def _copy_object(self, cursor: Cursor, edits: Iterator[Fields | None], output: IO[str]) -> None:
        """Copy the top-level object. Only the list of items changes."""
        separator = "{"
        for _ in cursor.members("{", "}"):
            key = cursor.read_value()
            cursor.expect(":")
            output.write(f"{separator}\n{cursor.value_text}: ")
            separator = ","
            if cursor.peek() != "[":
                cursor.read_value()
                output.write(cursor.value_text)
            elif key == self._key:
                _write_list(self._kept_items(cursor, edits), output)
            else:
                _write_list((text for _, text in _list_members(cursor)), output)
        output.write("\n}")

    def _kept_items(self, cursor: Cursor, edits: Iterator[Fields | None]) -> Iterator[str]:
        """Yield the text of each value that stays in the list at the cursor."""
        for value, text in _list_members(cursor):
            for kept in self._revise(value, edits):
                yield text if kept is value else json_like(text, kept)

    def _revise(self, value: Any, edits: Iterator[Fields | None]) -> list[Any]:
        if squad.is_article(value):
            return squad.revise(value, edits)
        own_edits = next(edits)
        if own_edits is None:
            return []
        return [value | own_edits if own_edits else value]


class _PassageListSource(_ListSource):
    """A list of passages. Each question is a row."""

    splits_passages = True

    def rows(self) -> Iterator[Fields]:
        for number, value in enumerate(_list_values(self._file, self._key), 1):
            yield from passages.question_rows(value, f"{self.place}, passage {number}")

    def _revise(self, value: Any, edits: Iterator[Fields | None]) -> list[Any]:
        return passages.revise(value, edits)


class _BigBenchSource(_ListSource):
    """A task of BIG-bench. Its `task_prefix` is the instruction that goes before every example."""

    def rows(self) -> Iterator[Fields]:
        prefix = next(_list_values(self._file, "task_prefix"))
        return ({"task_prefix": prefix, **row} if prefix else row for row in super().rows())


def _question_list(file: TextFile, key: str | None) -> Source:
    if passages.holds_passages(_list_values(file, key)):
        return _PassageListSource(file, key)
    return _ListSource(file, key)


def _list_values(file: TextFile, list_key: str | None) -> Iterator[Any]:
    return (value for key, _, value in json_values(file) if key == list_key)


def _list_members(cursor: Cursor) -> Iterator[tuple[Any, str]]:
    """Yield each member of the list at the cursor, as a value and as the file spells it."""
    for _ in cursor.members("[", "]"):
        value = cursor.read_value()
        yield value, cursor.value_text


def _write_list(members: Iterable[str], output: IO[str]) -> None:
    output.write("[")
    separator = "\n"
    for text in members:
        output.write(separator + margin_of(text) + text)
        separator = ",\n"
    output.write("\n]")


def _open(file: BenchmarkFile) -> Source:
    if file.options.item_per == "passage":
        values = (value for _, _, value in islice(json_values(file.text), 100))
        if any(isinstance(value, dict) and squad.is_article(value) for value in values):
            raise InputError(
                "In SQuAD's format, an item is always one question.",
                place=file.path,
                fix="Leave out --item-per.",
            )
    return json_source(file.text, file.split, splits_passages=file.splits_passages)


FORMAT = Format(
    suffixes=(".json",),
    recognises=lambda file: is_json(file.text),
    open=_open,
    has_splits=True,
    item_units=("passage",),
)
