"""The commands under `qa-audit model`."""

import typer

from qa_audit.cli.models import asking, leakage, parity

app = typer.Typer(
    help="Ask what a model can tell: leakage, language parity, answers and drafts.",
    no_args_is_help=True,
)
for command in (
    parity.parity,
    leakage.stamp,
    leakage.contamination,
    asking.run,
    asking.deviation,
    asking.judge,
    asking.extract,
):
    app.command()(command)
