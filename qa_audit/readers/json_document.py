"""Benchmark rows from one JSON document, which is streamed an item at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Fields
from qa_audit.readers.json_lines import as_row, not_json
from qa_audit.readers.limits import CELL_CHARACTERS, too_deep, too_large
from qa_audit.readers.source import RowsSource, Source
from qa_audit.readers.text import TextFile

READ_CHARACTERS = 1 << 20
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class _Cursor:
    """A place in a JSON text, of which only a window is in memory."""

    def __init__(self, stream: IO[str], place: str) -> None:
        self._stream, self._place = stream, place
        self._text, self._at, self._line = "", 0, 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def expect(self, *marks: str) -> str:
        mark = self.peek()
        if mark not in marks:
            wanted = " or ".join(repr(m) if m else "the end of the file" for m in marks)
            raise self._fault(json.JSONDecodeError(f"Expecting {wanted}", self._text, self._at))
        self._at += len(mark)
        return mark

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_off = error.pos > len(self._text) - 12 or "Unterminated" in error.msg
                if not (cut_off and self._read_more()):
                    raise self._fault(error) from error
            except (RecursionError, ValueError) as error:
                raise too_deep(self._where(self._at)) from error
            else:
                # A number at the window's edge may go on beyond it.
                if end < len(self._text) - 2 or not self._read_more():
                    self._at = end
                    return value

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each member of a list or an object, for the caller to read it."""
        self.expect(opening)
        if self.peek() == closing:
            self.expect(closing)
            return
        yield
        while self.expect(",", closing) == ",":
            yield

    def _read_more(self) -> bool:
        if len(self._text) - self._at > CELL_CHARACTERS:
            raise too_large(self._where(self._at))
        more = self._stream.read(READ_CHARACTERS)
        if more:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _where(self, position: int) -> str:
        return f"{self._place}, line {self._line + self._text.count(chr(10), 0, position)}"

    def _fault(self, error: json.JSONDecodeError) -> InputError:
        return not_json(error, self._where(error.pos))


def json_values(file: TextFile) -> Iterator[tuple[str | None, bool, Any]]:
    """Each piece of the document: its top-level key, whether it is in a list, and its value."""
    with file.stream() as stream:
        cursor = _Cursor(stream, str(file.path))
        if cursor.peek() == "[":
            yield from ((None, True, cursor.value()) for _ in cursor.members("[", "]"))
        else:
            for _ in cursor.members("{", "}"):
                key = str(cursor.value())
                cursor.expect(":")
                if cursor.peek() == "[":
                    yield from ((key, True, cursor.value()) for _ in cursor.members("[", "]"))
                else:
                    yield key, False, cursor.value()
        cursor.expect("")


def json_source(file: TextFile, split: str | None) -> Source:
    """A list of objects, bare or under one key; or an object of columns, or of items by id."""
    key = None
    if not file.head(1000).lstrip().startswith("["):
        kinds: dict[str | None, tuple[bool, bool]] = {}
        for name, listed, value in json_values(file):
            kinds.setdefault(name, (listed, isinstance(value, dict)))
        lists = [name for name, kind in kinds.items() if kind == (True, True)]
        key = split if split in lists else lists[0] if len(lists) == 1 and split is None else None
        if key is None and not lists and set(kinds.values()) in ({(True, False)}, {(False, True)}):
            return RowsSource(file.path, lambda: _keyed_rows(file))
        if key is None:
            raise InputError(
                f"Cannot tell where the items are among the keys {listing(lists or kinds)}.",
                place=file.path,
                fix="Choose one with --split."
                if lists
                else "Save the items as a JSON list of objects.",
            )
    elif split is not None:
        raise InputError(
            "This file is one list, so --split does not apply.",
            place=file.path,
            fix="Leave it out.",
        )

    def rows() -> Iterator[Fields]:
        values = (value for name, _, value in json_values(file) if name == key)
        for number, value in enumerate(values):
            row = value if type(value) is dict else as_row(value, f"{file.path}, row {number}")
            yield from (
                _questions(row, f"{file.path}, article {number}") if _is_squad(row) else (row,)
            )

    return RowsSource(file.path, rows)


def _is_squad(row: Fields) -> bool:
    paragraphs = row.get("paragraphs")
    nested = isinstance(paragraphs, list) and all(
        isinstance(p, dict) and "qas" in p for p in paragraphs
    )
    return "qas" in row or (nested and "question" not in row)


def _questions(article: Fields, place: str) -> Iterator[Fields]:
    """In SQuAD's nesting an item is a question, with what its paragraph and article say."""
    for paragraph in [article] if "qas" in article else article["paragraphs"]:
        if not isinstance(paragraph["qas"], list):
            raise InputError("`qas` is not a list of questions.", place=place, fix="Mend it.")
        shared = {
            k: v for k, v in {**article, **paragraph}.items() if k not in ("paragraphs", "qas")
        }
        yield from ({**shared, **as_row(question, place)} for question in paragraph["qas"])


def _keyed_rows(file: TextFile) -> Iterator[Fields]:
    document: dict[str, Any] = {}
    for key, listed, value in json_values(file):
        if listed:
            column = document.setdefault(str(key), {})
            column[str(len(column))] = value
        else:
            document[str(key)] = as_row(value, f"{file.path}, key {key}")
    first = next(iter(document.values()))
    # pandas writes {column: {row number: value}} unless told otherwise.
    if not all(number.isdigit() for number in first):
        yield from ({"id": key, **fields} for key, fields in document.items())
    elif all(column.keys() == first.keys() for column in document.values()):
        yield from ({name: column[row] for name, column in document.items()} for row in first)
    else:
        raise InputError(
            "The columns differ in length.", place=file.path, fix="Save a list of objects."
        )
