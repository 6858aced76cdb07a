"""Finding where a large delimited file's items are, so that only the wanted ones are parsed."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from qa_audit.readers.files.text import open_bytes
from qa_audit.readers.tables.arrow import BulkReader, Irregular, check_utf8
from qa_audit.readers.tables.headers import is_repeated_header

# So many bytes at each end of a row are looked at, to see that it is an item.
_PROBED_BYTES = 24


class TableIndex:
    """The items of a delimited file. Blank rows, the header and its repeats are not items."""

    def __init__(self, reader: BulkReader, header: Sequence[str] | None) -> None:
        self._reader = reader
        self._dialect = reader.dialect
        self._header = header
        # Neither a blank row nor a header has a visible ASCII character other than these.
        others = "".join([*(header or ()), '"', reader.dialect.delimiter]).casefold()
        self._shows_an_item = np.array(
            [32 < byte < 127 and chr(byte).lower() not in others for byte in range(256)]
        )
        # These are known once a scan has reached the end of the file.
        self.is_complete = False
        self.header_count = 0
        self.last_item: list[str] | None = None
        # For each item: the offsets of its start and of its end.
        self._spans = np.empty((0, 2), dtype=int)

    @property
    def item_count(self) -> int:
        return len(self._spans)

    def scan(self, columns: Sequence[int]) -> Iterator[tuple[str, ...]]:
        """Index the file, and yield each item's cells in these columns, if any are given.

        This raises `Irregular` if the file needs the strict reader.
        """
        spans = []
        self.header_count = 0
        for offset, chunk in self._reader.chunks():
            edges = self._cell_edges(chunk)
            edges = edges[self._are_items(chunk, edges)]
            for before, after in edges[-1:, [0, -1]]:
                self.last_item = next(self._dialect.reader([chunk[before + 1 : after].decode()]))
            spans.append(edges[:, [0, -1]] + [offset + 1, offset])
            yield from zip(*(self._cells(chunk, edges, column) for column in columns), strict=True)
        self._spans = np.concatenate(spans)
        self.is_complete = True

    def pick(self, numbers: Sequence[int]) -> Iterator[list[str]]:
        """Yield the cells of the items with these ascending numbers. Call it after a scan."""
        known_numbers = [number for number in numbers if 0 <= number < self.item_count]
        with open_bytes(self._reader.file.path, io.DEFAULT_BUFFER_SIZE) as stream:
            for start, end in self._spans[known_numbers].tolist():
                stream.seek(start)
                yield from self._dialect.reader([stream.read(end - start).decode()])

    def _cell_edges(self, chunk: bytes) -> Any:
        """Return the positions before, between and after the cells of each row that has any."""
        check_utf8(chunk)
        quotes = self._reader.checked_quotes(chunk)
        data = np.frombuffer(chunk, dtype=np.uint8)

        def outside_quotes(is_mark: Any) -> Any:
            positions = np.flatnonzero(is_mark)
            return positions[np.searchsorted(quotes, positions) % 2 == 0]

        is_line_end = data == ord("\n")
        if b"\r" in chunk:
            is_line_end |= data == ord("\r")
        line_ends = np.concatenate([[-1], outside_quotes(is_line_end), [len(data)]])
        is_filled = np.diff(line_ends) > 1
        before, after = line_ends[:-1][is_filled], line_ends[1:][is_filled]
        delimiters = outside_quotes(data == ord(self._dialect.delimiter))
        gaps = self._reader.width - 1
        if (np.diff(np.searchsorted(delimiters, after), prepend=0) != gaps).any():
            raise Irregular
        return np.column_stack([before, delimiters.reshape(len(before), gaps), after])

    def _are_items(self, chunk: bytes, edges: Any) -> Any:
        """Return an array that says for each row whether it is an item. Count the headers."""
        data = np.frombuffer(chunk, dtype=np.uint8)
        first, last = edges[:, :1] + 1, edges[:, -1:] - 1
        steps = np.arange(_PROBED_BYTES)
        probes = np.hstack([np.minimum(first + steps, last), np.maximum(last - steps, first)])
        is_item = self._shows_an_item[data[probes]].any(axis=1)
        unsure = np.flatnonzero(~is_item)
        lines = (chunk[before + 1 : after].decode() for before, after in edges[unsure][:, [0, -1]])
        for position, cells in zip(unsure, self._dialect.reader(lines), strict=True):
            if self._header is not None and is_repeated_header(cells, self._header):
                self.header_count += 1
            else:
                is_item[position] = any(cell.strip() for cell in cells)
        return is_item

    def _cells(self, chunk: bytes, edges: Any, column: int) -> list[str]:
        spans = edges[:, column : column + 2].tolist()
        cells = [chunk[before + 1 : after].decode() for before, after in spans]
        if not self._dialect.quoted:
            return cells
        return [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in cells]
