"""The `qa-audit` command."""

import io
import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from importlib.util import LazyLoader
from pathlib import Path
from typing import Annotated, Any

import typer

from qa_audit.cli import (
    campaign,
    coverage,
    demo,
    impact,
    labelling,
    plan,
    publish,
    sample,
    score,
    screen,
    server,
)
from qa_audit.cli.options import WorkspaceDir
from qa_audit.cli.terminal import say
from qa_audit.model.version import __version__

_STAGES: dict[str, dict[str, Callable[..., None]]] = {
    "The main loop": {
        "sample": sample.sample, "push": labelling.push, "pull": labelling.pull,
        "score": score.score, "export": publish.export,
    },
    "Running a campaign": {
        "plan": plan.plan, "status": campaign.status, "review": campaign.review,
        "import": score.import_ratings,
    },
    "Acting on flaws": {"screen": screen.screen, "impact": impact.impact, "clean": screen.clean},
    "Publishing": {"card": coverage.card, "coverage": coverage.coverage, "verify": publish.verify},
    "Setting up": {"demo": demo.demo, "init": sample.init},
}  # fmt: skip

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for stage, commands in _STAGES.items():
    for name, command in commands.items():
        app.command(name, rich_help_panel=stage)(command)
app.add_typer(server.app, name="server", rich_help_panel="Setting up")


def _show_version(asked: bool) -> None:
    if asked:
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
        context.default_map = _everywhere(context.command, workspace)


def _everywhere(command: Any, workspace: Path) -> dict[str, Any]:
    """Make `--workspace` before the command the default of every subcommand."""
    below = getattr(command, "commands", {})
    return {
        "workspace": workspace,
        **{name: _everywhere(c, workspace) for name, c in below.items()},
    }


def _defer(name: str) -> None:
    """Load a module only when it is used.

    statsmodels imports scipy.stats for tests that we never ask for, which would be a third of
    the time that `score` takes.
    """

    class Deferring:
        @staticmethod
        def find_spec(wanted: str, path: Any, _: Any = None) -> Any:
            spec = PathFinder.find_spec(wanted, path) if wanted == name else None
            if spec and spec.loader:
                spec.loader = LazyLoader(spec.loader)
            return spec

    sys.meta_path.insert(0, Deferring)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A legacy console must not turn a finished command into a failure.
            stream.reconfigure(errors="backslashreplace")
    _defer("scipy.stats")
    app(prog_name="qa-audit")
