"""samples/<benchmark>/: the items and their manifest."""

from dataclasses import asdict

from qa_audit.model.errors import InputError
from qa_audit.model.items import Item, Manifest, Sample, digest
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import (
    RESTORE,
    damaged,
    json_lines,
    read_json,
    read_lines,
    write_bytes,
    write_json,
)

ITEMS = "items.jsonl"
MANIFEST = "manifest.json"


def write_sample(workspace: Workspace, sample: Sample) -> bool:
    """False if it was stored already. The manifest goes last and vouches for the items."""
    folder = workspace.samples(sample.manifest.name)
    changed = write_bytes(folder / ITEMS, json_lines(map(asdict, sample.items)))
    ids = digest([item.item_id for item in sample.items])
    return write_json(folder / MANIFEST, {**asdict(sample.manifest), "ids_sha256": ids}) or changed


def has_sample(workspace: Workspace, benchmark: str) -> bool:
    return (workspace.samples(benchmark) / MANIFEST).exists()


def read_items(workspace: Workspace, benchmark: str) -> tuple[Item, ...]:
    items = []
    for place, record in read_lines(workspace.samples(benchmark) / ITEMS):
        with damaged(place):
            item = Item(**record)
        if item.item_id != Item.from_row(item.row, item.fields).item_id:
            raise InputError("This item was edited after it was drawn.", place=place, fix=RESTORE)
        items.append(item)
    return tuple(items)


def read_sample(workspace: Workspace, benchmark: str) -> Sample | None:
    if not has_sample(workspace, benchmark):
        return None
    path = workspace.samples(benchmark) / MANIFEST
    record, items = read_json(path), read_items(workspace, benchmark)
    with damaged(path):
        ids = record.pop("ids_sha256")
        manifest = Manifest(**record)
    if ids != digest([item.item_id for item in items]):
        raise InputError(
            "The items are not those that the manifest describes.",
            place=workspace.samples(benchmark) / ITEMS,
            fix=f"{RESTORE} If `qa-audit sample` was interrupted, run it again.",
        )
    return Sample(manifest, items)
