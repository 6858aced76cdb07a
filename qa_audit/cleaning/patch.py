"""Making a patch from a copy's changes, and turning a patch back into those changes."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import fields as dataclass_fields
from dataclasses import replace
from pathlib import Path
from typing import Any

from qa_audit.audit.answers import answers_location
from qa_audit.audit.source_copy import is_sampled_content
from qa_audit.audit.sources import open_source, recorded_identity, typed_recipe
from qa_audit.model.errors import InputError
from qa_audit.model.items import Fields, Manifest, digest, with_unix_line_ends
from qa_audit.model.lacking_flags import ROW_FLAGS, without_flags
from qa_audit.readers.benchmarks.hub.address import HUB_PREFIX
from qa_audit.readers.benchmarks.source import RowChanges, Source
from qa_audit.views.editing.diff import changed_spans
from qa_audit.workspace.config import Benchmark, Recipe
from qa_audit.workspace.patches import Patch, PatchedRow, Reading, Splice, ValueEdit


def make_patch(
    source: Source, changes: RowChanges, manifest: Manifest, settings: Benchmark, copy_sha256: str
) -> Patch:
    rows = sorted({*changes.removed, *changes.edited})
    old = dict(zip(rows, map(with_unix_line_ends, source.take(rows)), strict=True))
    corrected = []
    for row, edits in sorted(changes.edited.items()):
        new = with_unix_line_ends(edits)
        value_edits = [e for name in new for e in _edits([name], old[row].get(name), new[name])]
        corrected.append(PatchedRow(row, digest(old[row]), value_edits))
    reading = {key.name: getattr(settings.recipe, key.name) for key in dataclass_fields(Reading)}
    identity = recorded_identity(manifest.source)
    return Patch(
        benchmark=manifest.name,
        source={key: value for key, value in identity.items() if key != "location"},
        reading=replace(Reading(**reading), encoding=settings.recipe.encoding or manifest.encoding),
        source_rows=manifest.source_rows,
        removed=[PatchedRow(row, digest(old[row])) for row in sorted(changes.removed)],
        corrected=corrected,
        copy_sha256=copy_sha256,
        hide=list(settings.view.hide if settings.view else ()),
    )


def _edits(path: list[Any], old: Any, new: Any) -> Iterator[ValueEdit]:
    """Yield the smallest edits, so that a patch quotes as little of the benchmark as it can."""
    if old == new and type(old) is type(new):
        return
    if isinstance(old, str) and isinstance(new, str):
        spans = changed_spans(old, new)
        yield ValueEdit(path, [Splice(*was, new[start:end]) for was, (start, end) in spans])
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, members in enumerate(zip(old, new, strict=True)):
            yield from _edits([*path, position], *members)
    elif isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        for key in old:
            yield from _edits([*path, key], old[key], new[key])
    else:
        yield ValueEdit(path, value=new)


def open_patched_source(
    patch: Patch, typed: str, answers: str | Path | None, root: Path
) -> tuple[Recipe, Source]:
    """Open a source as the patch's own was read, and check that it has the same content."""
    flags = Recipe(**vars(patch.reading), answers=answers_location(answers, root))
    recipe = typed_recipe(typed, flags, root)
    if (recipe.source or "").startswith(HUB_PREFIX):
        recipe = replace(recipe, revision=recipe.revision or patch.source.get("revision"))
    identity = {"location": recipe.source, **patch.source}
    # A manifest lets a file keep its recorded hash when only its line ends differ.
    manifest = Manifest(patch.benchmark, identity, [], patch.source_rows, 0, 0, "all", None)
    advice = "check that it is the file that the patch was made for."
    with without_flags((*ROW_FLAGS, "--encoding", "--delimiter", "--sheet", "--config"), advice):
        source, identify = open_source(recipe, root, manifest)
    if not is_sampled_content(identity, recipe, identify()):
        raise _other_content_error(patch, source)
    return recipe, source


def patched_rows(patch: Patch, source: Source, place: str) -> tuple[RowChanges, dict[int, Fields]]:
    """Return a patch's changes, and the rows that they change as the source has them."""
    entries = [*patch.removed, *patch.corrected]
    rows = [entry.row for entry in entries]
    if len(set(rows)) < len(rows) or not all(0 <= row < patch.source_rows for row in rows):
        raise _damaged(place, "It names a row twice, or one that the source does not have.")
    if source.count() != patch.source_rows:
        raise _other_content_error(patch, source)
    old = dict(zip(rows, map(with_unix_line_ends, source.take(rows)), strict=True))
    if any(digest(old[entry.row]) != entry.sha256 for entry in entries):
        raise _other_content_error(patch, source)
    edited = {}
    for entry in patch.corrected:
        try:
            edited[entry.row] = _applied(old[entry.row], entry.edits)
        except (LookupError, TypeError) as error:
            raise _damaged(place, f"Its edits do not fit row {entry.row}.") from error
    return RowChanges(frozenset(entry.row for entry in patch.removed), edited), old


def _applied(fields: Fields, edits: Sequence[ValueEdit]) -> Fields:
    """Return the columns that the edits change."""
    new = deepcopy(fields)
    for edit in edits:
        holder: Any = new
        for key in edit.path[:-1]:
            holder = holder[key]
        key = edit.path[-1]
        for splice in reversed(edit.splices):
            holder[key] = holder[key][: splice.start] + splice.text + holder[key][splice.end :]
        if not edit.splices:
            holder[key] = edit.value
    return {edit.path[0]: new[edit.path[0]] for edit in edits}


def _other_content_error(patch: Patch, source: Source) -> InputError:
    version = ", ".join(f"{key} {value}" for key, value in patch.source.items() if value)
    advice = " Its answer keys are in a file of their own, so give --answers too."
    return InputError(
        f"This patch is for other content: {patch.benchmark}, with {patch.source_rows:,} rows and "
        f"{version}.",
        place=source.place,
        fix="Apply it to that very version, as it was published."
        + (advice if "answers_sha256" in patch.source else ""),
    )


def _damaged(place: str, cause: str) -> InputError:
    return InputError(f"The patch is damaged. {cause}", place=place, fix="Get a new copy of it.")
