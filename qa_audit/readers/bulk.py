"""Large delimited files through pyarrow, where that is sure to read what `records` would."""

from pathlib import Path

import numpy as np
import pandas as pd

from qa_audit.readers.delimited import Dialect, records
from qa_audit.readers.text import encoding_of

_WORTHWHILE_BYTES = 1 << 20
_QUOTE = ord('"')


def bulk_cells(path: Path, dialect: Dialect) -> pd.DataFrame | None:
    """Every cell, or None if the file is small or needs the strict reader, which explains."""
    if path.stat().st_size < _WORTHWHILE_BYTES or encoding_of(path) != "utf-8-sig":
        return None
    import pyarrow as pa
    import pyarrow.csv

    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    quoted = dialect.quoted and b'"' in content
    if quoted and not quotes_are_regular(content, dialect.delimiter):
        return None
    names = [str(at) for at in range(len(next(records(path, dialect), (0, []))[1]))]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(content),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(
                dialect.delimiter, '"' if quoted else False, newlines_in_values=quoted,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )  # fmt: skip
    except pa.ArrowInvalid:
        return None
    cells: pd.DataFrame = table.to_pandas().set_axis(range(len(names)), axis=1)
    cells.index += 1
    blank = cells[cells[0].str.strip() == ""]
    for at in cells.columns[1:]:
        blank = blank[blank[at].str.strip() == ""]
    return cells.drop(blank.index) if len(blank) else cells


def quotes_are_regular(content: bytes, delimiter: str) -> bool:
    """Whether quotes only enclose whole cells, or are doubled inside them.

    pyarrow forgives other quoting, and an unclosed quote would swallow the rows after it.
    """
    data = np.frombuffer(content, dtype=np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    opening, closing = quotes[0::2], quotes[1::2]
    edges = [_QUOTE, ord(delimiter), ord("\n"), ord("\r")]
    return (
        len(opening) == len(closing)
        and bool(np.isin(data[opening[opening > 0] - 1], edges).all())
        and bool(np.isin(data[closing[closing < len(data) - 1] + 1], edges).all())
    )
