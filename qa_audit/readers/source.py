"""A benchmark to draw from, whatever its format."""

import base64
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any

from qa_audit.model.errors import AuditError
from qa_audit.model.items import Fields


@dataclass(frozen=True)
class Source:
    # Starts a new pass over the rows at each call.
    rows: Callable[[], Iterator[Fields]]
    # What pins down its content, for the manifest: a hash, or a hub revision.
    identity: dict[str, str | None]
    class_names: dict[str, list[str]] = field(default_factory=dict)

    def take(self, numbers: Sequence[int]) -> list[Fields]:
        """The rows with these numbers, in this order."""
        wanted, found = set(numbers), {}
        for number, fields in enumerate(self.rows()):
            if number in wanted:
                found[number] = as_json(fields)
                if len(found) == len(wanted):
                    return [found[number] for number in numbers]
        raise AuditError("The benchmark changed while it was being read.", fix="Run it again.")


def as_json(value: Any) -> Any:
    """The nearest JSON value. Only what JSON cannot hold is changed."""
    if isinstance(value, dict):
        return {str(key): as_json(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(member) for member in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int | float) else str(value)


def declared_class_names(features: dict[str, Any]) -> dict[str, list[str]]:
    """The names of integer classes, from Hugging Face's description of the columns."""
    found = {}
    for column, feature in features.items():
        while isinstance(feature, dict) and "feature" in feature:
            feature = feature["feature"]
        feature = feature[0] if isinstance(feature, list) and feature else feature
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
            found[column] = [str(name) for name in feature.get("names") or []]
    return found
