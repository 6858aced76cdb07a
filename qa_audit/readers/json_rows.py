"""Benchmark rows from JSON and JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Fields
from qa_audit.readers.text import open_text


def json_lines(path: Path) -> Iterator[Fields]:
    with open_text(path, newline=None) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield _row(_parse(line, path, number), f"{path}, line {number}")


def json_rows(path: Path) -> Iterator[Fields]:
    """A list of objects, bare or under one key, or JSON Lines under the name `.json`."""
    with open_text(path) as file:
        text = file.read()
    try:
        document = _parse(text, path)
    except InputError as error:
        if "Extra data" not in error.cause:
            raise
        yield from json_lines(path)
        return
    if isinstance(document, dict):
        document = _only_list(document, path)
    if not isinstance(document, list):
        raise InputError("The file holds no list of items.", place=path, fix="Give a JSON list.")
    for number, value in enumerate(document):
        yield _row(value, f"{path}, row {number}")


def _only_list(document: dict[str, Any], path: Path) -> Any:
    lists = [
        key
        for key, value in document.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(lists) != 1 or "paragraphs" in document[lists[0]][0]:
        raise InputError(
            f"Cannot tell where the items are among the keys {listing(document)}.",
            place=path,
            fix="Save the items as a JSON list, or one to a line.",
        )
    return document[lists[0]]


def _parse(text: str, path: Path, line: int | None = None) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"This is not valid JSON: {error.msg}.",
            place=f"{path}, line {line or error.lineno}, column {error.colno}",
            fix="Mend or remove it. Skipping it would change the benchmark's size.",
        ) from error


def _row(value: Any, place: str) -> Fields:
    if not isinstance(value, dict):
        raise InputError(
            "This item is not a JSON object.", place=place, fix='Write it as {"column": value}.'
        )
    return value
