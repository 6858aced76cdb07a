"""`push`: hand out the sampled items, in Label Studio projects or in workbooks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.campaign.building.hand_on import hand_on
from qa_audit.campaign.offline.hand_out import PushedSheet, push_sheets
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.preparation import prepare_push
from qa_audit.campaign.qualification.messages import (
    report_newcomers,
)
from qa_audit.campaign.qualification.standing import qualifications, record_earlier_attempts
from qa_audit.campaign.qualification.upload import PracticeProject, push_practice
from qa_audit.campaign.server.batch_pusher import BatchPusher, PushedProject
from qa_audit.campaign.server.connection import up_to_date_connection
from qa_audit.campaign.server.download import (
    ServerSession,
    open_session,
)
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.invitations import invite_team
from qa_audit.campaign.team import (
    people_with_new_links,
)
from qa_audit.labelstudio.transport import Connection
from qa_audit.model.arguments import as_tuple
from qa_audit.model.building import QUESTIONS
from qa_audit.model.errors import InputError
from qa_audit.model.log import items_by_rater
from qa_audit.model.notices import note
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.tasks.registry import tasks_of
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster

_OPENS_BY_ITSELF = "Their work then opens by itself."
_NEEDS_A_PUSH = "Push again when they have finished, to give them the right answers and their work."


@dataclass(frozen=True)
class PushResult(Record):
    invite_url: str | None
    projects: tuple[PushedProject, ...]
    sheets: tuple[PushedSheet, ...]
    # Each annotator's page of links.
    pages: dict[str, str]
    # Each person's personal link. Only a server that qa-audit started has them.
    links: dict[str, str]
    # The projects of the newcomers who have not passed the practice items.
    practice: tuple[PracticeProject, ...] = ()


@python_api
def push(
    benchmarks: str | Sequence[str] = (),
    *,
    annotators: str | Sequence[str] = (),
    team: str | Sequence[str] = (),
    language: str | None = None,
    remove: str | Sequence[str] = (),
    raters_per_item: int | str | None = None,
    overlap: float | str | None = None,
    blind: bool | None = None,
    gold: str | Path | None = None,
    gold_column: str | None = None,
    qualify: str | Path | None = None,
    pass_mark: float | str | None = None,
    new_links: str | Sequence[str] = (),
    sheets: bool = False,
    take_over: bool = False,
    workspace: str | Path | None = None,
) -> PushResult:
    """Hand out the sampled items: each annotator gets a project for each benchmark.

    It is safe to push again. Only what is missing is added, and no label is lost.

    Args:
        benchmarks: The names of the benchmarks to push. By default, all of them.
        annotators: People to add, each as `EMAIL` or `NAME=EMAIL`. With `sheets`, a name alone
            is enough. They are remembered, and get every benchmark that has no team of its own.
        team: People to add to the team of the pushed benchmarks, which must be in one language.
            Nobody else gets those benchmarks. The language's later benchmarks get the same team.
        language: Push only the benchmarks in this language.
        remove: People to remove, by name or email. Their labels are kept, and their unfinished
            items go to the others.
        raters_per_item: How many annotators label each item: a number, or "all".
        overlap: The share of items that get more than one rater, such as 0.2 or "20%".
        blind: Whether to hide the benchmarks' names and origins. This applies to all benchmarks.
        gold: A file of items with known labels, to mix into one benchmark's items.
        gold_column: The column of that file, or of the practice file, with the known labels.
        qualify: A file of practice items with known labels and reasons. Newcomers to the
            benchmark's language get real work only when they have passed these.
        pass_mark: The share of the practice items to get right, such as "80%", the default.
        new_links: People who get a new personal link. Their old link stops working.
        sheets: Write a workbook for each annotator, and use no server.
        take_over: Go on although another copy of the workspace has pushed changes that this one
            lacks. It is for a copy that is lost, since its changes are undone.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The projects or the workbooks, and the link and page to send to each person.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.push("reading", annotators="anna@example.org")
        >>> [project.tasks for project in result.projects if project.rater == "anna"]
        [30]
    """
    space = Workspace.open(workspace)
    options = PushOptions(
        benchmarks=as_tuple(benchmarks),
        annotators=as_tuple(annotators),
        team=as_tuple(team),
        language=language,
        remove=as_tuple(remove),
        raters_per_item=raters_per_item,
        overlap=overlap,
        blind=blind,
        gold=None if gold is None else str(gold),
        gold_column=gold_column,
        qualify=None if qualify is None else str(qualify),
        pass_mark=pass_mark,
        new_links=as_tuple(new_links),
        take_over=take_over,
    )
    if sheets and (options.new_links or take_over):
        flag = "--take-over" if take_over else "--new-link"
        raise InputError(
            f"{flag} needs a server, but --sheets uses none.", fix="Remove one of the two flags."
        )
    if sheets:
        workbooks = tuple(push_sheets(space, options))
        return PushResult(invite_url=None, projects=(), sheets=workbooks, pages={}, links={})
    return push_to(None, space, options)


def push_to(
    connection: Connection | None, workspace: Workspace, options: PushOptions
) -> PushResult:
    """Push to a server. Without a connection, use the server that the commands would use."""
    with workspace.locked():
        stored_config = read_config(workspace)
        roster = Roster(workspace)
        prepared = prepare_push(workspace, stored_config, roster, options, to_server=True)
        config, batches = prepared.config, prepared.batches
        if config.blind:
            # The order of the benchmarks could reveal which is which.
            batches.sort(key=lambda batch: roster.alias(batch.name))
        new_links = people_with_new_links(config, roster, options)
        leavers = [roster.name_of(person) or person for person in options.remove]
        connection = connection or up_to_date_connection(workspace)
        with open_session(workspace, roster, connection) as server:
            history = PushHistory(server)
            history.require_up_to_date(take_over=options.take_over)
            if new_links and not server.has_guard:
                raise InputError(
                    "This server has no personal links, so --new-link has nothing to replace.",
                    place=server.client.url,
                    fix="Ask its administrator to close the account, or to change its password.",
                )
            record_earlier_attempts(workspace, stored_config, prepared, server)
            prepared.store(workspace, stored_config, roster)
            states = {batch.name: batch.state for batch in batches}
            guards = qualifications(workspace, config, states, states)
            practice = []
            for qualification in dict.fromkeys(guards.values()):
                practice += push_practice(server, config, history, qualification)
                afterwards = _OPENS_BY_ITSELF if server.has_guard else _NEEDS_A_PUSH
                report_newcomers(qualification, afterwards)
            pusher = BatchPusher(server, config, history)
            projects = [
                project
                for batch in batches
                for project in pusher.push(batch, guards.get(batch.name))
            ]
            pusher.remove_duplicates()
            for batch in batches:
                if batch.state.task == QUESTIONS:
                    projects += hand_on(server, config, history, batch, pusher.unpulled[batch.name])
            invitations = invite_team(server, config, new_links, leavers)
        for name in new_links:
            note(f"{name} has a new link. The old one no longer works, on any device.")
        _report_leavers(server, config, leavers, pusher.people_with_labels)
    return PushResult(
        invite_url=invitations.invite_url,
        projects=tuple(projects),
        sheets=(),
        pages=invitations.pages,
        links=invitations.links,
        practice=tuple(practice),
    )


def _report_leavers(
    server: ServerSession, config: Config, leavers: Sequence[str], people_with_labels: set[str]
) -> None:
    if not leavers:
        return
    people_with_labels = set(people_with_labels)
    for benchmark in config.benchmarks:
        for task in tasks_of(config.benchmarks[benchmark].task):
            log = read_log(server.workspace, benchmark, task.log_file)
            people_with_labels.update(items_by_rater(log))
    for name in leavers:
        sentences = [f"Removed {name}."]
        if name in people_with_labels:
            sentences.append("Their labels are kept.")
        if server.has_guard:
            sentences.append("Their link and their access have ended.")
        note(" ".join(sentences))
