"""Opening a text file, gzipped or not, without changing what it says."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from qa_audit.model.errors import InputError
from qa_audit.model.notices import advance
from qa_audit.readers.files.encoding import CHECKED_BYTES, encoding_name, find_encoding
from qa_audit.readers.files.limits import CELL_CHARACTERS, too_large

# Below this size, reading in plain Python is quicker than loading pyarrow.
LARGE_BYTES = 1 << 20


def require_file(path: Path) -> None:
    """Raise an InputError unless the path is an existing file."""
    if not path.is_file():
        cause = "This is a folder, not a file." if path.is_dir() else "There is no such file."
        raise InputError(cause, place=path, fix="Check the path.")


def first_bytes(path: Path) -> bytes:
    """Return the file's first four bytes, which identify most binary formats."""
    require_file(path)
    with path.open("rb") as file:
        return file.read(4)


def is_gzipped(path: Path) -> bool:
    return first_bytes(path).startswith(b"\x1f\x8b")


def without_gz(path: Path) -> Path:
    """Return the path without a final `.gz`."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def format_suffix(path: Path) -> str:
    """Return the suffix that names the file's format: `.csv` for `Quiz.CSV.gz`."""
    return without_gz(path).suffix.lower()


class _FileWithProgress(io.FileIO):
    """A file that, if it is large, reports how much of it has been read."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._size = path.stat().st_size

    def readinto(self, buffer: "memoryview | bytearray") -> int:  # type: ignore[override]
        bytes_read = super().readinto(buffer)
        if self._size > 8 * LARGE_BYTES:
            advance(self.tell() / self._size)
        return bytes_read


@contextmanager
def open_bytes(path: Path, buffer_size: int = 1 << 20) -> Iterator[IO[bytes]]:
    """Open a file for reading bytes, and unpack it if it is gzipped."""
    gzipped = is_gzipped(path)
    with _FileWithProgress(path) as raw:
        file = io.BufferedReader(raw, buffer_size)
        try:
            yield gzip.GzipFile(fileobj=file) if gzipped else file  # type: ignore[misc]
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(
                f"The gzip file is damaged or cut short ({error}).",
                place=path,
                fix="Download it again.",
            ) from error


@dataclass(frozen=True)
class TextFile:
    """A text file whose encoding is known. It can be read any number of times."""

    path: Path
    encoding: str

    @classmethod
    def open(cls, path: Path, encoding: str | None, *, judged: bool) -> "TextFile":
        """Open a file, and detect its encoding if none is given.

        `judged` says that annotators will rate this text, so a wrong encoding would do more harm.
        """
        with open_bytes(path) as file:
            start = file.read(CHECKED_BYTES)
        return cls(path, find_encoding(path, start, encoding, judged=judged))

    @property
    def is_large(self) -> bool:
        return self.path.stat().st_size >= LARGE_BYTES

    @contextmanager
    def stream(self) -> Iterator[IO[str]]:
        """Open the text for reading, with its line ends unchanged."""
        with open_bytes(self.path) as file:
            try:
                yield io.TextIOWrapper(file, self.encoding, newline="")
            except UnicodeError as error:
                raise self._decoding_error() from error

    def head(self, characters: int) -> str:
        """Return the first characters of the text."""
        with self.stream() as file:
            return file.read(characters)

    def lines(self) -> Iterator[str]:
        """Yield each line with its line end."""
        with self.stream() as file:
            lines = iter(lambda: file.readline(CELL_CHARACTERS + 1), "")
            for line_number, line in enumerate(lines, 1):
                if len(line) > CELL_CHARACTERS:
                    raise too_large(f"{self.path}, line {line_number}")
                # Files that were joined end to end leave their byte-order marks inside.
                yield line.removeprefix("\ufeff")

    def _decoding_error(self) -> InputError:
        """Return an error that names the first line that cannot be decoded."""
        with open_bytes(self.path) as file:
            lines = enumerate(io.TextIOWrapper(file, self.encoding, "replace"), 1)
            line_number = next((number for number, line in lines if "\ufffd" in line), 1)
        return InputError(
            f"This line is not {encoding_name(self.encoding).upper()} text.",
            place=f"{self.path}, line {line_number}",
            fix="Correct the line. If the whole file has another encoding, name it, as in "
            "--encoding cp1252.",
        )
