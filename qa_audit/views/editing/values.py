"""Writing a field's value as text for a box, and reading the text back in the value's own type."""

import json
from collections.abc import Sequence
from typing import Any

from qa_audit.model.fields import ABSENT, as_text, leaves, parse_if_printed
from qa_audit.model.scale import as_number
from qa_audit.model.words import Words


class BrokenItemError(Exception):
    """An edit cannot be used. The message is a sentence for the corrector."""


def is_same_text(first: str, second: str) -> bool:
    """Return whether two texts differ only in what browsers and spreadsheets change unasked."""
    return first.replace("\r\n", "\n").strip() == second.replace("\r\n", "\n").strip()


def box_text(value: Any, class_names: Sequence[str], *, by_spaces: bool = False) -> str:
    """Return a value as a person edits it. A list has a line, or a word, for each member."""
    if not isinstance(value, list):
        is_class = type(value) is int and 0 <= value < len(class_names)
        return class_names[value] if is_class else as_text(value)
    separator = _separator(value, by_spaces=by_spaces)
    if separator is None:
        return as_text(value)
    return separator.join(box_text(member, class_names) for member in value)


def typed_value(
    text: str, old: Any, class_names: Sequence[str], words: Words, *, by_spaces: bool = False
) -> Any:
    """Return what a box's text stands for, in the type of the value that it replaces."""
    text = text.replace("\r\n", "\n").strip()
    if not isinstance(old, list | dict):
        return _typed_scalar(text, old, class_names, words)
    separator = _separator(old, by_spaces=by_spaces) if isinstance(old, list) else None
    members = parse_if_printed(text)
    # A line such as [1] may be a member itself, so a list counts only if it is of the same kind.
    is_whole_value = type(members) is type(old) and (separator is None or _is_like(members, old))
    if is_whole_value:
        return members
    if separator is None:
        raise BrokenItemError(words.say("Keep the brackets and quotation marks as they were."))
    pieces = text.split() if separator == " " else filter(None, map(str.strip, text.split("\n")))
    first = next(iter(old), "")
    return [_typed_scalar(piece, first, class_names, words) for piece in pieces]


def _is_like(members: Any, old: Any) -> bool:
    return {type(member) for member in members} <= ({type(member) for member in old} or {str})


def _separator(members: list[Any], *, by_spaces: bool) -> str | None:
    """Return what can stand between a list's members, or None if it must be written as JSON."""
    texts = [as_text(member) for member in members]
    if any(isinstance(member, list | dict) for member in members):
        return None
    if by_spaces and all(text.split() == [text] for text in texts):
        return " "
    return (
        "\n" if all(text and "\n" not in text and text == text.strip() for text in texts) else None
    )


def _typed_scalar(text: str, old: Any, class_names: Sequence[str], words: Words) -> Any:
    if isinstance(old, bool):
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        choices = "true, false"
    elif isinstance(old, int) and class_names:
        if text in class_names:
            return class_names.index(text)
        if text.isdecimal() and int(text) < len(class_names):
            return int(text)
        choices = ", ".join(class_names)
    elif isinstance(old, int | float):
        number = as_number(text)
        if number is None:
            raise BrokenItemError(words.say("“{text}” is not a number.", text=text))
        if isinstance(old, int) and number.is_integer():
            return int(text) if text.isdecimal() else int(number)
        return number
    else:
        return text
    raise BrokenItemError(
        words.say("“{text}” is not one of these: {choices}.", text=text, choices=choices)
    )


def with_value(holder: Any, path: str, value: Any) -> Any:
    """Return a copy of `holder` in which `lookup` finds `value` at `path`."""
    parsed = parse_if_printed(holder)
    changed: Any
    if isinstance(parsed, list):
        # A list that grows repeats its last member, whose other fields are kept.
        members = [*parsed, *[parsed[-1] if parsed else {}] * len(value)]
        changed = [with_value(old, path, new) for old, new in zip(members, value, strict=False)]
    else:
        head, _, rest = path.partition(".")
        if path in parsed or not rest:
            changed = {**parsed, path: printed_like(parsed.get(path, ABSENT), value)}
        else:
            changed = {**parsed, head: with_value(parsed.get(head) or {}, rest, value)}
    return printed_like(holder, changed)


def printed_like(old: Any, value: Any) -> Any:
    """Return a list or a dict as text, if it replaces one that a table held as text."""
    if not (isinstance(old, str) and isinstance(value, list | dict)):
        return value
    try:
        json.loads(old)
    except ValueError:
        edited = _with_members_replaced(old, value)
        return edited if parse_if_printed(edited) == value else repr(value)
    return json.dumps(value, ensure_ascii=False)


def _with_members_replaced(printed: str, value: Any) -> str:
    """Replace each member of a list that Python printed, which keeps a notation such as NumPy's."""
    position = 0
    for old, new in zip(leaves(parse_if_printed(printed)), leaves(value), strict=False):
        start = printed.find(repr(old), position)
        if start < 0:
            break
        printed = printed[:start] + repr(new) + printed[start + len(repr(old)) :]
        position = start + len(repr(new))
    return printed
