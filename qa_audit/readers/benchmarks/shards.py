"""One benchmark in several files: those in a folder, or those that a pattern matches."""

import glob
import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Fields
from qa_audit.model.notices import note, warn
from qa_audit.readers.benchmarks.registry import data_suffixes
from qa_audit.readers.benchmarks.source import RowChanges, Source, rows_in_block
from qa_audit.readers.files.line_ends import hashes_with_other_line_ends
from qa_audit.readers.files.text import format_suffix, without_gz

_SPLIT = re.compile(r"(?<![a-z])(train|test|validation|valid|val|dev)(?![a-z])")
_NOT_DATA = re.compile(r"readme|licen[cs]e|dataset_infos?|metadata|citation|[._].*", re.IGNORECASE)


def is_pattern(location: str) -> bool:
    return any(wildcard in location for wildcard in "*?[")


def matching_files(pattern: str, root: Path) -> list[Path]:
    """Return the files that a pattern matches, in the order of their names."""
    # Path.glob takes neither `..` nor an absolute pattern.
    paths = [root / name for name in glob.glob(pattern, root_dir=root, recursive=True)]  # noqa: PTH207
    files = sorted((path for path in paths if path.is_file()), key=_natural_order)
    if not files:
        raise InputError("No file matches this pattern.", place=pattern, fix="Check the path.")
    return files


def visible_files(folder: Path) -> list[Path]:
    """Return the files in a folder and its subfolders, apart from hidden ones."""

    def is_hidden(path: Path) -> bool:
        return any(part.startswith(".") for part in path.relative_to(folder).parts)

    return [path for path in folder.rglob("*") if path.is_file() and not is_hidden(path)]


def warn_about_subfolders(folder: Path, files: Sequence[Path]) -> None:
    """Warn if the files are in several subfolders, as in a clone of a multilingual dataset."""
    subfolders = dict.fromkeys(path.parent.relative_to(folder).as_posix() for path in files)
    if len(subfolders) > 1:
        warn(
            f"{folder}: the files in these subfolders are joined into one benchmark: "
            f"{listing(subfolders)}. If they are separate benchmarks, such as one for each "
            "language, sample each subfolder."
        )


def folder_files(folder: Path, split: str | None) -> list[Path]:
    """Return the data files of one split, in the order of their names."""
    # As on the hub, a file whose path names no split can be asked for as `train`.
    default_split = "train" if split == "train" else "(unnamed)"
    files_by_split: dict[str, list[Path]] = {}
    for path in _data_files(folder):
        match = _SPLIT.search(path.relative_to(folder).as_posix().lower())
        files_by_split.setdefault(match[1] if match else default_split, []).append(path)
    if split == "validation" and split not in files_by_split:
        split = next((name for name in ("valid", "val", "dev") if name in files_by_split), split)
    if split and split in files_by_split:
        return files_by_split[split]
    if not split and len(files_by_split) == 1:
        return next(iter(files_by_split.values()))
    missing = f", but no split {split}" if split else ""
    raise InputError(
        f"The folder has the splits {listing(sorted(files_by_split))}{missing}.",
        place=folder,
        fix="Choose one with --split, or name the files with a pattern in quotes.",
    )


def _data_files(folder: Path) -> list[Path]:
    suffixes = data_suffixes()
    data_files = []
    other_names = []
    for path in visible_files(folder):
        if format_suffix(path) in suffixes and not _NOT_DATA.fullmatch(without_gz(path).stem):
            data_files.append(path)
        else:
            other_names.append(path.name)
    if other_names:
        note(f"{folder}: left out {listing(sorted(other_names))}. Only data files are read.")
    tables = [name for name in other_names if name in ("metadata.csv", "metadata.jsonl")]
    if tables and not data_files:
        raise InputError(
            "The folder has no data files, but it has a table of its pictures or sounds.",
            place=folder,
            fix=f"Give the path of its {tables[0]}, not that of the folder.",
        )
    if not data_files:
        raise InputError(
            "The folder has no data files.",
            place=folder,
            fix=f"Check the path. A data file's name ends in one of {listing(suffixes, 20)}.",
        )
    return sorted(data_files, key=_natural_order)


def content_hash(files: Sequence[Path]) -> str:
    """Return the SHA-256 of one file, or of several files' hashes joined in order."""
    hashes = []
    for path in files:
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return _joined_hash(hashes)


def copy_hash(path: Path) -> str:
    """Return the hash of a file, or of all the files in a folder, as a sample of it records it."""
    return content_hash(
        sorted(visible_files(path), key=_natural_order) if path.is_dir() else [path]
    )


def has_content_hash(files: Sequence[Path], recorded_hash: str) -> bool:
    """Return whether the files have this hash, either as they are or with other line ends."""
    if content_hash(files) == recorded_hash:
        return True
    hashes_by_line_end = zip(*map(hashes_with_other_line_ends, files), strict=True)
    return recorded_hash in map(_joined_hash, hashes_by_line_end)


def _joined_hash(hashes: Sequence[str]) -> str:
    if len(hashes) == 1:
        return hashes[0]
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def _natural_order(path: Path) -> list[int | str]:
    """Return a sort key that puts part-2 before part-10."""
    pieces = re.split(r"([0-9]+)", path.as_posix())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


class Shards(Source):
    """Several files of one format, read one after another as one benchmark."""

    def __init__(
        self, place: object, files: Sequence[Path], open_file: Callable[[Path], Source]
    ) -> None:
        super().__init__(place)
        names = listing(path.name for path in files)
        if len({format_suffix(path) for path in files}) > 1:
            raise InputError(
                f"These files are of several kinds, and may hold the same items twice: {names}.",
                place=place,
                fix="Choose one kind with a pattern in quotes, such as 'data/*.jsonl'.",
            )
        note(f"{place}: reading {count(len(files), 'file')} in this order: {names}.")
        self._files = files
        self._shards = [open_file(path) for path in files]
        self._sizes: list[int] = []
        _check_same_columns(self._shards)
        self.class_names = self._shards[0].class_names
        self.splits_passages = any(shard.splits_passages for shard in self._shards)
        encodings = {shard.encoding for shard in self._shards}
        if len(encodings) == 1:
            self.encoding = encodings.pop()

    def rows(self) -> Iterator[Fields]:
        return (fields for shard in self._shards for fields in shard.rows())

    def rows_with(self, paths: Collection[str]) -> Iterator[Fields]:
        return (fields for shard in self._shards for fields in shard.rows_with(paths))

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        """Write each file under its own name into the folder `target`."""
        common_folder = Path(os.path.commonpath([path.parent for path in self._files]))
        for path, (shard, start, size) in zip(self._files, self._blocks(), strict=True):
            shard_target = target / path.relative_to(common_folder)
            shard_target.parent.mkdir(parents=True, exist_ok=True)
            shard.write_copy(changes.for_block(start, size), shard_target)

    def copy_suffix(self, source_suffix: str) -> str:
        # The copy is a folder.
        return ""

    def count(self) -> int:
        return sum(size for _, _, size in self._blocks())

    def pick(self, numbers: Sequence[int]) -> Iterator[Fields]:
        for shard, start, size in self._blocks():
            if shard_rows := rows_in_block(numbers, start, size):
                yield from shard.pick(shard_rows)

    def _blocks(self) -> Iterator[tuple[Source, int, int]]:
        """Yield each shard with the number of its first row and its number of rows."""
        if not self._sizes:
            self._sizes = [shard.count() for shard in self._shards]
        start = 0
        for shard, size in zip(self._shards, self._sizes, strict=True):
            yield shard, start, size
            start += size


def _check_same_columns(shards: Sequence[Source]) -> None:
    first_columns: set[str] = set()
    for shard in shards:
        columns = set(shard.columns or next(shard.rows(), ()))
        first_columns = first_columns or columns
        if not columns or columns == first_columns:
            continue
        # A JSON row may leave out a key, so there it is enough that most keys are shared.
        shares_most = len(columns & first_columns) > len(columns | first_columns) / 2
        if shard.columns or not shares_most:
            raise InputError(
                f"This file's columns are {listing(sorted(columns))}, but the first file's are "
                f"{listing(sorted(first_columns))}.",
                place=shard.place,
                fix="Name only the benchmark's files, with a pattern in quotes, and give them all "
                "the same header.",
            )
