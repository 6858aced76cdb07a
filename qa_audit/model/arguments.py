"""Arguments that several steps share."""

from collections.abc import Sequence
from pathlib import Path

from qa_audit.model.errors import InputError, listing


def as_tuple(values: str | Path | Sequence[str | Path]) -> tuple[str, ...]:
    """One value or many. Unguarded, a lone string would be taken for its characters."""
    return (str(values),) if isinstance(values, str | Path) else tuple(map(str, values))


def check_choice(flag: str, value: str | None, known: Sequence[str]) -> None:
    if value is not None and value not in known:
        raise InputError(f"There is no {flag} {value}.", fix=f"Use {listing(known)}.")


def check_title(title: str | None) -> None:
    if title is not None and not (title.strip() and title.isprintable()):
        raise InputError(f"{title!r} cannot be a title.", fix="Give --title one line of text.")
