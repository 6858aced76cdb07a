"""Arguments that several steps share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qa_audit.model.errors import InputError, listing
from qa_audit.model.scale import as_number


def as_tuple(values: Any) -> tuple[str, ...]:
    """One value or many. Unguarded, a lone string would be taken for its characters."""
    if isinstance(values, str | Path):
        return (str(values),)
    members = (
        [values] if hasattr(values, "columns") or hasattr(values, "features") else list(values)
    )
    for member in members:
        if hasattr(member, "columns") or hasattr(member, "features"):
            raise InputError(
                f"A {type(member).__name__} cannot be used here.",
                fix="Give one DataFrame by itself, or save each as a file and give the paths.",
            )
    return tuple(map(str, members))


def check_choice(flag: str, value: str | None, known: Sequence[str]) -> None:
    if value is not None and value not in known:
        raise InputError(f"There is no {flag} {value}.", fix=f"Use {listing(known)}.")


def check_title(title: str | None) -> None:
    if title is not None and not (title.strip() and title.isprintable()):
        raise InputError(f"{title!r} cannot be a title.", fix="Give --title one line of text.")


def as_share(text: str) -> float | None:
    """Return the share that a text such as `20%` or `0.2` spells, or None."""
    number = as_number(text.removesuffix("%"))
    return round(number / 100, 12) if number is not None and text.endswith("%") else number


def refuse_flags(task: str, flags: Mapping[str, object]) -> None:
    """Raise an InputError for the first of these flags that was given."""
    for flag, value in flags.items():
        if value is not None and value is not False and value != () and value != []:
            raise InputError(f"{flag} does not apply to the task {task}.", fix="Leave it out.")
