"""Turning what the user typed into a source that can be opened, now and later."""

import os
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from qa_audit.audit.answers import attach_answers
from qa_audit.model.errors import InputError
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import Manifest
from qa_audit.model.notices import note, warn
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.benchmarks.hub.address import HUB_PREFIX, looks_like_hub_id, parse_address
from qa_audit.readers.benchmarks.hub.dataset import (
    Request,
    is_dataset_folder,
    is_saved_dataset,
    open_dataset_folder,
    open_hub_dataset,
)
from qa_audit.readers.benchmarks.hub.repository import is_commit
from qa_audit.readers.benchmarks.registry import data_suffixes
from qa_audit.readers.benchmarks.shards import (
    Shards,
    content_hash,
    folder_files,
    has_content_hash,
    is_pattern,
    matching_files,
    warn_about_subfolders,
)
from qa_audit.readers.benchmarks.source import Source
from qa_audit.readers.files.text import format_suffix, require_file, without_gz
from qa_audit.workspace.config import Recipe
from qa_audit.workspace.paths import Workspace, path_from_workspace
from qa_audit.workspace.samples import read_sample

# What identifies a source's content in the manifest: a hash or a commit, and the part that is read.
Identity = dict[str, str | None]


def typed_recipe(typed: str, flags: Recipe, root: Path) -> Recipe:
    """Return the recipe for a source and its flags. A flag wins over what a hub address says."""
    address = parse_address(typed)
    if address is None:
        return replace(flags, source=_stored_location(typed, root))
    return replace(
        flags,
        source=HUB_PREFIX + address.hub_id,
        config=flags.config or address.config,
        split=flags.split or address.split,
        revision=flags.revision or address.revision,
    )


def _stored_location(typed: str, root: Path) -> str:
    """Return a source as qa-audit.toml stores it: `hf:` and a hub id, or a relative path.

    The path starts at the workspace, so it still works in a clone.
    """
    path = Path(typed).expanduser()
    if not path.exists() and not is_pattern(typed):
        looks_like_path = format_suffix(path) in data_suffixes() or path.parent.is_dir()
        if looks_like_hub_id(typed) and not looks_like_path:
            return HUB_PREFIX + typed
        require_file(path)
    return path_from_workspace(path, root)


def default_name(location: str, root: Path) -> str:
    """Return the name that a benchmark gets when --name is not given."""
    if location.startswith(HUB_PREFIX):
        return location.removeprefix(HUB_PREFIX).rpartition("/")[2]
    path = _local_path(location, root)
    if path.is_dir():
        return path.name
    if path.exists():
        return without_gz(path).stem
    before_wildcard = re.split(r"[*?\[]", path.as_posix())[0]
    return Path(before_wildcard.rstrip("-_. /")).name


def is_dataset(recipe: Recipe, root: Path) -> bool:
    """Return whether the source is a Hugging Face dataset, on the hub or in a folder."""
    location = recipe.source or ""
    return location.startswith(HUB_PREFIX) or is_dataset_folder(_local_path(location, root))


def source_files(recipe: Recipe, root: Path) -> list[Path]:
    """Return the files of a source that is not a Hugging Face dataset."""
    location = recipe.source or ""
    path = _local_path(location, root)
    if path.is_dir():
        return folder_files(path, recipe.split)
    if is_pattern(location) and not path.exists():
        return matching_files(location, root)
    return [path]


def files_have_changed(recipe: Recipe, root: Path, recorded_hash: str) -> bool:
    """Return whether a source's files differ in more than line ends. Missing files do not."""
    try:
        if is_dataset(recipe, root):
            return False
        return not has_content_hash(source_files(recipe, root), recorded_hash)
    except (InputError, OSError):
        return False


def stored_manifest(workspace: Workspace | None, benchmark: str | None) -> Manifest | None:
    """Return the manifest of a benchmark's sample, or None if it is absent or damaged."""
    if workspace is None or benchmark is None:
        return None
    try:
        sample = read_sample(workspace, benchmark)
    except InputError:
        return None
    return sample.manifest if sample else None


def recorded_identity(manifest_source: Identity) -> Identity:
    """Return what a manifest knows of its source. Offline, release 0.1 recorded no commit."""
    if is_commit(manifest_source.get("revision")):
        return manifest_source
    return {key: value for key, value in manifest_source.items() if key != "revision"}


def open_source(
    recipe: Recipe, root: Path, manifest: Manifest | None = None
) -> tuple[Source, Callable[[], Identity]]:
    """Open a source. Return it, and a function that gives its identity for the manifest.

    `manifest` is that of an earlier sample. If the files have not changed since, they are read
    in the encoding that it records, unless the recipe names one. A dataset on the hub is read at
    the commit that it records.
    """
    options = FileOptions(
        encoding=recipe.encoding,
        delimiter=recipe.delimiter,
        header=recipe.header,
        skip_rows=recipe.skip_rows,
        item_per=recipe.item_per,
    )
    _check_flags_apply(recipe, options, root)
    if not is_dataset(recipe, root):
        return attach_answers(*_open_files(recipe, options, root, manifest), recipe, root)
    source, identity = _open_dataset(recipe, options, root, manifest)
    return attach_answers(source, lambda: identity, recipe, root)


def _open_dataset(
    recipe: Recipe, options: FileOptions, root: Path, manifest: Manifest | None
) -> tuple[Source, Identity]:
    location = recipe.source or ""
    sampled = manifest.source if manifest and manifest.source.get("location") == location else {}
    request = Request(recipe.config or sampled.get("config"), recipe.split, options, recipe.sheet)
    if not location.startswith(HUB_PREFIX):
        return open_dataset_folder(_local_path(location, root), request)
    revision = recipe.revision
    commit = sampled.get("revision")
    if commit and is_commit(commit) and not is_commit(revision):
        revision = commit
        note(
            f"{location}: reading the commit that was sampled. Only `qa-audit sample` with "
            "--revision moves a sample to another commit."
        )
    elif sampled and not is_commit(commit):
        warn(
            f"{location}: the sample records no commit, because it was drawn offline. The dataset "
            "is read as it is now. `qa-audit sample` with the benchmark's name records its commit."
        )
    return open_hub_dataset(location.removeprefix(HUB_PREFIX), revision, request)


def _local_path(location: str, root: Path) -> Path:
    return Path(os.path.normpath(root / location))


def _check_flags_apply(recipe: Recipe, options: FileOptions, root: Path) -> None:
    location = recipe.source or ""
    if recipe.revision and not location.startswith(HUB_PREFIX):
        raise InputError(
            "--revision does not apply to this source, because it is not on the hub.",
            place=_local_path(location, root),
            fix="Leave out --revision.",
        )
    if recipe.config and not is_dataset(recipe, root):
        raise InputError(
            "--config does not apply to this source, because it is not a Hugging Face dataset.",
            place=_local_path(location, root),
            fix="Leave out --config.",
        )
    if (options != FileOptions() or recipe.sheet) and is_saved_dataset(_local_path(location, root)):
        raise InputError(
            "The flags for reading a table do not apply to a saved dataset.",
            place=location,
            fix="Leave out --sheet, --encoding, --delimiter, --header, --skip-rows and --item-per.",
        )


def _open_files(
    recipe: Recipe, options: FileOptions, root: Path, manifest: Manifest | None
) -> tuple[Source, Callable[[], Identity]]:
    path = _local_path(recipe.source or "", root)
    files = source_files(recipe, root)
    for file in files:
        require_file(file)
    if path.is_dir():
        warn_about_subfolders(path, files)
    # Hashing a large file takes a while, so it runs in a thread while the rows are read.
    pool = ThreadPoolExecutor(1)
    hashing = pool.submit(_hash_to_record, files, manifest)
    pool.shutdown(wait=False)
    options = replace(options, encoding=options.encoding or _recorded_encoding(manifest, hashing))
    # In a folder, --split has already chosen the files.
    split = None if path.is_dir() else recipe.split

    def open_shard(file: Path) -> Source:
        return open_file(file, options, sheet=recipe.sheet, split=split)

    source = open_shard(path) if files == [path] else Shards(recipe.source, files, open_shard)
    parts = {"split": recipe.split, "sheet": recipe.sheet}
    chosen_parts = {key: value for key, value in parts.items() if value}
    return source, lambda: {**chosen_parts, "sha256": hashing.result()}


def _hash_to_record(files: list[Path], manifest: Manifest | None) -> str:
    """Return the files' hash. If only their line ends have changed, the recorded one is kept."""
    recorded_hash = manifest.source.get("sha256") if manifest else None
    if recorded_hash and has_content_hash(files, recorded_hash):
        return recorded_hash
    return content_hash(files)


def _recorded_encoding(manifest: Manifest | None, hashing: Future[str]) -> str | None:
    """Return the encoding that the manifest records, if the files are still the same."""
    # UTF-8 is recognised without a guess, so it is not worth waiting for the hash.
    if manifest is None or manifest.encoding in (None, "utf-8"):
        return None
    return manifest.encoding if manifest.source.get("sha256") == hashing.result() else None
