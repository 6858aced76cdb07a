"""Handing out disputes, corrections and verifications in workbooks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.blinding import shown_name
from qa_audit.campaign.offline.workbook import SheetBenchmark, annotator_workbook, store_workbook
from qa_audit.model.view import ItemView
from qa_audit.tasks.base import AnnotationTask, AnswerColumn
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import write_push_state
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class WrittenWorkbook:
    person: str
    task: str
    path: str
    items: int


@dataclass
class QueueSheets:
    """Collects each person's work on one task, and writes a workbook for each."""

    workspace: Workspace
    config: Config
    roster: Roster
    task: AnnotationTask
    _sheets: dict[str, list[SheetBenchmark]] = field(default_factory=dict)

    def add(
        self,
        batch: Batch,
        person: str,
        views: Mapping[str, ItemView],
        boxes: Sequence[AnswerColumn] = (),
        filled: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        """Add a sheet with these views. `boxes` are columns to edit, and `filled` their texts."""
        if views or self.task.name in batch.state.other_workbooks:
            batch.state.other_workbooks[self.task.name] = list(views)
            write_push_state(self.workspace, batch.name, batch.state)
        if not views:
            return
        words = batch.words
        sheet = SheetBenchmark(
            name=shown_name(self.roster, batch.name, blind=self.config.blind),
            guidelines=self.task.guidelines_preface(words) + batch.guidelines,
            items=[(number, key, views[key]) for number, key in enumerate(views, 1)],
            words=words,
            answer_columns=(*boxes, *self.task.workbook_columns(self.config.scale, words)),
            task=self.task.name,
            instructions=self.task.how_to_fill_in(words),
            filled=filled or {},
        )
        self._sheets.setdefault(person, []).append(sheet)

    def write(self) -> list[WrittenWorkbook]:
        workbooks = []
        for person, sheets in self._sheets.items():
            content = annotator_workbook(person, sheets, sheets[0].words, feedback=())
            path = store_workbook(self.workspace, f"{person}-{self.task.name}", content)
            items = sum(len(sheet.items) for sheet in sheets)
            workbooks.append(WrittenWorkbook(person, self.task.name, str(path), items))
        return workbooks
