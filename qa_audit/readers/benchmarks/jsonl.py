"""The JSON Lines format: one JSON object on each line."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from qa_audit.model.errors import InputError
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks.format import Format
from qa_audit.readers.benchmarks.source import RowChanges, Source, rows_in_block
from qa_audit.readers.files.encoding import UTF8
from qa_audit.readers.files.limits import CELL_CHARACTERS, too_deep
from qa_audit.readers.files.text import TextFile, format_suffix, open_bytes
from qa_audit.readers.tables.arrow import Irregular, check_utf8, map_in_threads
from qa_audit.readers.tables.copy import copy_lines

BLOCK_BYTES = 1 << 20
_SUFFIXES = (".jsonl", ".ndjson")
# A code fence or a comment may come first. Such a file is refused as bad JSON, not read as CSV.
_JSON_START = re.compile(r'\s*(```\w*\s*|//.*\s*)?(\{\s*["}]|\[\s*[{\]])')


def is_json(file: TextFile) -> bool:
    """Return whether a file is JSON of either kind: one document, or JSON Lines."""
    head = file.head(1000)
    has_json_suffix = format_suffix(file.path) in (".json", *_SUFFIXES)
    if has_json_suffix and head.lstrip()[:1] in ("[", "{", '"', ""):
        return True
    return bool(_JSON_START.match(head))


def is_json_lines(file: TextFile) -> bool:
    """Return whether a JSON file has one item on each line, and is not one document."""
    with file.stream() as stream:
        lines = iter(lambda: stream.readline(CELL_CHARACTERS), "")
        filled_lines = (line for line in lines if line.strip())
        first = next(filled_lines, "{}")
        second = next(filled_lines, None)
    if first.lstrip().startswith("[") or first.strip() == "{":
        return False
    if format_suffix(file.path) in _SUFFIXES or first.strip() == "{}":
        return True
    try:
        json.loads(first)
    except (ValueError, RecursionError):
        return False
    # A file of one line is more likely a document that holds a list of items.
    return second is not None


def invalid_json(error: json.JSONDecodeError, place: str) -> InputError:
    """Return the user's error for a fault in JSON's syntax."""
    return InputError(
        f"This is not valid JSON: {error.msg}.",
        place=place,
        fix="Correct or remove it. It is not skipped, because that would change the number of "
        "items.",
    )


def require_object(value: Any, place: str) -> Fields:
    """Return the value if it is a JSON object, and raise an InputError if not."""
    if not isinstance(value, dict):
        raise InputError(
            "This item is not a JSON object.", place=place, fix='Write it as {"column": value}.'
        )
    return value


def json_like(old_text: str, value: Any) -> str:
    """Write a value in place of another, with the same indentation and the same escapes."""
    escapes = old_text.isascii() and "\\u" in old_text
    lines = old_text.strip().split("\n")
    if len(lines) < 3:
        return json.dumps(value, ensure_ascii=escapes)
    margin = margin_of(old_text)
    step = margin_of(f"\n{lines[1]}").removeprefix(margin)
    line_end = "\r\n" if "\r\n" in old_text else "\n"
    return json.dumps(value, ensure_ascii=escapes, indent=step).replace("\n", line_end + margin)


def margin_of(text: str) -> str:
    """Return the indentation of a value of several lines, which its last line shows."""
    _, line_break, last_line = text.rstrip().rpartition("\n")
    return last_line.removesuffix(last_line.lstrip()) if line_break else ""


class JsonLinesSource(Source):
    """pyarrow checks and counts a large file. Python parses the rows, so no value changes type."""

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.path)
        self._file = file
        # Each block's size in bytes and in rows, once every line is known to be one object.
        self._blocks: list[tuple[int, int]] | None = None

    def rows(self) -> Iterator[Fields]:
        for line_number, line in enumerate(self._file.lines(), 1):
            if not line.isspace():
                yield self._parse(line, f"line {line_number}")

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        lines = enumerate(self._file.lines(), 1)
        item_lines = ((number, line) for number, line in lines if not line.isspace())
        removed_lines = set()
        new_lines = {}
        for (number, line), edits in zip(item_lines, changes.by_row(), strict=False):
            if edits is None:
                removed_lines.add(number)
            elif edits:
                new_lines[number] = [json_like(line, json.loads(line) | edits)]
        copy_lines(self._file, removed_lines, target, new_lines)

    def count(self) -> int:
        if self._file.is_large and self._file.encoding == UTF8:
            self._blocks = self._measure_blocks()
        if self._blocks is None:
            return super().count()
        return sum(row_count for _, row_count in self._blocks)

    def pick(self, numbers: Sequence[int]) -> Iterator[Fields]:
        if self._blocks is None:
            yield from super().pick(numbers)
            return
        first_row = 0
        offset = 0
        with open_bytes(self._file.path) as stream:
            for byte_count, row_count in self._blocks:
                if positions := rows_in_block(numbers, first_row, row_count):
                    stream.seek(offset)
                    lines = _filled_lines(stream.read(byte_count).removeprefix(codecs.BOM_UTF8))
                    for position in positions:
                        yield self._parse(lines[position].decode(), f"row {first_row + position}")
                first_row += row_count
                offset += byte_count

    def _parse(self, line: str, where: str) -> Fields:
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            raise invalid_json(error, f"{self.place}, {where}, column {error.pos + 1}") from error
        except (RecursionError, ValueError) as error:
            raise too_deep(f"{self.place}, {where}") from error
        # Testing the type first saves building the place for every row.
        return value if type(value) is dict else require_object(value, f"{self.place}, {where}")

    def _measure_blocks(self) -> list[tuple[int, int]] | None:
        """Return each block's size in bytes and in rows, or None if a line is irregular."""
        with open_bytes(self._file.path) as stream:
            blocks = iter(lambda: stream.read(BLOCK_BYTES) + stream.readline(CELL_CHARACTERS), b"")
            try:
                return list(map_in_threads(lambda block: (len(block), _count_rows(block)), blocks))
            except Irregular:
                return None


def _filled_lines(block: bytes) -> list[bytes]:
    return [line for line in block.split(b"\n") if line and not line.isspace()]


def _count_rows(block: bytes) -> int:
    """Count a block's rows. Raise Irregular unless each line is UTF-8 and one JSON object."""
    if len(block) > CELL_CHARACTERS:
        raise Irregular
    block = block.removeprefix(codecs.BOM_UTF8)
    value_count = _count_json_values(block)
    data = np.frombuffer(block, dtype=np.uint8)
    line_starts = np.append(0, np.flatnonzero(data[:-1] == ord("\n")) + 1)
    if value_count == len(line_starts) and (data[line_starts] == ord("{")).all():
        return value_count
    # Blank or indented lines need this slower check.
    lines = _filled_lines(block)
    if value_count == len(lines) and all(line.lstrip().startswith(b"{") for line in lines):
        return value_count
    raise Irregular


def _count_json_values(block: bytes) -> int:
    import pyarrow as pa
    import pyarrow.json

    read_options = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1)
    # With a schema that matches no field, pyarrow checks the syntax and builds nothing.
    parse_options = pyarrow.json.ParseOptions(
        pa.schema([("\0", pa.null())]), unexpected_field_behavior="ignore"
    )
    try:
        check_utf8(block)
        return int(
            pyarrow.json.read_json(pa.py_buffer(block), read_options, parse_options).num_rows
        )
    except pa.ArrowException as error:
        raise Irregular from error


FORMAT = Format(
    suffixes=_SUFFIXES,
    recognises=lambda file: is_json(file.text) and is_json_lines(file.text),
    open=lambda file: JsonLinesSource(file.text),
    item_units=("passage",),
)
