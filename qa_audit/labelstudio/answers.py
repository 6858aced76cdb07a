"""Reading what a person entered in the controls of the labelling screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qa_audit.model.building.spans import Span

# Label Studio stores these names with every answer, so they must never change.
VERDICT_CONTROL = "verdict"
ERRORS_CONTROL_PREFIX = "errors_"
COMMENT_CONTROL = "comment"
BOX_CONTROL_PREFIX = "box_"


@dataclass(frozen=True)
class ParsedAnswer:
    label: str | None
    errors: tuple[str, ...] = ()
    comment: str = ""
    # Why the answer cannot be counted, or None if it can.
    fault: str | None = None
    # Of a correction: the name and the text of each box that is not empty.
    edits: tuple[tuple[str, ...], ...] = ()
    spans: tuple[Span, ...] = ()


def control_values(
    result: Sequence[object], key: str, is_wanted: Callable[[str], bool]
) -> list[str]:
    """Return the values under `key` of the controls whose name is wanted.

    Label Studio's API stores any JSON as a result, so no shape is assumed.
    """
    values: list[str] = []
    for control in result:
        if not isinstance(control, dict) or not is_wanted(str(control.get("from_name"))):
            continue
        content = control.get("value")
        entered = content.get(key) if isinstance(content, dict) else None
        if isinstance(entered, list):
            values.extend(map(str, entered))
        elif entered:
            values.append(str(entered))
    return values
