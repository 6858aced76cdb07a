"""Writing a changed copy of a sampled benchmark, without harming the source or any other file."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from qa_audit.audit.corrected_reading import is_same_item, other_reading_error
from qa_audit.audit.retyped import is_retyped_row
from qa_audit.audit.sampled_unit import with_sampled_unit
from qa_audit.audit.sources import (
    Identity,
    is_dataset,
    open_source,
    recorded_identity,
    source_files,
)
from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import as_text
from qa_audit.model.items import Sample
from qa_audit.model.lacking_flags import ROW_FLAGS, without_flags
from qa_audit.model.notices import note, progress, warn
from qa_audit.readers.benchmarks.answers import SourceWithAnswers
from qa_audit.readers.benchmarks.shards import copy_hash
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.readers.files.text import without_gz
from qa_audit.workspace.config import Recipe, read_config
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.projects import is_in_use


def open_sampled_source(recipe: Recipe, root: Path, sample: Sample) -> Source:
    """Open a sample's source, and check that it still has the rows that were drawn."""
    manifest = sample.manifest
    advice = "draw the sample again with `qa-audit sample` and other settings."
    with without_flags((*ROW_FLAGS, "--encoding", "--delimiter", "--sheet", "--config"), advice):
        source, identity = open_source(with_sampled_unit(recipe, root, sample), root, manifest)
    if not is_sampled_content(manifest.source, recipe, identity()):
        raise InputError(
            "The source is not what was sampled, so the audited rows may have moved.",
            place=source.place,
            fix="Restore the source. If only rows outside the sample have changed, run "
            f"`qa-audit sample {manifest.name}` first.",
        )
    # The same file gives other rows if it is read with other settings.
    if not has_sampled_rows(source, sample):
        raise other_reading_error(manifest, source.count())
    return source


def is_sampled_content(manifest_source: Identity, recipe: Recipe, identity: Identity) -> bool:
    """Return whether a source has the hash or the commit that a manifest records."""
    recorded = recorded_identity(manifest_source)
    present = {"location": recipe.source, **identity}
    if "revision" not in recorded:
        present.pop("revision", None)
    return present == recorded


def has_sampled_rows(source: Source, sample: Sample) -> bool:
    """Return whether a source has as many rows as it had, and each drawn item in its place."""
    if source.count() != sample.manifest.source_rows:
        return False
    rows = source.take([item.row for item in sample.items])
    return all(
        is_same_item(item.fields, row) or is_retyped_row(item.fields, row, sample.manifest)
        for item, row in zip(sample.items, rows, strict=True)
    )


def choose_target(
    source: Source,
    recipe: Recipe,
    root: Path,
    *,
    name: str,
    output: str | Path | None,
    force: bool,
    names_files: bool,
) -> Path:
    """Return where the copy goes: to `output`, or else into the workspace's folder cleaned/.

    There, a file that `names_files` gets a folder for itself and those files.
    """
    location = root / (recipe.source or "")
    suffix = source.copy_suffix(location.name.removeprefix(without_gz(location).stem))
    folder = root / "cleaned" / (folder_name(name) if names_files and suffix else "")
    target = Path(output or folder / (folder_name(name) + suffix)).resolve()
    files = [] if is_dataset(recipe, root) else source_files(recipe, root)
    for path in map(Path.resolve, (location, *files)):
        if path.is_relative_to(target) or target.is_relative_to(path):
            raise InputError(
                "The copy would be written over or into the source.",
                place=target,
                fix="Choose another --output.",
            )
    if suffix and target.suffix.lower() != Path(f"copy{suffix}").suffix.lower():
        raise InputError(
            "The copy is written in the source's own format, but this name has another ending.",
            place=target,
            fix=f"Give an --output that ends in {suffix}.",
        )
    if output and target.exists():
        if not (suffix and target.is_file()):
            raise InputError(
                "This path exists already.", place=target, fix="Give an --output that is new."
            )
        if not force:
            raise InputError(
                "This file exists already.", place=target, fix="Give --force to replace it."
            )
    if isinstance(source, SourceWithAnswers):
        _check_answers_target(source, target, files, may_replace=force or not output)
    return target


def _check_answers_target(
    source: SourceWithAnswers, target: Path, files: list[Path], *, may_replace: bool
) -> None:
    answers_target = source.answers_target(target)
    for path in map(Path.resolve, (source.answers_path, *files)):
        if path.is_relative_to(target) or path.is_relative_to(answers_target):
            raise InputError(
                "The copy or its answers would be written over this file of the source.",
                place=path,
                fix="Choose another --output.",
            )
    if answers_target.exists() and not may_replace:
        raise InputError(
            "The copy's answers would go to this file, but it exists already.",
            place=answers_target,
            fix="Give --force to replace it.",
        )


def audited_from(workspace: Workspace | None, path: Path) -> list[str]:
    """Return the pushed or rated benchmarks whose source is this file or folder."""
    if workspace is None or not path.exists():
        return []
    return [
        name
        for name, settings in read_config(workspace).benchmarks.items()
        if (workspace.root / (settings.recipe.source or "")).resolve() == path
        and is_in_use(workspace, name)
    ]


def write_copy(source: Source, changes: RowChanges, target: Path, audits: Sequence[str]) -> None:
    """Write the copy in a temporary folder and then move it, so that it is whole or absent.

    `audits` are those whose source is `target`. They would lose it, so it must not change.
    """
    _check_encoding_holds(source, changes)
    if without_gz(target).suffix.lower() == ".tsv":
        _warn_of_new_quoting(changes)
    if source.copy_caveat:
        note(source.copy_caveat)
    progress(f"Writing {target}")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
        draft = Path(folder, target.name)
        source.write_copy(changes, draft)
        if audits and copy_hash(draft) != copy_hash(target):
            raise InputError(
                f"This file is the source of the audit of {listing(audits)}, and the new copy "
                "would differ from it.",
                place=target,
                fix="Give the new copy another --output.",
            )
        if target.is_dir():
            # A folder cannot be replaced in one step, so the old one is moved away first.
            shutil.move(target, Path(folder, f"{target.name}.old"))
        draft.replace(target)
        if isinstance(source, SourceWithAnswers):
            source.answers_target(draft).replace(source.answers_target(target))
            note(f"The copy's answer keys are in {source.answers_target(target)}")


def _check_encoding_holds(source: Source, changes: RowChanges) -> None:
    for row, edits in changes.edited.items():
        try:
            as_text(edits).encode(source.encoding or "utf-8")
        except UnicodeEncodeError as error:
            raise InputError(
                f"The correction has the character {error.object[error.start]!a}, which the "
                f"source's encoding, {source.encoding}, cannot hold.",
                place=f"{source.place}, row {row} (from 0)",
                fix="Give that item another correction with `qa-audit fix --from FILE`.",
            ) from error


def _warn_of_new_quoting(changes: RowChanges) -> None:
    """Many programs split a TSV file at its line ends and tabs, and know nothing of quoting."""
    rows = [
        row
        for row, edits in changes.edited.items()
        if any(re.search(r'[\t\n]|\A"', as_text(value)) for value in edits.values())
    ]
    if rows:
        warn(
            f"The corrected text of these rows has a line break or a tab, or starts with a "
            f"quotation mark: {listing(rows, 5)}. The copy puts it in quotes, which not every "
            "program that reads TSV understands."
        )
