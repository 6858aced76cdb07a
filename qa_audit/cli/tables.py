"""The one style of table."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table

from qa_audit.cli.terminal import console, text


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: Iterable[int] = (0,)
) -> None:
    """Cells fold and are never cut, since a cut number is a wrong one."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    left = set(left)
    for at, header in enumerate(headers):
        table.add_column(text(header), justify="left" if at in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(text(f"{cell:,}" if type(cell) is int else cell) for cell in row))
    console().print(table)
