"""Giving newcomers their practice items on a server."""

from dataclasses import dataclass

from qa_audit.campaign.qualification.standing import Qualification
from qa_audit.campaign.server.download import ServerSession
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.upload import ProjectUploader
from qa_audit.labelstudio.tasks import task_data
from qa_audit.tasks.practice import PRACTICE
from qa_audit.views.html import item_html
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import write_push_state


@dataclass(frozen=True)
class PracticeProject:
    benchmark: str
    rater: str
    project_id: int
    url: str
    tasks: int


def push_practice(
    server: ServerSession, config: Config, history: PushHistory, qualification: Qualification
) -> list[PracticeProject]:
    """Put on record who has passed, and give the others a project with the practice items."""
    qualification.read_server(server)
    qualification.record()
    batch = qualification.batch
    newcomers = [
        person
        for person in qualification.people
        if server.roster.knows(person) and not qualification.standing(person).may_work
    ]
    uploader = ProjectUploader(server, config, PRACTICE, history)
    uploader.record_push(
        batch, [qualification.needed, [item.label for item in qualification.items]]
    )
    # The people are on record before their projects are made, so that a pull finds them all.
    batch.state.trainees = list(dict.fromkeys([*batch.state.trainees, *newcomers]))
    write_push_state(server.workspace, batch.name, batch.state)
    wanted = [
        task_data(
            item, item_html(batch.views[item], batch.words), number, len(batch.items), batch.words
        )
        for number, item in enumerate(batch.items, 1)
    ]
    projects = []
    for person in newcomers:
        downloads = qualification.downloads.get(person, [])
        project, _ = uploader.upload(
            batch, person, downloads, wanted, qualification.labels_of(person)
        )
        url = server.client.labelling_url(project.id)
        projects.append(PracticeProject(batch.name, person, project.id, url, len(wanted)))
    uploader.remove_duplicates()
    return projects
