"""`push --sheets`: a workbook for each annotator, in place of a server."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from qa_audit.model.log import standing
from qa_audit.model.notices import note
from qa_audit.report.annotator_sheet import SheetBenchmark, annotator_workbook
from qa_audit.steps.preparing import enrol, prepare
from qa_audit.workspace.config import read_config
from qa_audit.workspace.editing import record_annotators
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.storage import write_bytes


@dataclass(frozen=True)
class PushedSheet:
    annotator: str | None
    rater: str
    path: str
    items: int


def push_sheets(
    workspace: Workspace, benchmarks: Sequence[str], annotators: Sequence[str]
) -> list[PushedSheet]:
    """Each workbook holds the items that its annotator has not rated."""
    with workspace.locked():
        config, roster = read_config(workspace), Roster(workspace)
        prepared = prepare(workspace, config, benchmarks)
        raters = enrol(workspace, config, roster, annotators, needs_email=False)
        roster.save()
        record_annotators(workspace, raters)
        for benchmark in prepared:
            benchmark.mark_pushed(workspace)
        rated = {
            (b.name, e.item, e.rater)
            for b in prepared
            for e in standing(read_log(workspace, b.name))
        }
        sheets = []
        for rater in raters:
            todo = [
                SheetBenchmark(b.name, b.guidelines, items)
                for b in prepared
                if (items := [item for item in b.items if (b.name, item[1], rater) not in rated])
            ]
            if not todo:
                note(f"{rater} has rated every item, and gets no workbook.")
                continue
            path = _written(
                workspace.root / "sheets", rater, annotator_workbook(rater, config.scale, todo)
            )
            sheets.append(
                PushedSheet(
                    roster.email_of(rater), rater, str(path), sum(len(b.items) for b in todo)
                )
            )
    return sheets


def _written(folder: Path, rater: str, content: bytes) -> Path:
    """A file that differs may hold someone's labels, so it is never overwritten."""
    paths = (folder / f"{rater}{f' ({number})' * (number > 1)}.xlsx" for number in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    write_bytes(path, content)
    return path
