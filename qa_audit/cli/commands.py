"""The `qa-audit` command, and the order of its subcommands in `--help`."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from qa_audit.cli import (
    building,
    campaign,
    coverage,
    demo,
    impact,
    labelling,
    mending,
    models,
    plan,
    publish,
    sample,
    score,
    screen,
    server,
)
from qa_audit.cli.help import PlainCommand, PlainGroup
from qa_audit.cli.options import WorkspaceDir
from qa_audit.cli.terminal import TYPED_ARGUMENTS, say
from qa_audit.model.version import __version__

_COMMANDS_BY_HEADING: dict[str, dict[str, Callable[..., None]]] = {
    "The main loop": {
        "sample": sample.sample,
        "push": labelling.push,
        "pull": labelling.pull,
        "score": score.score,
        "export": publish.export,
    },
    "Running a campaign": {
        "plan": plan.plan,
        "status": campaign.status,
        "review": campaign.review,
        "import": score.import_ratings,
    },
    "Acting on flaws": {
        "screen": screen.screen,
        "impact": impact.impact,
        "fix": mending.fix,
        "clean": mending.clean,
        "build": building.build,
    },
    "Publishing": {
        "compare": score.compare,
        "card": publish.card,
        "coverage": coverage.coverage,
        "verify": publish.verify,
    },
    "Setting up": {"demo": demo.demo, "init": sample.init},
}


class _MainGroup(PlainGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        TYPED_ARGUMENTS.set(tuple(args))
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_MainGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
for heading, commands in _COMMANDS_BY_HEADING.items():
    for name, command in commands.items():
        app.command(name, cls=PlainCommand, rich_help_panel=heading)(command)
for subcommand in (*models.app.registered_commands, *server.app.registered_commands):
    subcommand.cls = PlainCommand
app.add_typer(models.app, name="model", cls=PlainGroup, rich_help_panel="Asking models")
app.add_typer(server.app, name="server", cls=PlainGroup, rich_help_panel="Setting up")


def _show_version(is_requested: bool) -> None:
    if is_requested:
        say(f"qa-audit {__version__}")
        raise typer.Exit


@app.callback()
def root(
    context: typer.Context,
    workspace: WorkspaceDir = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    """Find out whether a benchmark deserves trust, by having native speakers label a sample."""
    if workspace is not None:
        context.default_map = _workspace_defaults(context.command, workspace)


def _workspace_defaults(command: Any, workspace: Path) -> dict[str, Any]:
    """Make a `--workspace` that comes before the command the default of every subcommand."""
    defaults: dict[str, Any] = {"workspace": workspace}
    for name, subcommand in getattr(command, "commands", {}).items():
        defaults[name] = _workspace_defaults(subcommand, workspace)
    return defaults


def run_command() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    # Python has no stream at all if the shell closed it.
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that cannot show a character must not make a finished command fail.
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="qa-audit")
        finally:
            sys.stdout.flush()
    except OSError as error:
        if os.environ.get("QA_AUDIT_DEBUG"):
            raise
        _report_lost_output(error)
        sys.exit(1)


def _report_lost_output(error: OSError) -> None:
    # A closed pipe means that the reader, such as `head`, has seen enough.
    if not isinstance(error, BrokenPipeError):
        with suppress(OSError):
            sys.stderr.write(
                f"Error: The output could not be written: {error.strerror}.\n"
                "Free some disk space or send the output elsewhere, and run the command again.\n"
            )
            sys.stderr.flush()
    # Otherwise Python tries to write the rest when it exits, and reports the failure again.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)
