"""`push`: hand out the sampled items, in Label Studio projects or in workbooks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.campaign.batch import Batch, prepare_push
from qa_audit.campaign.offline.hand_out import PushedSheet, push_sheets
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.server.connection import up_to_date_connection
from qa_audit.campaign.server.download import (
    DownloadedProject,
    ServerSession,
    open_session,
    unpulled_entries,
)
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.invitations import invite_team
from qa_audit.campaign.server.upload import ProjectUploader
from qa_audit.campaign.team import (
    people_with_new_links,
)
from qa_audit.labelstudio.tasks import SyncResult, is_touched, item_of, task_data
from qa_audit.labelstudio.transport import Connection
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.log import items_by_rater
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.record import Record
from qa_audit.tasks.registry import TASKS
from qa_audit.tasks.verdict import VERDICT
from qa_audit.views.html import item_html
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.editing import record_team
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class PushedProject:
    benchmark: str
    # The email. It is None in a clone of the workspace, because emails are not kept in git.
    annotator: str | None
    rater: str
    project_id: int
    url: str
    tasks: int
    added: int
    # The benchmark's name as annotators see it.
    shown_as: str


@dataclass(frozen=True)
class PushResult(Record):
    invite_url: str | None
    projects: tuple[PushedProject, ...]
    sheets: tuple[PushedSheet, ...]
    # Each annotator's page of links.
    pages: dict[str, str]
    # Each person's personal link. Only a server that qa-audit started has them.
    links: dict[str, str]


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
        gold_column: The column of that file that holds the known labels.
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
        config, batches = prepare_push(workspace, stored_config, roster, options, to_server=True)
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
            roster.save()
            record_team(workspace, stored_config, config)
            pusher = _Pusher(server, config, history)
            projects = [project for batch in batches for project in pusher.push(batch)]
            pusher.uploader.remove_duplicates()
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
    )


class _Pusher:
    def __init__(self, server: ServerSession, config: Config, history: PushHistory) -> None:
        self.uploader = ProjectUploader(server, config, VERDICT, history)
        # Everyone who has rated an item of the pushed benchmarks, whether it was pulled or not.
        self.people_with_labels: set[str] = set()
        self._server = server
        self._config = config

    def push(self, batch: Batch) -> list[PushedProject]:
        """Share out one benchmark's items, and upload each annotator's project."""
        progress(f"Pushing {batch.name}")
        server = self._server
        state = batch.state
        online_raters = list(filter(server.roster.knows, self._config.team_of(batch.name)))
        state.raters = list(dict.fromkeys([*state.raters, *online_raters]))
        log = read_log(server.workspace, batch.name, VERDICT.log_file)
        downloads = {
            rater: server.download(
                VERDICT, batch.name, rater, state=state, items=batch.views, log=log
            )
            for rater in state.raters
        }
        # Labels that nobody has pulled yet are finished work too.
        unpulled = [entry for rater in downloads for entry in unpulled_entries(downloads[rater])]
        rated = items_by_rater(log + unpulled)
        self.people_with_labels.update(rated)
        begun = {rater: _begun_items(downloads[rater]) for rater in downloads}
        batch.share_out(server.workspace, self._config, rated, begun)
        self.uploader.record_push(batch, state.assigned)
        self.uploader.update_titles(batch)
        self._report_missing_workbooks(batch)
        html = {item: item_html(view) for item, view in batch.views.items()}
        projects = []
        for rater in online_raters:
            if state.assigned[rater] or downloads[rater]:
                rated_items = rated.get(rater, set())
                projects.append(self._upload(batch, rater, downloads[rater], html, rated_items))
            else:
                note(f"{batch.name}, {rater}: no item is left to give, so there is no project.")
        return projects

    def _upload(
        self,
        batch: Batch,
        rater: str,
        downloads: Sequence[DownloadedProject],
        html: dict[str, str],
        rated_items: Collection[str],
    ) -> PushedProject:
        queue = batch.state.assigned[rater]
        wanted = [
            task_data(item, html[item], number, len(queue)) for number, item in enumerate(queue, 1)
        ]
        project, result = self.uploader.upload(batch, rater, downloads, wanted, rated_items)
        _report_changed_views(f"{batch.name}, {rater}", result)
        return PushedProject(
            benchmark=batch.name,
            annotator=self._server.roster.email_of(rater),
            rater=rater,
            project_id=project.id,
            url=self._server.client.labelling_url(project.id),
            tasks=result.tasks,
            added=result.added,
            shown_as=self.uploader.shown_name(batch),
        )

    def _report_missing_workbooks(self, batch: Batch) -> None:
        state = batch.state
        for rater in self._config.team_of(batch.name):
            new_items = set(state.assigned[rater]) - set(state.in_workbooks.get(rater, ()))
            if new_items and not self._server.roster.knows(rater):
                note(
                    f"{batch.name}: {rater} has new items and no email. Run `qa-audit push "
                    "--sheets` to write them to a workbook."
                )


def _begun_items(downloads: Sequence[DownloadedProject]) -> set[str]:
    return {
        item_of(server_task)
        for download in downloads
        for server_task in download.server_tasks
        if is_touched(server_task)
    }


def _report_changed_views(whose: str, result: SyncResult) -> None:
    if result.redrawn:
        note(f"{whose}: updated the view of {count(result.redrawn, 'unlabelled item')}.")
    if result.outdated:
        warn(
            f"{whose}: there {'is' if len(result.outdated) == 1 else 'are'} "
            f"{count(len(result.outdated), 'label')} given to an earlier view of the item: "
            f"{listing(result.outdated, 5)}. Such labels still count. If that view was "
            "misleading, delete those annotations in Label Studio, then pull and push."
        )


def _report_leavers(
    server: ServerSession, config: Config, leavers: Sequence[str], people_with_labels: set[str]
) -> None:
    if not leavers:
        return
    people_with_labels = set(people_with_labels)
    for benchmark in config.benchmarks:
        for task in TASKS:
            log = read_log(server.workspace, benchmark, task.log_file)
            people_with_labels.update(items_by_rater(log))
    for name in leavers:
        sentences = [f"Removed {name}."]
        if name in people_with_labels:
            sentences.append("Their labels are kept.")
        if server.has_guard:
            sentences.append("Their link and their access have ended.")
        note(" ".join(sentences))
