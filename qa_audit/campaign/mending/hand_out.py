"""Giving correctors and verifiers their work, on a server or in workbooks."""

from collections.abc import Sequence

from qa_audit.campaign.mending.jobs import BOX_HEADING, Mending, fits_a_cell, storable
from qa_audit.campaign.offline.queue_sheets import QueueSheets, WrittenWorkbook
from qa_audit.campaign.server.download import ServerSession
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.queue import SentQueue, send_queue
from qa_audit.campaign.server.upload import ProjectUploader
from qa_audit.labelstudio.tasks import TaskData
from qa_audit.model.log import items_by_rater
from qa_audit.model.notices import progress
from qa_audit.tasks.base import AnnotationTask, AnswerColumn
from qa_audit.tasks.mending import CORRECTION, VERIFICATION
from qa_audit.views.html import item_css, item_html
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_unsampled

_BOX_WIDTH = 34


def write_workbooks(
    workspace: Workspace, config: Config, roster: Roster, mendings: Sequence[Mending]
) -> list[WrittenWorkbook]:
    corrections = QueueSheets(workspace, config, roster, CORRECTION)
    verifications = QueueSheets(workspace, config, roster, VERIFICATION)
    for mending in mendings:
        settings = config.benchmarks[mending.batch.name]
        if settings.corrector:
            _add_corrections(corrections, mending, settings.corrector)
        if settings.verifier:
            proposals = mending.to_verify(settings.verifier)
            views = {key: mending.verification_view(each) for key, each in proposals.items()}
            verifications.add(mending.batch, settings.verifier, views)
    return corrections.write() + verifications.write()


def _add_corrections(sheets: QueueSheets, mending: Mending, corrector: str) -> None:
    form = mending.form
    cases = mending.to_correct()
    # The item with the most options has a title for every box.
    rows = [item.fields for item in mending.sample.items]
    fullest = max(rows, key=lambda row: sum(bool(form.text(name, row)) for name in form.boxes))
    columns = [
        AnswerColumn(BOX_HEADING + name, form.prompt(name, fullest), _BOX_WIDTH)
        for name in form.boxes
    ]
    filled = {
        key: {
            BOX_HEADING + name: text
            for name, (_, text) in mending.boxes(case, form.boxes).items()
            if fits_a_cell(text)
        }
        for key, case in cases.items()
    }
    views = {key: mending.correction_view(case) for key, case in cases.items()}
    sheets.add(mending.batch, corrector, views, columns, filled)


class ServerHandOut:
    """Sends each benchmark's work to a server. Call `finish` after the last."""

    def __init__(self, server: ServerSession, config: Config, history: PushHistory) -> None:
        self._server = server
        self._config = config
        self._uploaders: dict[AnnotationTask, ProjectUploader] = {
            task: ProjectUploader(server, config, task, history)
            for task in (CORRECTION, VERIFICATION)
        }

    def send(self, mending: Mending) -> dict[str, SentQueue]:
        """Send the work, and return what each of the two tasks got."""
        batch = mending.batch
        progress(f"Sending the corrections of {batch.name}")
        settings = self._config.benchmarks[batch.name]
        sent = {}
        if settings.corrector:
            if not batch.state.correction_projects:
                # A server refuses a screen with boxes that its earlier tasks have no text for.
                batch.state.boxes = list(mending.form.boxes)
            work = {}
            for key, case in mending.to_correct().items():
                data = CORRECTION.box_data(mending.boxes(case, batch.state.boxes))
                data["html"] = item_html(mending.correction_view(case), batch.words)
                work[key] = {name: storable(text) for name, text in data.items()}
            screen = CORRECTION.label_config_with(batch.state.boxes, item_css(), batch.words)
            sent[CORRECTION.name] = self._send(
                CORRECTION, mending, settings.corrector, work, screen
            )
        if settings.verifier:
            work = {
                key: {"html": item_html(mending.verification_view(proposal), batch.words)}
                for key, proposal in mending.to_verify(settings.verifier).items()
            }
            sent[VERIFICATION.name] = self._send(VERIFICATION, mending, settings.verifier, work)
        return sent

    def _send(
        self,
        task: AnnotationTask,
        mending: Mending,
        person: str,
        work: dict[str, TaskData],
        screen: str | None = None,
    ) -> SentQueue:
        batch = mending.batch
        workspace = self._server.workspace
        log = read_log(workspace, batch.name, task.log_file)
        items = {*batch.views, *(item.item_id for item in read_unsampled(workspace, batch.name))}
        downloads = {
            each: self._server.download(
                task, batch.name, each, state=batch.state, items=items, log=log
            )
            for each in dict.fromkeys([*task.people_on_server(batch.state), person])
        }
        return send_queue(
            self._uploaders[task],
            task,
            batch,
            person,
            downloads=downloads,
            work=work,
            answered=items_by_rater(log).get(person, ()),
            label_config=screen,
        )

    def finish(self) -> None:
        for uploader in self._uploaders.values():
            uploader.remove_duplicates()
