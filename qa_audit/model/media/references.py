"""Finding the values in an item that hold a picture or a sound, or that name one."""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from qa_audit.model.media.files import MediaFile

_DATA_URI = re.compile(r"data:(image|audio)/[\w.+-]+;base64,")
_BASE64_START = re.compile(r"[A-Za-z0-9+/]{80}")
_ENDING = r"\.(png|jpe?g|gif|webp|avif|bmp|tiff?|wav|mp3|og[ga]|opus|flac|m4a)"
_PATH = re.compile(rf"[^\n\0]+{_ENDING}", re.IGNORECASE)
_ADDRESS = re.compile(rf"[a-z][a-z\d+]+://\S+{_ENDING}([?#]\S*)?", re.IGNORECASE)
_LONGEST_PATH = 1000


@dataclass(frozen=True)
class Reference:
    """One of the three is set."""

    content: bytes | None = field(default=None, repr=False)
    path: str | None = None
    # On the web. It is never fetched.
    address: str | None = None
    # Whether the value can only mean a picture or a sound. A path may be mere text.
    is_declared: bool = False


def reference_in(value: Any) -> Reference | None:
    """Return the picture or the sound that a single value holds or names, if any."""
    if isinstance(value, bytes):
        return Reference(value, is_declared=MediaFile.of(value) is not None)
    if isinstance(value, dict):
        return _reference_in_feature(value)
    if not isinstance(value, str):
        return None
    if prefix := _DATA_URI.match(value):
        return Reference(_decoded(value[prefix.end() :]) or b"", is_declared=True)
    if _BASE64_START.match(value) and (content := _decoded(value)):
        return Reference(content, is_declared=MediaFile.of(content) is not None)
    if len(value) > _LONGEST_PATH or "." not in value:
        return None
    if _ADDRESS.fullmatch(value.strip()):
        return Reference(address=value)
    return Reference(path=value) if _PATH.fullmatch(value.strip()) else None


def _reference_in_feature(value: dict[Any, Any]) -> Reference | None:
    """Read an Image or an Audio as the `datasets` library stores them."""
    if "bytes" not in value or not value.keys() <= {"bytes", "path", "sampling_rate"}:
        return None
    content, path = value["bytes"], value.get("path")
    if isinstance(content, str):
        content = _decoded(content)
    if isinstance(content, bytes):
        return Reference(content, is_declared=True)
    if value["bytes"] is not None or not isinstance(path, str):
        return None
    if "://" in path:
        return Reference(address=path, is_declared=True)
    return Reference(path=path, is_declared=True)


def _decoded(text: str) -> bytes | None:
    try:
        return base64.b64decode(text, validate=True)
    except (binascii.Error, ValueError):
        return None


def references_in(value: Any) -> Iterator[Reference]:
    """Yield the references inside any nesting of lists and dicts."""
    if reference := reference_in(value):
        yield reference
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from references_in(member)


def with_references_replaced(value: Any, replacement: Callable[[Reference], Any]) -> Any:
    """Return a copy with something else for each reference. Where that is None, the value stays."""
    if reference := reference_in(value):
        new_value = replacement(reference)
        return value if new_value is None else new_value
    if isinstance(value, dict):
        return {key: with_references_replaced(member, replacement) for key, member in value.items()}
    if isinstance(value, list):
        return [with_references_replaced(member, replacement) for member in value]
    return value
