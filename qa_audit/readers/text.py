"""Opening a text file without changing what it says."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from qa_audit.model.errors import InputError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def require_file(path: Path) -> None:
    if not path.is_file():
        cause = "This is a folder, not a file." if path.is_dir() else "There is no such file."
        raise InputError(cause, place=path, fix="Check the path.")


def encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(4)
    return next((name for mark, name in _MARKS if start.startswith(mark)), "utf-8-sig")


@contextmanager
def open_text(path: Path, newline: str | None = "") -> Iterator[TextIO]:
    require_file(path)
    try:
        with path.open(encoding=encoding_of(path), newline=newline) as file:
            yield file
    except UnicodeError as error:
        raise InputError(
            "The file is not UTF-8 or UTF-16 text.", place=path, fix="Save it again as UTF-8."
        ) from error
