"""Stores a benchmark's items, their originals and their manifest in samples/<benchmark>/."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, TypeVar

from qa_audit.model.errors import InputError
from qa_audit.model.items import (
    Fields,
    GoldItem,
    Item,
    Manifest,
    Original,
    PracticeItem,
    Sample,
    digest,
)
from qa_audit.model.suspects import Ranking
from qa_audit.model.version import FORMAT
from qa_audit.workspace.git_files import check_no_conflict
from qa_audit.workspace.media import read_files_by_path, with_media_loaded, with_media_stored
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import (
    append_record_lines,
    keep_unknown_keys,
    read_record,
    read_record_lines,
    write_record,
    write_record_lines,
)
from qa_audit.workspace.shapes import KnownKeys
from qa_audit.workspace.storage import RESTORE, write_json

ITEMS = "items.jsonl"
MANIFEST = "manifest.json"
GOLD = "gold.jsonl"
PRACTICE = "practice.jsonl"
ORIGINALS = "originals.jsonl"
UNSAMPLED = "unsampled-items.jsonl"
RANKING = "suspects.json"
# A manifest has these keys only if they apply.
_OPTIONAL_KEYS = (
    "encoding",
    "excluded",
    "parallel",
    "parallel_set",
    "keys",
    "original",
    "signal",
    "item_strata",
)

_Row = TypeVar("_Row", bound=Item | Original)

# What identifies the content that was read. Other keys play no part when sources are compared.
StoredSource = Annotated[
    dict[str, str | None],
    KnownKeys(("location", "config", "split", "sheet", "revision", "sha256", "answers_sha256")),
]
_StoredStratum = Annotated[dict[str, int], KnownKeys(("population", "items"))]


@dataclass(frozen=True)
class _StoredManifest(Manifest):
    source: StoredSource
    strata: dict[str, _StoredStratum] = field(default_factory=dict)
    # The digest of the items' ids, which shows whether items.jsonl belongs to this manifest.
    ids_sha256: str = field(kw_only=True)


@dataclass(frozen=True)
class _ManifestSource:
    source: StoredSource


def write_sample(workspace: Workspace, sample: Sample) -> bool:
    """Store a sample. Return False if the same sample was stored already.

    The manifest is written last, so that an interrupted write is noticed when the sample is read.
    """
    folder = workspace.samples(sample.manifest.name)
    items_changed = write_record_lines(
        folder / ITEMS, _to_store(workspace, sample.items), Item, versioned=False
    )
    values = asdict(sample.manifest) | {"ids_sha256": _digest_of_ids(sample.items)}
    # The name that it was first drawn under shows that a benchmark has been renamed.
    if earlier := stored_manifest_if_readable(workspace, sample.manifest.name):
        values["name"] = earlier.name
    for key in _OPTIONAL_KEYS:
        if not values[key]:
            del values[key]
    path = folder / MANIFEST
    manifest_changed = write_json(path, keep_unknown_keys(path, values, _StoredManifest))
    return items_changed or manifest_changed


def has_sample(workspace: Workspace, benchmark: str) -> bool:
    return (workspace.samples(benchmark) / MANIFEST).exists()


def stored_source(workspace: Workspace, benchmark: str) -> dict[str, str | None]:
    """Return what the manifest says about the source, or {} if it is absent or damaged."""
    path = workspace.samples(benchmark) / MANIFEST
    if path.exists():
        # The two sides of a conflict may name different versions of the source.
        check_no_conflict(path, path.read_bytes())
    with suppress(InputError):
        return read_record(path, _ManifestSource).source
    return {}


def stored_manifest_if_readable(workspace: Workspace, benchmark: str) -> Manifest | None:
    """Return the manifest as it is stored, with the name that the sample was drawn under."""
    with suppress(InputError):
        return read_record(workspace.samples(benchmark) / MANIFEST, _StoredManifest)
    return None


def read_items(workspace: Workspace, benchmark: str) -> tuple[Item, ...]:
    """Return the sampled items in the order drawn, and refuse any item that was edited."""
    path = workspace.samples(benchmark) / ITEMS
    items = []
    for line_number, item in read_record_lines(path, Item, versioned=False):
        # An item that has no stored media is whole as it is.
        if not item.is_intact:
            item = replace(item, fields=with_media_loaded(workspace, item.fields))
            if not item.is_intact:
                raise InputError(
                    "This item was edited after it was drawn.",
                    place=f"{path}, line {line_number}",
                    fix=RESTORE,
                )
        items.append(item)
    return tuple(items)


def read_sample(workspace: Workspace, benchmark: str) -> Sample | None:
    """Return a benchmark's sample, or None if it has not been sampled."""
    if not has_sample(workspace, benchmark):
        return None
    stored = read_record(workspace.samples(benchmark) / MANIFEST, _StoredManifest)
    items = read_items(workspace, benchmark)
    if stored.ids_sha256 != _digest_of_ids(items):
        raise InputError(
            "These are not the items that the manifest describes.",
            place=workspace.samples(benchmark) / ITEMS,
            fix=f"{RESTORE} If `qa-audit sample` was interrupted, run it again.",
        )
    manifest = Manifest(**{key.name: getattr(stored, key.name) for key in fields(Manifest)})
    # The benchmark may have been renamed since it was drawn.
    return Sample(
        replace(manifest, name=benchmark), items, read_files_by_path(workspace, benchmark)
    )


def read_gold(workspace: Workspace, benchmark: str) -> tuple[GoldItem, ...]:
    """Return a benchmark's gold items, if it has any."""
    return _read_rows(workspace, workspace.samples(benchmark) / GOLD, GoldItem)


def write_gold(workspace: Workspace, benchmark: str, gold: Sequence[GoldItem]) -> None:
    write_record_lines(workspace.samples(benchmark) / GOLD, _to_store(workspace, gold), GoldItem)


def read_practice(workspace: Workspace, benchmark: str) -> tuple[PracticeItem, ...]:
    """Return a benchmark's practice items, if it has any. The retired ones are included."""
    return _read_rows(workspace, workspace.samples(benchmark) / PRACTICE, PracticeItem)


def write_practice(workspace: Workspace, benchmark: str, items: Sequence[PracticeItem]) -> None:
    write_record_lines(
        workspace.samples(benchmark) / PRACTICE, _to_store(workspace, items), PracticeItem
    )


def read_originals(workspace: Workspace, manifest: Manifest) -> dict[int, Fields]:
    """Return the original of each sampled item that has one, by the item's row."""
    if not manifest.original:
        return {}
    lines = read_record_lines(workspace.samples(manifest.name) / ORIGINALS, Original)
    return {original.row: with_media_loaded(workspace, original.fields) for _, original in lines}


def write_originals(workspace: Workspace, benchmark: str, originals: Sequence[Original]) -> None:
    path = workspace.samples(benchmark) / ORIGINALS
    if originals:
        write_record_lines(path, _to_store(workspace, originals), Original)
    else:
        path.unlink(missing_ok=True)


def read_unsampled(workspace: Workspace, benchmark: str) -> tuple[Item, ...]:
    """Return the items outside the sample that a table of corrections has named."""
    return _read_rows(workspace, workspace.projects(benchmark) / UNSAMPLED, Item)


def add_unsampled(workspace: Workspace, benchmark: str, items: Sequence[Item]) -> None:
    known = {item.item_id for item in read_unsampled(workspace, benchmark)}
    new_items = [item for item in items if item.item_id not in known]
    lines = [{"format": FORMAT, **vars(item)} for item in _to_store(workspace, new_items)]
    append_record_lines(workspace.projects(benchmark) / UNSAMPLED, lines)


def extra_item_ids(workspace: Workspace, benchmark: str) -> set[str]:
    """Return the items outside the sample on which people may give an answer."""
    readers = (read_gold, read_practice, read_unsampled)
    return {item.item_id for read in readers for item in read(workspace, benchmark)}


def read_ranking(workspace: Workspace, benchmark: str) -> Ranking | None:
    path = workspace.samples(benchmark) / RANKING
    return read_record(path, Ranking) if path.exists() else None


def write_ranking(workspace: Workspace, benchmark: str, ranking: Ranking | None) -> None:
    path = workspace.samples(benchmark) / RANKING
    if ranking:
        write_record(path, ranking)
    else:
        path.unlink(missing_ok=True)


def _to_store(workspace: Workspace, rows: Sequence[_Row]) -> list[_Row]:
    return [replace(row, fields=with_media_stored(workspace, row.fields)) for row in rows]


def _read_rows(workspace: Workspace, path: Path, shape: type[_Row]) -> tuple[_Row, ...]:
    lines = read_record_lines(path, shape) if path.exists() else ()
    return tuple(replace(row, fields=with_media_loaded(workspace, row.fields)) for _, row in lines)


def _digest_of_ids(items: Sequence[Item]) -> str:
    return digest([item.item_id for item in items])
