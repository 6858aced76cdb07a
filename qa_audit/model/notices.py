"""What a step tells its user on the way. It goes to the `qa_audit` logger; the CLI shows it."""

import logging

LOGGER = logging.getLogger("qa_audit")
PROGRESS = logging.INFO - 5
ADVANCE = logging.DEBUG - 1


def progress(message: str) -> None:
    """Say what is being waited for. The next message may replace it."""
    LOGGER.log(PROGRESS, "%s", message)


def advance(share: float) -> None:
    """Say how much of what is being waited for is done, for a progress bar."""
    LOGGER.log(ADVANCE, "%.0f%%", 100 * share)


def note(message: str) -> None:
    LOGGER.info("%s", message)


def warn(message: str) -> None:
    LOGGER.warning("%s", message)
