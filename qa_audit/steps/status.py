"""`status`: how far the audit has come, and what to run next. It changes nothing."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from qa_audit.audit.load import basis_of_copy, stored_audit
from qa_audit.campaign.advice import (
    Advice,
    advice_during_labelling,
    advice_to_build,
    advice_to_review,
    advice_to_score_again,
    standings,
)
from qa_audit.campaign.mending.advice import advice_on_corrections
from qa_audit.campaign.mending.jobs import Tally
from qa_audit.campaign.pilots import command_for_main_round
from qa_audit.campaign.progress import BenchmarkProgress
from qa_audit.campaign.qualification.messages import describe_failure
from qa_audit.campaign.qualification.standing import FAILED, Standing, qualifications
from qa_audit.campaign.server.download import ServerSession, open_session, unpulled_entries
from qa_audit.campaign.server.invitations import page_path
from qa_audit.campaign.team import current_team, people_on_server
from qa_audit.model.building import QUESTIONS
from qa_audit.model.corrections import verified_corrections
from qa_audit.model.errors import AuditError, InputError, command_line, listing
from qa_audit.model.log import SET_ASIDE
from qa_audit.model.notices import silenced, warn
from qa_audit.model.outcomes.building import Stages
from qa_audit.model.outcomes.record import Record
from qa_audit.model.parameters import Parameters
from qa_audit.model.python_messages import python_api
from qa_audit.publishing.differences import signed_files, stale_files, without_release
from qa_audit.workspace.analysis import stored_results
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.contents import RESULTS, Contents
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.selection import chosen_of_any_task

if TYPE_CHECKING:
    from qa_audit.steps.verify import VerifyResult


@dataclass(frozen=True)
class RaterStatus:
    rater: str
    # False for someone who left, or whose ratings were imported.
    active: bool
    assigned: int
    rated: int
    # These two are None if the server was not asked.
    skipped: int | None
    unpulled: int | None
    seconds_per_item: float | None
    seconds_left: float | None
    last_label_at: str | None


@dataclass(frozen=True)
class BenchmarkStatus:
    name: str
    items: int | None
    assigned: int
    rated: int
    finished: bool
    # How many disputed items are decided, and how many wait in a review project.
    decided: int
    waiting: int
    annotators: tuple[RaterStatus, ...]
    # None until `fix` has been run.
    corrections: Tally | None = None
    # These two are for a benchmark that is being built. Only questions have stages.
    task: str | None = None
    stages: Stages | None = None


@dataclass(frozen=True)
class StatusResult(Record):
    # False if the figures are those of the last pull.
    live: bool
    benchmarks: tuple[BenchmarkStatus, ...]
    problems: tuple[str, ...]
    pages: dict[str, str]
    next: str | None
    why: str
    # How far each member of a team has come with the practice items, where there are any.
    qualification: tuple[Standing, ...] = ()


@python_api
def status(
    benchmarks: str | Sequence[str] = (),
    *,
    workspace: str | Path | None = None,
    offline: bool = False,
) -> StatusResult:
    """Show how far each annotator has come, and which command to run next. It changes nothing.

    Args:
        benchmarks: The names of the benchmarks to show. By default, all of them.
        workspace: The workspace's folder. By default, it is found from the current folder.
        offline: Do not ask the server, and show what was last pulled. That is also shown if the
            server does not answer.

    Returns:
        The progress of each benchmark and rater, any problems, and the next command.

    Example:
        >>> import qa_audit
        >>> reading = qa_audit.status("reading", offline=True).benchmarks[0]
        >>> reading.rated, reading.assigned, reading.finished
        (90, 90, True)
    """
    space = Workspace.open(workspace)
    config = read_config(space)
    names = chosen_of_any_task(config, benchmarks) if config.benchmarks or benchmarks else []
    live_progress = None if offline else _progress_on_server(space, config, names)
    all_progress = live_progress or _progress(space, config, names, None)
    pages = {name: page_path(space, name) for name in current_team(config)}
    advice = advice_during_labelling(space, config, all_progress)
    advice = advice or advice_on_corrections(all_progress)
    advice = advice or _advice_to_clean(space, config, all_progress)
    advice = advice or advice_to_build(all_progress)
    if not advice and all(progress.draft for progress in all_progress):
        advice = Advice(None, "The work is finished, and `build` has written all of it.")
    if not advice and all(progress.state.task for progress in all_progress):
        advice = Advice("qa-audit coverage", "Every extracted value has been checked.")
    advice = advice or _advice_after_labelling(space, config, all_progress)
    return StatusResult(
        live=live_progress is not None,
        benchmarks=tuple(map(_benchmark_status, all_progress)),
        problems=(
            *(problem for progress in all_progress for problem in progress.problems()),
            *(describe_failure(each) for each in standings(all_progress) if each.status == FAILED),
        ),
        pages={name: str(path) for name, path in pages.items() if os.access(path, os.R_OK)},
        next=advice.command,
        why=advice.reason,
        qualification=tuple(standings(all_progress)),
    )


def _progress(
    workspace: Workspace, config: Config, names: Sequence[str], server: ServerSession | None
) -> list[BenchmarkProgress]:
    guards = qualifications(workspace, config, names)
    if server:
        for qualification in dict.fromkeys(guards.values()):
            qualification.read_server(server)
    return [BenchmarkProgress(workspace, config, name, server, guards.get(name)) for name in names]


def _progress_on_server(
    workspace: Workspace, config: Config, names: Sequence[str]
) -> list[BenchmarkProgress] | None:
    """Ask the server. Return None if nothing was pushed to one, or if it does not answer."""
    sources = filter(None, map(config.practice_benchmark, names))
    states = (read_push_state(workspace, name) for name in [*names, *sources])
    if not any(people_on_server(state) for state in states if state):
        return None
    try:
        with open_session(workspace, Roster(workspace)) as server:
            return _progress(workspace, config, names, server)
    except InputError:
        raise
    except AuditError as error:
        warn(f"The server could not be asked, so this shows what was last pulled. {error}")
        return None


def _benchmark_status(progress: BenchmarkProgress) -> BenchmarkStatus:
    names = dict.fromkeys([*progress.owed, *sorted(progress.rated)])
    raters = tuple(_rater_status(progress, name) for name in names)
    assigned = sum(rater.assigned for rater in raters)
    rated = sum(rater.rated for rater in raters)
    has_stages = progress.state.task == QUESTIONS
    return BenchmarkStatus(
        name=progress.name,
        items=len(progress.items) or None,
        assigned=assigned,
        rated=rated,
        finished=0 < rated == assigned
        and not (progress.unrated_items or progress.later_work.ready),
        decided=len(progress.decisions),
        waiting=progress.undecided_count,
        annotators=raters,
        corrections=Tally.of(progress.cases) if progress.cases else None,
        task=progress.state.task,
        stages=progress.draft.stages if progress.draft and has_stages else None,
    )


def _rater_status(progress: BenchmarkProgress, rater: str) -> RaterStatus:
    later_work = progress.later_work
    ratings = [each for each in (*progress.ratings, *later_work.done) if each.rater == rater]
    items_left = len(progress.owed.get(rater, ())) + later_work.owed[rater]
    times = [rating.seconds for rating in ratings if rating.seconds]
    # The median is used, because a tab that is left open overnight counts as time on one item.
    seconds_per_item = median(times) if times else None
    seconds_left = None
    if not items_left:
        seconds_left = 0.0
    elif seconds_per_item is not None:
        seconds_left = round(seconds_per_item * items_left, 1)
    skipped = unpulled = None
    downloads = progress.downloads[progress.task].get(rater)
    if downloads is not None:
        skipped = sum(download.changes.skipped for download in downloads)
        unpulled = sum(entry.status != SET_ASIDE for entry in unpulled_entries(downloads))
    dates = [rating.at for rating in ratings]
    return RaterStatus(
        rater=rater,
        active=rater in progress.owed and rater in progress.team,
        assigned=len(ratings) + items_left,
        rated=len(ratings),
        skipped=skipped,
        unpulled=unpulled,
        seconds_per_item=seconds_per_item,
        seconds_left=seconds_left,
        last_label_at=max(dates, key=datetime.fromisoformat, default=None),
    )


def _advice_to_clean(
    workspace: Workspace, config: Config, benchmarks: Sequence[BenchmarkProgress]
) -> Advice | None:
    for benchmark in benchmarks:
        if verified_corrections(benchmark.cases):
            audit = stored_audit(workspace, config, benchmark.name, config.scale)
            if audit.release is None or audit.release.basis != basis_of_copy(audit):
                return Advice(
                    command_line(["qa-audit", "clean", benchmark.name]),
                    f"No copy of {benchmark.name} has all its verified corrections yet.",
                )
    return None


def _advice_after_labelling(
    workspace: Workspace, config: Config, benchmarks: Sequence[BenchmarkProgress]
) -> Advice:
    stored = stored_results(workspace)
    if stored is None:
        return Advice("qa-audit score", "Every rating is in.")
    if not config.main_benchmarks:
        return Advice(
            command_for_main_round(workspace, config, config.audited[0]),
            "The pilot is finished. Revise the guidelines and their translations where the raters "
            "disagreed, and then draw the main sample.",
        )
    contents = Contents(workspace)
    signatures = dict(signed_files(workspace))
    signature = str(stored[0]["signature"])
    if not contents.has_current_results and _results_have_changed(workspace, config, *stored):
        return advice_to_score_again(stored[1])
    # A catalogue's files have a signature of their own.
    audit_files = {name: each for name, each in signatures.items() if "|metric:" in each}
    may_be_current = signatures and not stale_files(audit_files, [signature])
    if may_be_current and (contents.has_current_exports or _verify(workspace).ok):
        return Advice(None, "The audit is finished, and analysis/ is up to date.")
    lost_files = [
        name for name in contents.missing_files + contents.edited_files if name != RESULTS
    ]
    if lost_files:
        reason = f"These exported files are missing or were changed: {listing(lost_files, 5)}."
        return Advice("qa-audit export", reason)
    unresolved = {
        row["name"]: row["consensus"]["unresolved"]
        for row in stored[0]["benchmarks"]
        if row["sampled"] and row["consensus"]["unresolved"]
    }
    return advice_to_review(config, unresolved, benchmarks) or Advice(
        "qa-audit export", "The results are ready."
    )


def _results_have_changed(
    workspace: Workspace, config: Config, stored: dict[str, Any], parameters: Parameters
) -> bool:
    from qa_audit.audit.results import scale_for, signature_of

    scale = scale_for(config, parameters)
    with silenced():
        audits = [stored_audit(workspace, config, name, scale) for name in config.main_benchmarks]
    signature = signature_of(audits, parameters)
    if without_release(signature) != without_release(str(stored["signature"])):
        return True
    return any(difference.file == RESULTS for difference in _verify(workspace).differences)


def _verify(workspace: Workspace) -> "VerifyResult":
    """Compute everything again. That is slow, so it is left for when the checksums differ."""
    from qa_audit.steps.verify import verify

    return verify(workspace=workspace.root)
