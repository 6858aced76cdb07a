"""Comparing a new draw with the sample that is stored under the same name."""

from dataclasses import replace

from qa_audit.audit.corrected_reading import check_same_reading, is_same_item
from qa_audit.audit.retyped import is_retyped_row
from qa_audit.audit.sampled_unit import with_sampled_unit
from qa_audit.audit.sources import recorded_identity, stored_manifest
from qa_audit.model.errors import InputError
from qa_audit.model.items import Item, Manifest, Sample
from qa_audit.workspace.config import Recipe
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use
from qa_audit.workspace.samples import (
    has_sample,
    read_items,
    stored_manifest_if_readable,
    stored_source,
)


def with_stored_unit(workspace: Workspace | None, name: str, recipe: Recipe) -> Recipe:
    """Return the recipe with the --item-per that a sample needs, if it is pushed or rated."""
    if workspace is None or not is_in_use(workspace, name):
        return recipe
    manifest = stored_manifest_if_readable(workspace, name)
    if manifest is None:
        return recipe
    # After an interrupted top-up there are more items than the manifest describes.
    sample = Sample(replace(manifest, name=name), read_items(workspace, name))
    return with_sampled_unit(recipe, workspace.root, sample)


def with_stored_items(workspace: Workspace, drawn: Sample) -> Sample:
    """Return the draw with the stored form of each item that is still the same.

    Git may have changed an item's line ends, and release 0.1 may have misread an item that is in
    use. Ratings refer to an item by an id that is made from its stored form.
    """
    name = drawn.manifest.name
    earlier = stored_manifest(workspace, name)
    if earlier is None:
        return drawn
    in_use = is_in_use(workspace, name)
    try:
        stored_by_row = {item.row: item for item in read_items(workspace, name)}
    except InputError:
        if in_use:
            raise
        return drawn
    items = []
    for item in drawn.items:
        stored = stored_by_row.get(item.row)
        if stored and Item.from_row(stored.row, stored.fields).item_id == item.item_id:
            # The columns are in the order that the source has now.
            items.append(replace(stored, fields={key: stored.fields[key] for key in item.fields}))
        elif stored and in_use and _was_read_otherwise(stored, item, earlier, drawn.manifest):
            items.append(stored)
        else:
            items.append(item)
    return replace(drawn, items=tuple(items))


def _was_read_otherwise(stored: Item, drawn: Item, earlier: Manifest, present: Manifest) -> bool:
    if is_retyped_row(stored.fields, drawn.fields, earlier):
        return True
    return earlier.source == present.source and is_same_item(stored.fields, drawn.fields)


def classify_change(workspace: Workspace, drawn: Sample) -> str:
    """Return how a draw changes the stored sample. Refuse to replace one that is in use."""
    name = drawn.manifest.name
    in_use = is_in_use(workspace, name)
    if not has_sample(workspace, name) and not in_use:
        return "new"
    try:
        old_items = read_items(workspace, name) if has_sample(workspace, name) else ()
    except InputError:
        if in_use:
            raise
        return "replaced"
    if in_use:
        _check_same_key(workspace, drawn.manifest)
        _check_keeps_its_weights(workspace, drawn.manifest)
    old_ids = [item.item_id for item in old_items]
    new_ids = [item.item_id for item in drawn.items]
    if old_ids == new_ids:
        return "unchanged"
    if old_ids and old_ids == new_ids[: len(old_ids)]:
        return "extended"
    if not in_use:
        return "replaced"
    earlier = stored_manifest(workspace, name)
    check_same_reading(earlier, drawn.manifest)
    # An id is made from the row's content, so the same rows with other ids were edited.
    old_rows = [item.row for item in old_items]
    has_same_rows = old_rows and old_rows == [item.row for item in drawn.items[: len(old_rows)]]
    if has_same_rows or source_has_changed(workspace, drawn.manifest):
        reason = "The source has changed since it was sampled."
    else:
        reason = "This draw gives other items."
        if earlier and earlier.excluded and earlier.excluded != drawn.manifest.excluded:
            reason += f" The first one had --exclude {' --exclude '.join(earlier.excluded)}."
    raise InputError(
        f"This benchmark has been pushed or rated, so its sample cannot be replaced. {reason}",
        place=name,
        fix="To keep both samples, give the new one another --name.",
    )


def _check_same_key(workspace: Workspace, manifest: Manifest) -> None:
    stored = stored_manifest_if_readable(workspace, manifest.name)
    if stored and stored.parallel and stored.parallel != manifest.parallel:
        raise InputError(
            f"This benchmark has been pushed or rated, and its items were matched by "
            f"{stored.parallel}. Another key could give them other originals and partners.",
            place=manifest.name,
            fix=f"Give --parallel {stored.parallel}, or draw a new set with --name.",
        )


def _check_keeps_its_weights(workspace: Workspace, manifest: Manifest) -> None:
    stored = stored_manifest_if_readable(workspace, manifest.name)
    if stored and stored.signal and not manifest.signal:
        raise InputError(
            "This benchmark has been pushed or rated as a sample of suspects, and its results "
            "would be wrong without their weights.",
            place=manifest.name,
            fix="Put `suspects` back in qa-audit.toml, or give the new sample another --name.",
        )


def source_has_changed(workspace: Workspace, manifest: Manifest) -> bool:
    """Return whether the stored sample was drawn from other files, or from another commit."""
    stored = recorded_identity(stored_source(workspace, manifest.name))
    return any(
        stored.get(key) not in (None, manifest.source.get(key)) for key in ("sha256", "revision")
    )
