"""Each person's page of links to their own projects."""

from pathlib import Path

from qa_audit.report.links import Link, links_page
from qa_audit.steps.fetching import Fetcher
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_pushed
from qa_audit.workspace.storage import encode, write_bytes


def page_path(workspace: Workspace, rater: str) -> Path:
    """Out of git, since a page holds the invitation and an email."""
    return workspace.private() / "pages" / f"{rater}.html"


def write_link_pages(server: Fetcher, config: Config, invite_url: str) -> dict[str, str]:
    projects, links = server.client.projects(), dict[str, list[Link]]()
    people = [(name, False) for name in config.annotators]
    people += [(config.adjudicator, True)] if config.adjudicator else []
    for name in config.benchmarks:
        record = read_pushed(server.workspace, name)
        shown = server.roster.alias(name) if config.blind or (record and record.blind) else name
        for rater, review in people:
            known = record.known(rater, review=review) if record else []
            for project in server.assignment(name, rater, review=review).among(projects, known)[:1]:
                url = server.client.labelling_url(project.id)
                links.setdefault(rater, []).append(Link(review, shown, url, project.tasks))
    for rater, own in links.items():
        email = server.roster.email_of(rater)
        page = links_page(rater, email, invite_url, sorted(own), config.scale.labels)
        write_bytes(page_path(server.workspace, rater), encode(page), private=True)
    return {rater: str(page_path(server.workspace, rater)) for rater in links}
