"""Reading an item's fields by a dotted path such as `answers.text`."""

import json
from collections.abc import Collection
from typing import Any, Final

from qa_audit.model.text.literals import parse_printed

# The value of a field that does not exist. None cannot serve, because a field may hold None.
ABSENT: Final = object()


def parse_if_printed(value: Any) -> Any:
    """Return the list or dict that a text spells out. Any other value is returned unchanged."""
    parsed = parse_printed(value) if isinstance(value, str) else None
    return value if parsed is None else parsed


def lookup(value: Any, path: str) -> Any:
    """Return the value at `path`, or ABSENT. In a list, the path is followed in each member."""
    if type(value) is dict and path in value:
        return value[path]
    value = parse_if_printed(value)
    if isinstance(value, list):
        member_values = [lookup(member, path) for member in value]
        present = [member for member in member_values if member is not ABSENT]
        return present if present or not value else ABSENT
    if not isinstance(value, dict):
        return ABSENT
    if path in value:
        return value[path]
    head, dot, rest = path.partition(".")
    return lookup(value[head], rest) if dot and head in value else ABSENT


def stratum_of(fields: dict[str, Any], path: str) -> str:
    """Return the name of an item's stratum, which is the text of its field at `path`."""
    return as_text(lookup(fields, path))


def leaves(value: Any) -> list[Any]:
    """Return the plain values inside any nesting of lists and dicts."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [leaf for member in value for leaf in leaves(member)]
    return [value]


def is_empty(value: Any) -> bool:
    """Return whether a value holds nothing but missing values and blank text."""
    return not any(as_text(leaf).strip() for leaf in leaves(value))


def as_text(value: Any) -> str:
    """Return text unchanged, an empty string for a missing value, and anything else as JSON."""
    if value is None or value is ABSENT:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def unused_paths(value: Any, used: Collection[str], prefix: str = "") -> list[str]:
    """Return the paths of the fields that are not in `used`, even inside a partly used field."""
    value = parse_if_printed(value)
    members = value if isinstance(value, list) else [value]
    keys = dict.fromkeys(key for member in members if isinstance(member, dict) for key in member)
    paths: list[str] = []
    for key in keys:
        path = prefix + key
        if path in used:
            continue
        if any(used_path.startswith(f"{path}.") for used_path in used):
            paths += unused_paths(lookup(value, key), used, f"{path}.")
        else:
            paths.append(path)
    return paths
