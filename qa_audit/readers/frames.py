"""Tables that a Python caller holds in memory: a pandas DataFrame, or a `datasets.Dataset`.

They are saved as files, so that they are read by the same rules as any other table.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

import numpy as np

from qa_audit.model.errors import InputError, listing
from qa_audit.model.python_messages import reworded
from qa_audit.readers.benchmarks.parquet import BATCH_ROWS
from qa_audit.readers.benchmarks.source import as_json
from qa_audit.readers.runs.column_names import is_id

if TYPE_CHECKING:
    import pandas as pd


class Frame(Protocol):
    """A pandas DataFrame or a `datasets.Dataset`. Both libraries are slow to import."""

    @property
    def shape(self) -> tuple[int, int]: ...


# One table or several. In a mapping, each has a name.
Tables = str | Path | Frame | Sequence[str | Path | Frame] | Mapping[str, Frame]


class TableFile(NamedTuple):
    # The table's name in a mapping.
    name: str | None
    # A path, or whatever else the caller wrote.
    location: str
    is_temporary: bool

    @property
    def with_name(self) -> str:
        """The location as NAME=PATH, if it has a name."""
        return f"{self.name}={self.location}" if self.name else self.location


def is_frame(value: object) -> bool:
    """Return whether a value is a DataFrame or a Dataset, without importing either library."""
    for kind in ("DatasetDict", "IterableDatasetDict", "IterableDataset"):
        if _is_a(value, "datasets", kind):
            raise InputError(
                f"This is a {kind}, but one whole table is needed.",
                fix='Give one split that is not streamed, such as dataset["test"].',
            )
    if _is_a(value, "pandas", "Series"):
        raise InputError(
            "This is a Series, but a table is needed.", fix="Convert it with `to_frame()`."
        )
    return _is_a(value, "pandas", "DataFrame") or _is_a(value, "datasets", "Dataset")


def as_dataframe(frame: Any) -> "pd.DataFrame":
    """Return a table as a DataFrame. A Dataset's numbered classes get their names."""
    if _is_a(frame, "pandas", "DataFrame"):
        return cast("pd.DataFrame", frame)
    table: pd.DataFrame = _with_index_column(frame).to_pandas()
    for column, feature in frame.features.items():
        if names := getattr(feature, "names", None):
            table[column] = table[column].map(dict(enumerate(names)))
    return table


def has_shuffled_index(frame: Any) -> bool:
    table = as_dataframe(frame)
    index = table["index"] if "index" in table.columns else table.index
    return bool(index.is_unique and not index.is_monotonic_increasing)


def _with_index_column(dataset: Any) -> Any:
    """`Dataset.from_pandas` keeps an index without a name in a column that readers leave out."""
    if "__index_level_0__" not in dataset.column_names or "index" in dataset.column_names:
        return dataset
    return dataset.rename_column("__index_level_0__", "index")


@contextmanager
def frames_as_files(tables: Any, *, are_results: bool = False) -> Iterator[list[TableFile]]:
    """Yield a file for each table.

    A table in memory gets a temporary file, which messages call "the DataFrame" or "the Dataset".
    """
    named: list[tuple[str | None, Any]]
    if is_frame(tables) or isinstance(tables, str | Path):
        named = [(None, tables)]
    elif isinstance(tables, Mapping):
        named = [(str(name), table) for name, table in tables.items()]
    else:
        named = [(None, table) for table in tables]
    if not any(is_frame(table) for _, table in named):
        yield [TableFile(name, str(table), False) for name, table in named]
        return
    with tempfile.TemporaryDirectory() as folder:
        files = []
        descriptions = {}
        for number, (name, table) in enumerate(named, 1):
            path = table
            if is_frame(table):
                kind = "DataFrame" if _is_a(table, "pandas", "DataFrame") else "Dataset"
                if not len(table):
                    raise InputError(
                        "There are no rows.", place=f"the {kind}", fix="Check how it was filtered."
                    )
                stem = _default_name(table) + (f"-{number}" if len(named) > 1 else "")
                if kind == "DataFrame" and (not are_results or _has_only_scores(table)):
                    table = _with_own_index(table)
                elif kind == "Dataset":
                    table = _with_index_column(table)
                path = _write_frame(table, Path(folder, stem))
                descriptions[str(path)] = f"the {kind} {name}" if name else f"the {kind}"
            files.append(TableFile(name, str(path), is_frame(table)))
        pattern = re.compile("|".join(map(re.escape, descriptions)))
        with reworded(lambda text: pattern.sub(lambda match: descriptions[match[0]], text)):
            yield files


def _with_own_index(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Name an index that is not 0, 1, 2 and so on, as after a shuffle, so that it becomes a column.

    Its numbers are how the caller knows the rows, and they could be mistaken for positions.
    """
    is_positions = frame.index.tolist() == list(range(len(frame)))
    if is_positions or frame.index.names != [None] or "index" in frame.columns:
        return frame
    return frame.rename_axis("index")


def _has_only_scores(frame: "pd.DataFrame") -> bool:
    """Return whether nothing but the index could say which item a row of results is about."""
    has_id = any(is_id(str(column)) for column in frame.columns)
    return not has_id and frame.select_dtypes(["number", "bool"]).shape == frame.shape


def _is_a(value: object, module: str, kind: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind, ()))


def _default_name(frame: Any) -> str:
    if _is_a(frame, "pandas", "DataFrame"):
        return "dataframe"
    name = frame.info.dataset_name
    # A Dataset that was loaded from local files is named after their format.
    is_format = name in (None, "csv", "json", "parquet", "text", "generator")
    return "dataset" if is_format else re.sub(r"[^\w-]+", "-", name)


def _write_frame(frame: Any, stem: Path) -> Path:
    if _is_a(frame, "pandas", "DataFrame"):
        return _write_dataframe(frame, stem.with_suffix(".jsonl"))
    import pyarrow.parquet as pq

    # The schema holds the names of the classes.
    path = stem.with_suffix(".parquet")
    with pq.ParquetWriter(path, frame.features.arrow_schema) as writer:
        for batch in frame.with_format("arrow").iter(BATCH_ROWS):
            writer.write(batch)
    return path


def _write_dataframe(frame: "pd.DataFrame", path: Path) -> Path:
    """Write JSON Lines, which can hold a column of mixed types. A named index becomes a column."""
    is_new_column = [name is not None and name not in frame.columns for name in frame.index.names]
    levels = [level for level, is_new in enumerate(is_new_column) if is_new]
    if levels:
        frame = frame.reset_index(levels)
    columns = [str(column) for column in frame.columns]
    if repeated := [name for name, times in Counter(columns).items() if times > 1]:
        raise InputError(
            f"Two columns are named {listing(repeated, 3)}.",
            place="the DataFrame",
            fix="Give each column its own name.",
        )
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for cells in frame.itertuples(index=False, name=None):
            row = dict(zip(columns, map(_plain_value, cells), strict=True))
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
    return path


def _plain_value(value: Any) -> Any:
    import pandas as pd

    if type(value) in (str, int, bool):
        return value
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain_value(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_plain_value(member) for member in value]
    return as_json(value)
