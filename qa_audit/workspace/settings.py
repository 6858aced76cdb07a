"""Typed access to a table of qa-audit.toml, which people edit."""

import difflib
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from qa_audit.model.errors import InputError, listing

_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table"}


@dataclass(frozen=True)
class Settings:
    values: dict[str, Any]
    file: str
    path: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}, [{'.'.join(self.path)}]" if self.path else self.file

    def only(self, known: Iterable[str]) -> None:
        """Refuse a misspelt key: ignoring it would quietly give another sample or scale."""
        known = list(known)
        for key in self.values:
            if key not in known:
                close = difflib.get_close_matches(key, known, 1)
                fix = f"Did you mean {close[0]}?" if close else f"Use {listing(known, 30)}."
                raise InputError(f"There is no setting {key}.", place=self.place, fix=fix)

    def get(self, key: str, kind: type) -> Any:
        value = self.values.get(key)
        if value is not None and type(value) is not kind:
            raise InputError(
                f"{key} is {value!r}.", place=self.place, fix=f"Make it {_KINDS[kind]}."
            )
        return value

    def number(self, key: str) -> float | None:
        value = self.values.get(key)
        if value is not None and (type(value) not in (int, float) or not 0 <= value < math.inf):
            raise InputError(
                f"{key} is {value!r}.", place=self.place, fix="Make it a number, 0 or more."
            )
        return None if value is None else float(value)

    def choice(self, key: str, known: tuple[str, ...]) -> str | None:
        value: str | None = self.get(key, str)
        if value is not None and value not in known:
            raise InputError(f"{key} is {value!r}.", place=self.place, fix=f"Use {listing(known)}.")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of texts. One text, and numbers among them, are accepted too."""
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(type(member) in (str, int) for member in values):
            raise InputError(
                f"{key} is {value!r}.", place=self.place, fix="Make it a list of texts."
            )
        return tuple(str(member) for member in values)

    def table(self, key: str) -> "Settings":
        return Settings(self.get(key, dict) or {}, self.file, (*self.path, key))
