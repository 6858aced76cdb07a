"""Knowing the files that `model judge` wrote, which are neither ratings nor models' answers."""

from pathlib import Path

from qa_audit.model.errors import InputError
from qa_audit.model.measurements import MODEL_VERDICT
from qa_audit.readers.files.text import open_bytes


def holds_verdicts(path: Path) -> bool:
    """The column's name survives if the file is saved again as another kind of text."""
    if not path.is_file():
        return False
    with open_bytes(path) as file:
        return MODEL_VERDICT.encode() in file.read(10_000)


def refuse_verdicts(path: Path) -> None:
    if holds_verdicts(path):
        raise InputError(
            "These verdicts are model-labelled. They never count as ratings, or as answers.",
            place=path,
            fix="To draw what they mark, give them alone to `qa-audit sample --suspects`.",
        )
