"""Taking the pictures and sounds that a benchmark names along with its copy."""

import filecmp
import shutil
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Sample
from qa_audit.model.notices import note, warn
from qa_audit.readers.benchmarks.source import Source
from qa_audit.readers.media import MediaReader, references_of

_ROWS_TO_FIND_COLUMNS = 500


def path_columns(source: Source, reader: MediaReader, sample: Sample | None) -> list[str]:
    """Return the columns of a source that name files in its folder."""
    if sample:
        rows = [item.fields for item in sample.items]
        return [
            column
            for column in dict.fromkeys(column for row in rows for column in row)
            if any(r.path in sample.media_files for row in rows for r in references_of(row, column))
        ]
    rows = list(islice(source.rows(), _ROWS_TO_FIND_COLUMNS))
    return [
        column
        for column in reader.media_columns(rows)
        if any(each.path for row in rows for each in references_of(row, column))
    ]


def files_for_copy(
    source: Source, reader: MediaReader, columns: Sequence[str], removed_rows: Collection[int]
) -> dict[PurePosixPath, Path]:
    """Return each file that a kept row names, by the path that leads to it from a copy."""
    if not columns:
        return {}
    paths = {
        reference.path
        for row, fields in enumerate(source.rows_with(columns))
        if row not in removed_rows
        for column in columns
        for reference in references_of(fields, column)
        if reference.path
    }
    files = {}
    left_behind = []
    for path in sorted(paths):
        relative = PurePosixPath(path.strip().replace("\\", "/"))
        file = reader.locate(path)
        source_folder = reader.folders[-1].resolve() if reader.folders else None
        if (
            file
            and source_folder
            and file.is_relative_to(source_folder)
            and not relative.is_absolute()
        ):
            # The copy's folder is laid out like the source's, which other programs may rely on.
            files[PurePosixPath(file.relative_to(source_folder).as_posix())] = file
        elif file is None or relative.is_absolute() or ".." in relative.parts:
            left_behind.append(path)
        else:
            files[relative] = file
    if left_behind:
        warn(
            f"Could not copy {count(len(left_behind), 'file')}, since they are missing from the "
            f"source or their paths lead out of its folder: {listing(left_behind, 5)}."
        )
    return files


def check_nothing_is_replaced(files: Mapping[PurePosixPath, Path], copy: Path) -> None:
    for relative, file in files.items():
        target = copy.parent / relative
        if target.exists() and not copy.is_dir() and not filecmp.cmp(file, target, shallow=False):
            raise InputError(
                "The copy needs a picture or a sound here, but another file has this name.",
                place=target,
                fix="Delete that file, or give an --output in a folder of its own.",
            )


def copy_files(files: Mapping[PurePosixPath, Path], copy: Path) -> None:
    """Put the files beside a copy, or into it if it is a folder."""
    folder = copy if copy.is_dir() else copy.parent
    new_files = {
        folder / path: file for path, file in files.items() if not (folder / path).exists()
    }
    for target, file in new_files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        # A file whose copying is interrupted must not pass for a whole one.
        draft = target.with_name(f".{target.name}.tmp")
        shutil.copyfile(file, draft)
        draft.replace(target)
    if new_files:
        note(f"Copied {count(len(new_files), 'file')} of pictures or sounds into {folder}")
