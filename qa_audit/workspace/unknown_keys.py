"""Keeps the keys of a stored record that this release does not know.

A later release or another program may have added them. They are left out when a record is read,
and are copied from the old file into the new one when it is rewritten.
"""

import json
from typing import Any

from qa_audit.workspace.shapes import holds_records, known_keys, member_shape

# The keys that say which record of a list is which, since a rewrite may change their order.
_IDENTIFYING_KEYS = (
    "item_id",
    "name",
    "rater",
    "project_id",
    "created_at",
    "code",
    "benchmark",
    "dataset",
    "language",
)


def without_unknown_keys(value: Any, shape: Any) -> Any:
    """Return a JSON value without the keys that its shape lacks, at any depth."""
    if not holds_records(shape):
        return value
    if isinstance(value, dict):
        keys = known_keys(shape)
        return {
            key: without_unknown_keys(member, member_shape(shape, key))
            for key, member in value.items()
            if keys is None or key in keys
        }
    if isinstance(value, list):
        return [without_unknown_keys(member, member_shape(shape, 0)) for member in value]
    return value


def with_unknown_keys(new: Any, old: Any, shape: Any) -> Any:
    """Return the JSON value `new`, with the unknown keys that `old` has in the same places.

    The unknown keys of a record that `new` no longer holds are dropped with that record.
    """
    if not holds_records(shape):
        return new
    if isinstance(new, dict) and isinstance(old, dict):
        return _merge_dicts(new, old, shape)
    if isinstance(new, list | tuple) and isinstance(old, list):
        return _merge_lists(list(new), old, member_shape(shape, 0))
    return new


def _merge_dicts(new: dict[str, Any], old: dict[str, Any], shape: Any) -> dict[str, Any]:
    merged = {
        key: with_unknown_keys(member, old.get(key), member_shape(shape, key))
        for key, member in new.items()
    }
    keys = known_keys(shape)
    if keys is None:
        return merged
    unknown = {key: member for key, member in old.items() if key not in keys and key not in new}
    merged |= unknown
    if unknown and merged.keys() == old.keys():
        # With its keys in their old order, a record that has not changed keeps its bytes.
        return {key: merged[key] for key in old}
    return merged


def _merge_lists(new: list[Any], old: list[Any], record_shape: Any) -> list[Any]:
    old_records = {_identity(record, record_shape): record for record in old}
    return [
        with_unknown_keys(record, old_records.get(_identity(record, record_shape)), record_shape)
        for record in new
    ]


def _identity(record: Any, shape: Any) -> str:
    """Return what tells a record from the others in its list: its ids, or else all its content."""
    keys = known_keys(shape) or {}
    id_keys = [key for key in _IDENTIFYING_KEYS if key in keys]
    if "name" in id_keys and "language" in id_keys:
        # A benchmark stays the same one when it is given a language.
        id_keys.remove("language")
    if id_keys and isinstance(record, dict):
        return repr([record.get(key) for key in id_keys])
    return json.dumps(without_unknown_keys(record, shape), sort_keys=True)
