"""`review`: send disputed items to an adjudicator. `pull` brings the decisions back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.load import Audit, stored_audit
from qa_audit.campaign.batch import Batch
from qa_audit.campaign.language_teams import (
    warn_if_adjudicator_has_other_languages,
    warn_of_second_languages,
    with_adjudicator,
)
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.preparation import prepare_batches
from qa_audit.campaign.renamed_people import renamed_person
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
from qa_audit.campaign.team import push_states, raters_in_logs
from qa_audit.labelstudio.tasks import TaskData, item_of, remove_spare_tasks, task_data
from qa_audit.model.arguments import as_tuple
from qa_audit.model.consensus import RatedItem, disputed_items, latest_decisions
from qa_audit.model.errors import InputError, command_line, count, listing
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.record import Record
from qa_audit.model.scale import Scale
from qa_audit.model.words import Words
from qa_audit.tasks.review import REVIEW
from qa_audit.views.html import item_html, opinions_html
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.editing import record_team
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import write_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class ReviewedBenchmark:
    benchmark: str
    disputed: int
    decided: int
    # Disputed items that wait in the project, and how many of them were sent now.
    waiting: int
    added: int
    project_id: int | None
    url: str | None
    shown_as: str
    # The short name of the person who decides.
    adjudicator: str


@dataclass(frozen=True)
class ReviewResult(Record):
    # If the benchmarks have several adjudicators, this, `page` and `link` are the first one's.
    adjudicator: str
    invite_url: str | None
    page: str | None
    benchmarks: tuple[ReviewedBenchmark, ...]
    # The adjudicator's personal link. Only a server that qa-audit started has one.
    link: str | None
    # The page and the personal link of each adjudicator, by short name.
    pages: dict[str, str]
    links: dict[str, str]


def review(
    benchmarks: str | Sequence[str] = (),
    *,
    adjudicator: str | None = None,
    language: str | None = None,
    limit: int | None = None,
    unresolved: bool = False,
    take_over: bool = False,
    workspace: str | Path | None = None,
) -> ReviewResult:
    """Send the items on which the raters disagree to an adjudicator, the worst first.

    Items that are already decided are not sent again. `pull` downloads the decisions.

    Args:
        benchmarks: The names of the benchmarks to review. By default, all of them.
        adjudicator: Who decides, as `EMAIL` or `NAME=EMAIL`. By default, it is the last
            adjudicator, or else the owner of the server's token. A language with a team of its
            own has its own adjudicator too.
        language: Review only the benchmarks in this language.
        limit: Send at most this many items of each benchmark.
        unresolved: Send only the items on which no label has a majority.
        take_over: Go on although another copy of the workspace has pushed changes that this one
            lacks. It is for a copy that is lost, since its changes are undone.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The adjudicator's link, and how many items of each benchmark are disputed and waiting.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.review("reading", adjudicator="judge@example.org", limit=2)
        >>> result.adjudicator, result.benchmarks[0].waiting
        ('judge@example.org', 2)
    """
    if limit is not None and limit < 1:
        raise InputError(f"--limit cannot be {limit}.", fix="Give a limit of 1 or more.")
    space = Workspace.open(workspace)
    with space.locked():
        stored_config = read_config(space)
        roster = Roster(space)
        if error := renamed_person(stored_config, roster, push_states(space, stored_config)):
            raise error
        options = PushOptions(as_tuple(benchmarks), language=language)
        batches = prepare_batches(space, stored_config, options)
        if not adjudicator:
            batches = _with_an_adjudicator(stored_config, batches)
        audits = [
            stored_audit(space, stored_config, batch.name, stored_config.scale) for batch in batches
        ]
        if not any(audit.entries for audit in audits):
            raise InputError(
                "There are no ratings to review.",
                fix="Run `qa-audit pull` or `qa-audit import` first.",
            )
        with open_session(space, roster, up_to_date_connection(space)) as server:
            history = PushHistory(server)
            history.require_up_to_date(take_over=take_over)
            config = _with_adjudicators(server, stored_config, batches, adjudicator)
            roster.save()
            record_team(space, stored_config, config)
            warn_of_second_languages(stored_config, config)
            uploader = ProjectUploader(server, config, REVIEW, history)
            results = tuple(
                _send_disputes(
                    uploader,
                    batch,
                    audit,
                    config.adjudicator_of(batch.name) or "",
                    limit,
                    unresolved,
                )
                for batch, audit in zip(batches, audits, strict=True)
            )
            uploader.remove_duplicates()
            invitations = invite_team(server, config)
    names = [result.adjudicator for result in results]
    return ReviewResult(
        adjudicator=roster.email_of(names[0]) or names[0],
        invite_url=invitations.invite_url,
        page=invitations.pages.get(names[0]),
        benchmarks=results,
        link=invitations.links.get(names[0]),
        pages={name: page for name, page in invitations.pages.items() if name in names},
        links={name: link for name, link in invitations.links.items() if name in names},
    )


def _with_an_adjudicator(config: Config, batches: Sequence[Batch]) -> list[Batch]:
    """Leave out the benchmarks whose language has a team, but nobody to decide its disputes."""
    lacking = [
        batch.name
        for batch in batches
        if config.needs_own_adjudicator(batch.name) and not config.adjudicator_of(batch.name)
    ]
    if lacking:
        cause = f"There is no adjudicator for the language of {listing(lacking)}."
        command = command_line(["qa-audit", "review", lacking[0], "--adjudicator", "EMAIL"])
        fix = f"Name a speaker of each language, as in `{command}`."
        if len(lacking) == len(batches):
            raise InputError(cause, fix=fix)
        warn(f"{cause} {fix}")
    return [batch for batch in batches if batch.name not in lacking]


def _with_adjudicators(
    server: ServerSession, config: Config, batches: Sequence[Batch], named_person: str | None
) -> Config:
    """Return the settings in which each of the benchmarks has an adjudicator with an account."""
    benchmarks_by_person: dict[str, list[str]] = {}
    for batch in batches:
        person = named_person or config.adjudicator_of(batch.name)
        person = person or server.client.token_owner_email()
        benchmarks_by_person.setdefault(person, []).append(batch.name)
    for person, benchmarks in benchmarks_by_person.items():
        name = person
        if not server.roster.knows(name):
            earlier_raters = raters_in_logs(server.workspace, config)
            name = server.roster.enrol(person, earlier_raters, flag=REVIEW.person_flag)
        changed = [each for each in benchmarks if config.adjudicator_of(each) != name]
        config = with_adjudicator(config, changed, name)
    warn_if_adjudicator_has_other_languages(config, [batch.name for batch in batches])
    return config


def _send_disputes(
    uploader: ProjectUploader,
    batch: Batch,
    audit: Audit,
    adjudicator: str,
    limit: int | None,
    unresolved: bool,
) -> ReviewedBenchmark:
    progress(f"Sending the disputes of {batch.name}")
    server = uploader.server
    scale = audit.ratings.scale
    log = read_log(server.workspace, batch.name, REVIEW.log_file)
    downloads = {
        person: server.download(
            REVIEW, batch.name, person, state=batch.state, items=batch.views, log=log
        )
        for person in dict.fromkeys([*batch.state.adjudicators, adjudicator])
    }
    unpulled = [entry for person in downloads for entry in unpulled_entries(downloads[person])]
    decisions = latest_decisions(log + unpulled)
    disputes = disputed_items(audit.rated_items(), scale.labels)
    to_send = [dispute for dispute in disputes if dispute.item not in decisions]
    if unresolved:
        to_send = [dispute for dispute in to_send if not dispute.majority]
    to_send = _safe_to_show(batch.name, to_send, audit, adjudicator)[:limit]
    uploader.record_push(batch, [dispute.item for dispute in to_send])
    # Earlier adjudicators lose the items that they have not begun.
    for person in downloads:
        if person != adjudicator:
            for download in downloads[person]:
                remove_spare_tasks(
                    server.client, download.project.id, download.server_tasks, batch.views
                )
    summary = ReviewedBenchmark(
        benchmark=batch.name,
        disputed=len(disputes),
        decided=sum(dispute.item in decisions for dispute in disputes),
        waiting=len(to_send),
        added=0,
        project_id=None,
        url=None,
        shown_as=uploader.shown_name(batch),
        adjudicator=adjudicator,
    )
    if not to_send and not downloads[adjudicator]:
        return summary
    batch.state.adjudicators = list(downloads)
    write_push_state(server.workspace, batch.name, batch.state)
    html = {
        dispute.item: _opinions(dispute, scale, batch.words)
        + item_html(batch.views[dispute.item], batch.words)
        for dispute in to_send
    }
    decided_items = {item for item, decision in decisions.items() if decision.rater == adjudicator}
    queue = _queue(downloads[adjudicator], html, decided_items, batch.words)
    project, result = uploader.upload(batch, adjudicator, downloads[adjudicator], queue)
    url = server.client.labelling_url(project.id)
    return replace(summary, added=result.added, project_id=project.id, url=url)


def _queue(
    downloads: Sequence[DownloadedProject],
    html: dict[str, str],
    decided_items: Collection[str],
    words: Words,
) -> list[TaskData]:
    """Return what the project should hold: the items to send, and those its owner has decided.

    The server shows tasks in their order of arrival, so the items are numbered in that order.
    """
    server_tasks = downloads[0].server_tasks if downloads else []
    data_on_server = {
        item_of(server_task): server_task["data"]
        for server_task in sorted(server_tasks, key=lambda server_task: server_task["id"])
    }
    candidates = dict.fromkeys([*data_on_server, *html])
    items = [item for item in candidates if item in html or item in decided_items]
    return [
        task_data(item, html[item], number, len(items), words)
        if item in html
        else data_on_server[item]
        for number, item in enumerate(items, 1)
    ]


def _safe_to_show(
    name: str, disputes: Sequence[RatedItem], audit: Audit, adjudicator: str
) -> list[RatedItem]:
    """Leave out the items that the adjudicator must still rate without seeing others' labels."""
    owed_by_adjudicator = audit.owed.get(adjudicator, set())
    safe = [dispute for dispute in disputes if dispute.item not in owed_by_adjudicator]
    if len(safe) < len(disputes):
        note(
            f"{name}: held back {count(len(disputes) - len(safe), 'item')} that {adjudicator} "
            "must first rate independently."
        )
    owed_by_anyone = set[str]().union(*audit.owed.values())
    if unfinished := sum(dispute.item in owed_by_anyone for dispute in safe):
        warn(
            f"{name}: a rating is still to come on {count(unfinished, 'disputed item')}. The "
            "people who will rate them must not open the review project."
        )
    return safe


def _opinions(item: RatedItem, scale: Scale, words: Words) -> str:
    """Return the raters' answers as HTML, worst first. A fixed order would reveal who gave each."""
    names = {error.code: words.error_name(error) for error in scale.error_types}
    opinions = [
        (rating.label or "", [names.get(code, code) for code in rating.errors], rating.comment)
        for rating in item.ratings
    ]
    opinions.sort(key=lambda opinion: (scale.labels.index(opinion[0]), opinion[1:]))
    return opinions_html(opinions, words)
