"""Where output goes: results to standard output, everything else to standard error."""

import json
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import typer
from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.status import Status
from rich.table import Table
from rich.text import Text

from qa_audit.model.errors import AuditError, InputError, command_line
from qa_audit.model.notices import ADVANCE, LOGGER, PROGRESS
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import KEEPS_FLAGS

T = TypeVar("T")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_PIPED_WIDTH = 200
# What the user typed after `qa-audit`, so that an error can offer whole commands.
TYPED_ARGUMENTS: ContextVar[tuple[str, ...]] = ContextVar("typed_arguments", default=())


def console(*, stderr: bool = False) -> Console:
    """Return a console without markup, so that a benchmark named `[red]` stays text."""
    stream = sys.stderr if stderr else sys.stdout
    has_no_width = not stream.isatty() and "COLUMNS" not in os.environ
    return Console(
        stderr=stderr,
        markup=False,
        highlight=False,
        emoji=False,
        width=_PIPED_WIDTH if has_no_width else None,
    )


def text(content: object, style: str = "") -> Text:
    """Return users' text with its control characters spelt out, so they cannot steer a terminal."""
    return Text(_CONTROL.sub(lambda match: repr(match[0])[1:-1], str(content)), style)


def say(content: object = "", style: str = "") -> None:
    # Lines are not wrapped, so that links and commands can be copied.
    console().print(text(content, style), soft_wrap=True)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def run(
    step: Callable[[], T],
    show: Callable[[T], None],
    as_json: bool,
    print_json: Callable[[T], None] | None = None,
) -> T:
    """Run a step, and show its result or its failure.

    `show` prints the result for people. `print_json` is for a result that is too large to be
    turned into JSON all at once.
    """
    try:
        with _showing_notices():
            result = step()
    except Exception as error:
        if os.environ.get("QA_AUDIT_DEBUG"):
            raise
        if isinstance(error.__context__, KeyboardInterrupt):
            # Some libraries turn Ctrl-C into an error of their own while they are imported.
            raise KeyboardInterrupt from None
        if isinstance(error, AuditError) and error.result and not as_json:
            show(error.result)
        raise _report_failure(error, as_json) from None
    if as_json and print_json:
        print_json(result)
    elif as_json:
        _print_json(result.to_dict() if isinstance(result, Record) else result)
    else:
        show(result)
    return result


def _print_json(value: Any) -> None:
    sys.stdout.write(json.dumps(value, indent=2, allow_nan=False) + "\n")


def _report_failure(error: Exception, as_json: bool) -> typer.Exit:
    if isinstance(error, OSError):
        fix = "Check the path, its permissions and the free disk space."
        error = AuditError(f"{error.strerror or error}.", place=error.filename, fix=fix)
    elif not isinstance(error, AuditError):
        error = AuditError(
            f"qa-audit failed unexpectedly ({type(error).__name__}: {error}).",
            fix="Please report this. To see where it failed, run it with QA_AUDIT_DEBUG=1.",
        )
    where = f"{error.place}: " if error.place else ""
    errors = console(stderr=True)
    errors.print(Text("Error: ", "bold red") + text(where + error.cause), soft_wrap=True)
    if error.fix:
        errors.print(text(error.fix), soft_wrap=True)
    for suggestion in error.suggestions:
        command = command_line(["qa-audit", *TYPED_ARGUMENTS.get(), *suggestion.arguments])
        errors.print(text(f"\n{suggestion.when}:\n  {command}"), soft_wrap=True)
    if as_json:
        details = {
            "cause": error.cause,
            "place": error.place,
            "fix": error.fix,
            "suggestions": [list(suggestion.arguments) for suggestion in error.suggestions],
        }
        finished = error.result.to_dict() if error.result else {}
        _print_json({**finished, "error": details})
    return typer.Exit(2 if isinstance(error, InputError) else 1)


class _NoticePrinter(logging.Handler):
    """Prints notes and warnings. Progress is one line, which is erased when the step ends."""

    def __init__(self) -> None:
        super().__init__()
        self.console = console(stderr=True)
        self.spinner = Status("", console=self.console)
        self.activity = Text()

    def emit(self, record: logging.LogRecord) -> None:
        message = text(record.getMessage())
        if record.levelno == ADVANCE:
            line = Table.grid(padding=1)
            line.add_row(self.activity, ProgressBar(100, float(message.plain[:-1]), 30), message)
            self.spinner.update(line)
        elif record.levelno == PROGRESS:
            self.activity = message
            self.spinner.update(message)
            self.spinner.start()
        elif record.levelno >= logging.WARNING:
            self.console.print(Text.assemble(("Warning: ", "yellow"), message), soft_wrap=True)
        else:
            self.console.print(message, style="dim", soft_wrap=True)


@contextmanager
def _showing_notices() -> Iterator[None]:
    handler = _NoticePrinter()
    old_level, old_propagate = LOGGER.level, LOGGER.propagate
    LOGGER.addHandler(handler)
    LOGGER.setLevel(ADVANCE if handler.console.is_terminal else logging.INFO)
    LOGGER.propagate = False
    token = KEEPS_FLAGS.set(True)
    try:
        yield
    finally:
        KEEPS_FLAGS.reset(token)
        handler.spinner.stop()
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(old_level)
        LOGGER.propagate = old_propagate
