"""The base class of every result that a public function returns."""

import json
from collections.abc import Sized
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

from qa_audit.model.errors import shorten

if TYPE_CHECKING:
    import pandas as pd

_MAX_REPR_LENGTH = 200


@dataclass(frozen=True, repr=False)
class Record:
    # The views for a notebook are built on the tables and figures, so they are imported on use.

    def __init_subclass__(cls) -> None:
        # `dataclass` keeps a method that the class has already.
        if "__repr__" not in vars(cls):
            cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return short_repr(self)

    def to_dict(self) -> dict[str, Any]:
        """Return the object that the command prints with `--json`."""
        plain: dict[str, Any] = json.loads(json.dumps(asdict(self), allow_nan=False))
        return plain

    def to_frame(self, table: str | None = None) -> "pd.DataFrame":
        """Return the main table as a DataFrame, or another one by its name."""
        from qa_audit.notebook.frames import frame_of

        return frame_of(self, table)

    def plot(self, figure: str | None = None) -> Any:
        """Return the main figure as a matplotlib Figure, or another one by its name."""
        from qa_audit.notebook.plots import plot_of

        return plot_of(self, figure)

    def _repr_html_(self) -> str:
        from qa_audit.notebook.html import html_of

        return html_of(self)


def short_repr(record: Any) -> str:
    """Show a dataclass's first plain values, and only the sizes of its lists and dictionaries.

    A dictionary may hold personal links, which must not end up in a shared notebook.
    """
    parts: list[str] = []
    for each in fields(record):
        value = getattr(record, each.name)
        if isinstance(value, str):
            part = f"{each.name}={shorten(value, 40)!r}"
        elif isinstance(value, int | float):
            part = f"{each.name}={round(value, 3) if isinstance(value, float) else value}"
        elif isinstance(value, Sized) and len(value):
            part = f"{each.name}=<{len(value):,}>"
        else:
            continue
        if len(", ".join([*parts, part])) > _MAX_REPR_LENGTH:
            parts.append("...")
            break
        parts.append(part)
    return f"{type(record).__name__}({', '.join(parts)})"
