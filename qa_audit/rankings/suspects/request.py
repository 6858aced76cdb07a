"""What the user says about a signal."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from qa_audit.readers.runs.run import RunOptions


@dataclass(frozen=True)
class SignalRequest:
    """The files of a signal, and the flags that say how to read them."""

    results: Sequence[str]
    options: RunOptions = field(default_factory=RunOptions)
    tasks: Sequence[str] = ()
    partial: bool = False
    keys: str | None = None
