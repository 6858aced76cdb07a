"""Messages that a step gives while it works. They go to the `qa_audit` logger."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LOGGER = logging.getLogger("qa_audit")
PROGRESS = logging.INFO - 5
ADVANCE = logging.DEBUG - 1
# What each message passes through, from the innermost caller to the outermost.
REWORDINGS: ContextVar[tuple[Callable[[str], str], ...]] = ContextVar("rewordings", default=())


def progress(message: str) -> None:
    """Say what the step is doing. A terminal shows this until the next such message."""
    LOGGER.log(PROGRESS, "%s", _reworded(message))


def advance(share: float) -> None:
    """Move the progress bar to this share, from 0 to 1."""
    LOGGER.log(ADVANCE, "%.0f%%", 100 * share)


def note(message: str) -> None:
    LOGGER.info("%s", _reworded(message))


def warn(message: str) -> None:
    LOGGER.warning("%s", _reworded(message))


def _reworded(message: str) -> str:
    for reword in REWORDINGS.get():
        message = reword(message)
    return message


@contextmanager
def silenced() -> Iterator[None]:
    """Drop this thread's messages inside the block, for work that repeats what was reported."""
    thread = threading.get_ident()

    def is_from_another_thread(record: logging.LogRecord) -> bool:
        return record.thread != thread

    LOGGER.addFilter(is_from_another_thread)
    try:
        yield
    finally:
        LOGGER.removeFilter(is_from_another_thread)
