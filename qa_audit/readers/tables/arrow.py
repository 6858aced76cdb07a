"""Reading large delimited files with pyarrow, where it is sure to agree with the strict reader."""

import codecs
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from qa_audit.readers.files.limits import CELL_CHARACTERS
from qa_audit.readers.files.text import TextFile, open_bytes
from qa_audit.readers.tables.delimited import Dialect

T = TypeVar("T")
CHUNK_BYTES = 1 << 20
_THREADS = 4
_QUOTE = ord('"')


class Irregular(Exception):
    """The file needs the strict reader, which will read it or say what is wrong."""


@dataclass(frozen=True)
class BulkReader:
    """A fast reader of a table with `width` columns in a UTF-8 file."""

    file: TextFile
    dialect: Dialect
    # Where the table starts: the line of the file, and the row as a spreadsheet numbers it.
    first_line: int
    first_row_number: int
    width: int

    def batches(self) -> Iterator[tuple[Any, Any]]:
        """Yield the rows that are not blank, in batches: their numbers, and an Arrow table."""
        next_number = self.first_row_number
        for table in map_in_threads(self._parse, (content for _, content in self.chunks())):
            numbers = np.arange(next_number, next_number + len(table))
            next_number += len(table)
            is_blank = _blank_rows(table)
            if is_blank.any():
                yield numbers[~is_blank], table.filter(~is_blank)
            else:
                yield numbers, table

    def chunks(self) -> Iterator[tuple[int, bytes]]:
        """Yield the table's bytes in pieces that end where a row ends, each after its offset."""
        title_bytes = len("".join(islice(self.file.lines(), self.first_line - 1)).encode())
        with open_bytes(self.file.path) as stream:
            start = stream.read(title_bytes + len(codecs.BOM_UTF8))
            rest = start.removeprefix(codecs.BOM_UTF8)[title_bytes:]
            offset = len(start) - len(rest)
            while more := stream.read(CHUNK_BYTES):
                chunk = rest + more
                if len(chunk) > CELL_CHARACTERS:
                    raise Irregular
                end = _end_of_last_row(chunk, self.dialect.quoted)
                rest = chunk[end:]
                if end:
                    yield offset, chunk[:end]
                    offset += end
            if rest:
                yield offset, rest

    def checked_quotes(self, chunk: bytes) -> Any:
        """Return the positions of the quotes that enclose a chunk's cells or are doubled in them.

        Raise Irregular for any other quote, since an unclosed one would swallow the rows after
        it, and for a byte-order mark, which shows that files were joined.
        """
        # A search for one byte is much faster than a search for three.
        if codecs.BOM_UTF8[:1] in chunk and codecs.BOM_UTF8 in chunk:
            raise Irregular
        if not self.dialect.quoted:
            return np.empty(0, dtype=int)
        data = np.frombuffer(chunk, dtype=np.uint8)
        quotes = np.flatnonzero(data == _QUOTE)
        opening, closing = quotes[0::2], quotes[1::2]
        is_cell_edge = np.zeros(256, dtype=bool)
        is_cell_edge[[_QUOTE, ord(self.dialect.delimiter), ord("\n"), ord("\r")]] = True
        if not (
            len(opening) == len(closing)
            and is_cell_edge[data[opening[opening > 0] - 1]].all()
            and is_cell_edge[data[closing[closing < len(data) - 1] + 1]].all()
        ):
            raise Irregular
        return quotes

    def _parse(self, chunk: bytes) -> Any:
        import pyarrow as pa
        import pyarrow.csv

        delimiter = self.dialect.delimiter
        quoted = len(self.checked_quotes(chunk)) > 0
        names = [str(index) for index in range(self.width)]
        read = pyarrow.csv.ReadOptions(
            column_names=names, block_size=len(chunk) + 1, use_threads=False
        )
        parse = pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            quote_char='"' if quoted else False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
        )
        convert = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
        try:
            return pyarrow.csv.read_csv(pa.py_buffer(chunk), read, parse, convert)
        except pa.ArrowInvalid as error:
            raise Irregular from error


def check_utf8(content: bytes) -> None:
    """Raise Irregular unless the bytes are UTF-8. This is ten times faster than decoding them."""
    import pyarrow as pa

    offsets = pa.py_buffer(np.array([0, len(content)], dtype=np.int32))
    as_one_string = pa.Array.from_buffers(pa.string(), 1, [None, offsets, pa.py_buffer(content)])
    try:
        as_one_string.validate(full=True)
    except pa.ArrowInvalid as error:
        raise Irregular from error


def map_in_threads(work: Callable[[bytes], T], chunks: Iterable[bytes]) -> Iterator[T]:
    """Yield `work(chunk)` for each chunk, in order, with only a few chunks in memory.

    Threads help here because pyarrow releases Python's global lock.
    """
    running: deque[Future[T]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for chunk in chunks:
            running.append(pool.submit(work, chunk))
            if len(running) > 2 * _THREADS:
                yield running.popleft().result()
        yield from (job.result() for job in running)


def _as_integers(column: Any) -> Any:
    """Return an Arrow column of whole numbers as a NumPy array."""
    return np.from_dlpack(column.cast("int64").combine_chunks())


def _blank_rows(table: Any) -> Any:
    """Return an array that says for each row whether all its cells are blank."""
    import pyarrow.compute as pc

    is_blank = np.ones(len(table), dtype=bool)
    for column in table.columns:
        if is_blank.any():
            is_blank &= _as_integers(pc.binary_length(pc.utf8_trim_whitespace(column))) == 0
    return is_blank


def _end_of_last_row(chunk: bytes, quoted: bool) -> int:
    """Return the position after the last line break that is not inside a quoted cell."""
    end = chunk.rfind(b"\n") + 1
    data = np.frombuffer(chunk, dtype=np.uint8)
    is_inside_quotes = quoted and np.count_nonzero(data[:end] == _QUOTE) % 2 == 1
    while is_inside_quotes:
        line_start = chunk.rfind(b"\n", 0, end - 1) + 1
        is_inside_quotes = chunk.count(b'"', line_start, end) % 2 == 0
        end = line_start
    return end
