"""Setting who may open which project.

A server that qa-audit starts has a guard (see portal/), which lets each person see only their
projects. Label Studio Enterprise has project members instead.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from qa_audit.labelstudio.client import Client
from qa_audit.labelstudio.transport import NotFound


@dataclass(frozen=True)
class Grant:
    """One person's right to work in one project. The fields are those of portal/models.py."""

    project_id: int
    title: str
    review: bool
    labels: list[str]
    settled_items: list[str]
    # The language, the direction and the translated phrases of the annotator's pages.
    words: dict[str, Any]
    # Of a practice project: each item's label and reason, and how many must be right.
    practice: dict[str, Any]
    # The id of the practice project that the person must pass before this one opens.
    opened_by: int | None


@dataclass(frozen=True)
class Member:
    name: str
    emails: list[str]
    grants: list[Grant]
    new_link: bool = False


def granted_projects(client: Client, workspace_id: str) -> dict[str, list[int]] | None:
    """Return the ids of the projects that each person may open, or None if there is no guard."""
    ask = partial(client.transport.request, "GET", _team_path(workspace_id))
    try:
        return dict(client.transport.call_with_retries("ask who has access", ask))
    except NotFound:
        return None


def grant_access(
    client: Client, workspace_id: str, members: Sequence[Member], leavers: Collection[str]
) -> dict[str, str]:
    """Tell the guard who labels what, and return each member's personal link."""
    team = {"members": [asdict(member) for member in members], "leavers": sorted(leavers)}
    send = partial(client.transport.request, "POST", _team_path(workspace_id), team)
    paths = client.transport.call_with_retries("give the annotators access", send)
    return {name: client.public_url + path for name, path in paths.items()}


def _team_path(workspace_id: str) -> str:
    return f"/api/qa-audit/teams/{workspace_id}/"


def is_enterprise(client: Client) -> bool:
    version = client.transport.call_with_retries(
        "ask which edition the server is", client.transport.sdk.versions.get
    )
    return bool(version.edition == "Enterprise")


def publish_to(client: Client, project: int, users: Collection[int]) -> None:
    """Publish a project and add members. On Enterprise, annotators see no other projects."""
    members = client.transport.sdk.projects.members
    call = client.transport.call_with_retries
    client.update_project(project, is_published=True)
    member_ids = call(
        "list a project's members",
        lambda: {member.id for member in members.paginated.list(project)},
    )
    for user in sorted(set(users) - member_ids):
        call("add a member to a project", partial(members.add, project, user=user))
