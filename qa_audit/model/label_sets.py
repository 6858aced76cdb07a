"""Reading a cell that holds the several labels which a rater ticked, such as `a;b`."""

import re

from qa_audit.model.fields import as_text
from qa_audit.model.text.literals import parse_printed

# A comma between digits is a decimal comma.
_SEPARATOR = re.compile(r"[;|#]|(?<!\d),|,(?!\d)")


def set_members(cell: str) -> list[str] | None:
    """Return the labels in a printed list or between separators, or None for any other cell.

    A list that repeats a member is a sequence, such as the tags of a sentence, and not a set.
    """
    printed = parse_printed(cell)
    if isinstance(printed, dict):
        # Label Studio's flat exports write several choices in this way.
        printed = printed.get("choices")
        if not isinstance(printed, list):
            return None
    if printed is None:
        members = [member.strip() for member in _SEPARATOR.split(cell)]
        if len(members) == 1:
            return None
    elif any(isinstance(member, list | dict) for member in printed):
        return None
    else:
        members = [as_text(member).strip() for member in printed]
    return members if members and all(members) and len(set(members)) == len(members) else None
