"""Putting the questions that have become ready into their next person's project."""

from collections.abc import Sequence

from qa_audit.audit.building.draft_set import DraftSet, read_draft_set
from qa_audit.campaign.batch import Batch
from qa_audit.campaign.building.first_stage import details_of
from qa_audit.campaign.building.later_stages import LATER_STAGES, Job, jobs_of, share_jobs
from qa_audit.campaign.server.batch_pusher import PushedProject
from qa_audit.campaign.server.download import DownloadedProject, ServerSession, unpulled_entries
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.queue import queue_of, withdraw_unbegun_work
from qa_audit.campaign.server.upload import ProjectUploader
from qa_audit.labelstudio.tasks import TaskData
from qa_audit.model.errors import count
from qa_audit.model.log import Entry
from qa_audit.model.notices import note, progress
from qa_audit.tasks.free_answer import FreeAnswerTask
from qa_audit.tasks.questions import ANSWERING, WRITING
from qa_audit.views.building import answering_view, options_view
from qa_audit.views.html import item_html
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import write_push_state


def hand_on(
    server: ServerSession,
    config: Config,
    history: PushHistory,
    batch: Batch,
    unpulled_questions: Sequence[Entry],
) -> list[PushedProject]:
    """Bring everyone's projects for the later stages up to date. No pull is needed before it."""
    progress(f"Handing on the questions of {batch.name}")
    draft = read_draft_set(server.workspace, config, batch.name)
    draft = draft.with_entries(WRITING, unpulled_questions)
    team = [person for person in config.team_of(batch.name) if server.roster.knows(person)]
    projects = []
    for stage in LATER_STAGES:
        downloads = {
            person: server.download(
                stage,
                batch.name,
                person,
                state=batch.state,
                items=batch.views,
                log=draft.logs[stage],
            )
            for person in dict.fromkeys([*stage.people_on_server(batch.state), *team])
        }
        unpulled = [entry for each in downloads.values() for entry in unpulled_entries(each)]
        draft = draft.with_entries(stage, unpulled)
        uploader = ProjectUploader(server, config, stage, history)
        projects += _push_stage(uploader, stage, batch, draft, downloads, team, config.seed)
    return projects


def _push_stage(
    uploader: ProjectUploader,
    stage: FreeAnswerTask,
    batch: Batch,
    draft: DraftSet,
    downloads: dict[str, list[DownloadedProject]],
    team: Sequence[str],
    seed: int,
) -> list[PushedProject]:
    server, state = uploader.server, batch.state
    jobs = {job.key: job for job in jobs_of(draft, stage)}
    before = state.later_queues.get(stage.name, {})
    if not jobs and not before:
        return []
    queues = share_jobs(list(jobs.values()), team, before, f"{seed} {batch.name}")
    state.later_queues[stage.name] = queues
    people = [person for person in downloads if downloads[person] or queues.get(person)]
    stage.people_on_server(state)[:] = dict.fromkeys([*stage.people_on_server(state), *people])
    write_push_state(server.workspace, batch.name, state)
    uploader.record_push(batch, queues)
    projects = []
    for person in people:
        if person not in team:
            withdraw_unbegun_work(server, batch, downloads[person])
            continue
        work = {
            key: _task_data(stage, batch, draft, jobs[key])
            for key in queues[person]
            if not jobs[key].done
        }
        answered = set(queues[person]) - work.keys()
        queue = queue_of(downloads[person], work, answered, batch.words)
        project, result = uploader.upload(batch, person, downloads[person], queue, answered)
        projects.append(PushedProject.of(uploader, batch, person, project, result, stage.name))
    uploader.remove_duplicates()
    if added := sum(project.added for project in projects):
        purpose = "to be answered" if stage is ANSWERING else "for wrong options"
        note(f"{batch.name}: handed on {count(added, 'question')} {purpose}.")
    return projects


def _task_data(stage: FreeAnswerTask, batch: Batch, draft: DraftSet, job: Job) -> TaskData:
    question = job.question
    paragraph = draft.texts[question.item].text
    details = details_of(batch, question.item)
    data = stage.task_data(paragraph)
    if question.answer is None or stage is ANSWERING:
        view = answering_view(details, question, batch.words)
    else:
        view = options_view(details, paragraph, question, batch.words)
        data["answer"] = question.answer.text
    return data | {"html": item_html(view, batch.words)}
