"""The pictures and sounds of a source, and how they are taken into a sample."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from qa_audit.audit.sources import is_dataset, source_files
from qa_audit.model.errors import InputError, Suggestion, command_line, count, listing
from qa_audit.model.items import Fields, Sample
from qa_audit.model.media.files import FORMAT_NAMES, MediaFile
from qa_audit.model.notices import progress, warn
from qa_audit.readers.benchmarks.hub.address import HUB_PREFIX
from qa_audit.readers.media import (
    MISSING,
    MediaReader,
    Reading,
    columns_of_addresses,
    columns_of_paths,
    references_of,
)
from qa_audit.workspace.config import Recipe
from qa_audit.workspace.paths import path_from_workspace


def media_folder_location(folder: str | Path | None, root: Path) -> str | None:
    """Return the folder of --media-folder as qa-audit.toml stores it."""
    if folder is None:
        return None
    if not Path(folder).is_dir():
        raise InputError("There is no such folder.", place=folder, fix="Check --media-folder.")
    return path_from_workspace(Path(folder).resolve(), root)


def media_reader(recipe: Recipe, root: Path) -> MediaReader:
    folders = [root / recipe.media_folder] if recipe.media_folder else []
    location = recipe.source or ""
    if location.startswith(HUB_PREFIX):
        return MediaReader(tuple(folders))
    if location.startswith("sources/"):
        # A DataFrame has no folder of its own.
        folders.append(root)
    if (root / location).is_dir():
        folders.append(root / location)
    if not is_dataset(recipe, root):
        folders += dict.fromkeys(file.parent for file in source_files(recipe, root))
    return MediaReader(tuple(dict.fromkeys(folders)))


def with_media_files(
    sample: Sample,
    reader: MediaReader,
    stored: Sample | None,
    *,
    is_in_use: bool,
    allow_broken: bool,
    has_media_folder: bool,
) -> Sample:
    """Return a new draw with the files that its items name, once every one has been decoded.

    `stored` is the earlier sample. A fault in a file that it checked was accepted then.
    """
    name = sample.manifest.name
    rows = [item.fields for item in sample.items]
    earlier_files = stored.media_files if stored and is_in_use else {}
    columns = reader.media_columns(rows)
    if has_media_folder and not columns and not is_in_use:
        # The user expects files, so each that is not in that folder is missing.
        columns = columns_of_paths(rows, any_name=True)
    if not columns and not earlier_files:
        warn_of_media_out_of_reach(name, rows)
        return sample
    progress(f"Checking the pictures and sounds of {name}")
    known_items = {item.item_id for item in stored.items} if stored else set()
    checked_paths = stored.media_files if stored else {}
    files: dict[str, MediaFile | None] = {}
    faults: list[tuple[int, str, Reading]] = []
    for item in sample.items:
        for column in columns or columns_of_paths(rows):
            for reading in reader.readings(item.fields, column):
                if reading.reference.path is not None:
                    files[reading.reference.path] = reading.file
                path = reading.reference.path
                was_checked = is_in_use or path is None or path in checked_paths
                if reading.fault and not (item.item_id in known_items and was_checked):
                    faults.append((item.row, column, reading))
    if faults and not allow_broken:
        raise _broken_media_error(name, faults)
    if faults:
        warn(
            f"{name}: annotators will be told of a missing or damaged file in "
            f"{count(len({row for row, _, _ in faults}), 'item')}."
        )
    kept = {path: file for path, file in earlier_files.items() if file}
    if changed := [path for path, file in kept.items() if files.get(path, file) != file]:
        warn(
            f"{name}: these files have changed or are gone: {listing(changed, 5)}. The sample "
            "keeps the ones that were drawn, since people may have judged them."
        )
    if is_in_use and stored:
        _warn_of_late_files(stored, {path for path, file in files.items() if file} - kept.keys())
    return replace(sample, media_files=files | kept)


def _warn_of_late_files(stored: Sample, new_paths: set[str]) -> None:
    late = sum(
        any(
            r.path in new_paths
            for column in item.fields
            for r in references_of(item.fields, column)
        )
        for item in stored.items
    )
    if late:
        warn(
            f"{stored.manifest.name}: {count(late, 'item')} went to annotators without the picture "
            "or the sound that is there now. Labels that were given so still count. To have them "
            "judged again, sample under another --name."
        )


def changed_files(sample: Sample, reader: MediaReader) -> list[str]:
    """Return the sample's paths that lead to other content than was drawn. A lost file is not."""
    located = ((path, reader.locate(path)) for path in sample.media_files)
    return [
        path
        for path, file in located
        if file and (drawn := sample.media_files[path]) and file.read_bytes() != drawn.content
    ]


def _broken_media_error(name: str, faults: Sequence[tuple[int, str, Reading]]) -> InputError:
    row, column, reading = faults[0]
    cause = f"A picture or a sound cannot be used: {reading.fault}."
    if len(faults) > 1:
        cause += f" The sample has {len(faults):,} such faults."
    fix = f"Replace the file. The known formats are {FORMAT_NAMES}."
    if reading.check == MISSING:
        fix = "Put the file there, or name the folder where the paths start with --media-folder."
    return InputError(
        cause,
        place=f"{name}, row {row} (from 0), column {column}",
        fix=f"{fix} `qa-audit screen` lists every such file.",
        suggestions=[
            Suggestion(
                "If the benchmark was released like this, and annotators should judge it so",
                ["--allow-broken-media"],
            )
        ],
    )


def warn_of_media_out_of_reach(name: str, rows: Sequence[Fields]) -> None:
    """Warn of columns that annotators would see as names, and not as pictures or sounds."""
    if columns := columns_of_paths(rows, any_name=True):
        command = command_line(["qa-audit", "sample", name, "--media-folder", "DIR"])
        warn(
            f"{name}: the column {listing(columns)} names pictures or sounds, but none of them is "
            f"beside the source, so annotators will see only the names. Run `{command}` with the "
            "folder where those paths start."
        )
    if columns := columns_of_addresses(rows):
        warn(
            f"{name}: the column {listing(columns)} holds the web addresses of pictures or sounds. "
            "qa-audit never fetches those, so annotators will not see or hear them. Download the "
            "files, and put their paths in the column."
        )
