"""The base class of every result that a public function returns."""

import json
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Record:
    def to_dict(self) -> dict[str, Any]:
        """Return the object that the command prints with `--json`."""
        plain: dict[str, Any] = json.loads(json.dumps(asdict(self), allow_nan=False))
        return plain
