"""Giving each person access to their projects, and writing the page that leads them there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.campaign.qualification.messages import feedback_for
from qa_audit.campaign.qualification.standing import qualifications
from qa_audit.campaign.server.download import ServerSession
from qa_audit.campaign.server.grants import team_grants
from qa_audit.campaign.server.invitation_page import ProjectLink, links_page
from qa_audit.campaign.team import current_team, people_on_server, push_states
from qa_audit.labelstudio.access import Member, grant_access, is_enterprise, publish_to
from qa_audit.labelstudio.client import Project
from qa_audit.model.errors import listing
from qa_audit.model.notices import note, warn
from qa_audit.model.words import ENGLISH, Words
from qa_audit.tasks.registry import tasks_of
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace, path_named_after
from qa_audit.workspace.records import read_record, write_record
from qa_audit.workspace.storage import encode, write_bytes
from qa_audit.workspace.translations import read_words


@dataclass(frozen=True)
class _UnguardedServers:
    """The servers that the coordinator has already been warned about."""

    urls: list[str]


@dataclass(frozen=True)
class Invitations:
    # The server's sign-up link. It is shown only to the coordinator.
    invite_url: str | None
    # Each person's personal link. A server without our guard has none.
    links: dict[str, str]
    pages: dict[str, str]


def page_path(workspace: Workspace, rater: str) -> Path:
    """Return the path of a person's page. It stays out of git, as it holds a link or an email."""
    return path_named_after(workspace.private() / "pages", f"{rater}.html")


def invite_team(
    server: ServerSession,
    config: Config,
    new_links: Collection[str] = (),
    removed: Collection[str] = (),
) -> Invitations:
    """Give everyone access to their projects, end the leavers' access, and write the pages."""
    client = server.client
    projects = client.projects()
    accounts = client.emails()
    members = _members(server, config, projects, accounts.values(), new_links)
    leavers = {*removed, *_leavers(server.workspace, config)}
    if server.has_guard:
        links = _personal_links(server, members, leavers)
    else:
        links = {}
        _open_without_guard(server, members, accounts)
    invite_url = client.invite_url()
    if invite_url is None:
        note(
            "Your role on this server does not allow you to invite people. Ask its owner or an "
            "administrator to invite those who have no account."
        )
    for leaver in leavers:
        page_path(server.workspace, leaver).unlink(missing_ok=True)
    return Invitations(invite_url, links, _write_pages(server, config, members, projects, links))


def _write_pages(
    server: ServerSession,
    config: Config,
    members: Sequence[Member],
    projects: Sequence[Project],
    personal_links: dict[str, str],
) -> dict[str, str]:
    """Write a page for each person who has work or a link, and return the paths by name."""
    sizes = {project.id: project.tasks for project in projects}
    # Our own server shows the right answers to the practice items. On another, the page does.
    guards = {} if server.has_guard else qualifications(server.workspace, config, config.benchmarks)
    pages = {}
    for member in members:
        project_links = [
            ProjectLink(
                review=grant.review,
                name=grant.title,
                url=server.client.labelling_url(grant.project_id),
                items=sizes[grant.project_id],
            )
            for grant in member.grants
            if sizes[grant.project_id]
        ]
        if project_links or member.name in personal_links:
            email = next(iter(member.emails), None)
            personal_link = personal_links.get(member.name)
            feedback = [feedback_for(each, member.name) for each in dict.fromkeys(guards.values())]
            page = links_page(
                member.name,
                email,
                personal_link,
                sorted(project_links),
                _words_of(server.workspace, config, member.name),
                list(filter(None, feedback)),
            )
            path = page_path(server.workspace, member.name)
            write_bytes(path, encode(page), private=True)
            pages[member.name] = str(path)
    return pages


def _words_of(workspace: Workspace, config: Config, person: str) -> Words:
    """Return the words of the first language that a person works in."""
    for name in config.benchmarks:
        if any(
            person in task.current_people(config, name)
            for task in tasks_of(config.benchmarks[name].task)
        ):
            return read_words(workspace, config.language_of(name), config.scale)
    return ENGLISH


def admit_if_unknown(server: ServerSession, config: Config) -> None:
    """Give the annotators their projects, if the guard has no record of this workspace."""
    if server.granted == {}:
        emails = server.client.emails().values()
        members = _members(server, config, server.projects_at_start, emails, new_links=())
        members_with_work = [member for member in members if member.grants and member.emails]
        grant_access(server.client, server.roster.workspace_id, members_with_work, leavers=())


def _members(
    server: ServerSession,
    config: Config,
    projects: Sequence[Project],
    emails_on_server: Collection[str],
    new_links: Collection[str],
) -> list[Member]:
    """Return the team as the guard needs it: each person's emails and projects."""
    roster = server.roster
    on_server = set[str]().union(*map(people_on_server, push_states(server.workspace, config)))
    members = {
        name: Member(name, roster.emails_of(name), grants=[], new_link=name in new_links)
        for name in current_team(config)
        if roster.knows(name) or (name in config.all_adjudicators and name in on_server)
    }
    # A clone of the workspace has no emails, but it recognises those of the server's accounts.
    for email in emails_on_server:
        name = roster.name_of(email)
        if name in members and email not in members[name].emails:
            members[name].emails.append(email)
    for name, grant in team_grants(server, config, projects):
        if name in members:
            members[name].grants.append(grant)
    return list(members.values())


def _leavers(workspace: Workspace, config: Config) -> set[str]:
    everyone = set[str]().union(*map(people_on_server, push_states(workspace, config)))
    return everyone - set(current_team(config))


def _personal_links(
    server: ServerSession, members: Sequence[Member], leavers: Collection[str]
) -> dict[str, str]:
    for member in members:
        if not member.emails:
            warn(
                f"{member.name} has no link, because their email is neither on this machine nor on "
                f"the server. Run `qa-audit push --annotator {member.name}=EMAIL`."
            )
    reachable = [member for member in members if member.emails]
    return grant_access(server.client, server.roster.workspace_id, reachable, leavers)


def _open_without_guard(
    server: ServerSession, members: Sequence[Member], accounts: dict[int, str]
) -> None:
    client = server.client
    if not is_enterprise(client):
        _warn_once(
            server,
            "This server has no guard, because `qa-audit server start` did not start it. There are "
            "no personal links, and every account can read, change or delete anyone's labels. "
            "Invite only people whom you trust, and pull often.",
        )
        return
    without_account = []
    for member in members:
        users = [user for user, email in accounts.items() if email in member.emails]
        if member.grants and not users:
            without_account.append(member.name)
        for grant in member.grants:
            publish_to(client, grant.project_id, users)
    if without_account:
        warn(
            f"These people have no account on the server yet: {listing(without_account)}. Push "
            "again when they have one, so that they are added to their projects."
        )
    _warn_once(
        server,
        "This server has no guard from qa-audit, so there are no personal links. The server's "
        "roles decide who can see what. Give your annotators the Annotator role.",
    )


def _warn_once(server: ServerSession, warning: str) -> None:
    """Give a warning only the first time that this workspace uses this server."""
    path = server.workspace.private() / "unguarded-servers.json"
    warned_urls = read_record(path, _UnguardedServers).urls if path.exists() else []
    if server.client.url not in warned_urls:
        warn(warning)
        write_record(path, _UnguardedServers([*warned_urls, server.client.url]), private=True)
