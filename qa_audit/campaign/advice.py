"""Choosing the next command to run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from qa_audit.campaign.drift import scale_change
from qa_audit.campaign.language_teams import (
    benchmarks_without_speakers,
    command_for_team,
)
from qa_audit.campaign.progress import BenchmarkProgress
from qa_audit.campaign.qualification.standing import FAILED, Standing
from qa_audit.campaign.renamed_people import renamed_person
from qa_audit.campaign.server.history import BEHIND, CATCH_UP, PushHistory
from qa_audit.campaign.server.local import (
    ELSEWHERE,
    HOW_TO_CONNECT,
    MOVED,
    URL_VARIABLE,
    LocalServer,
)
from qa_audit.campaign.team import push_states
from qa_audit.model.building import SPANS
from qa_audit.model.errors import command_line, count, listing
from qa_audit.model.parameters import Parameters
from qa_audit.workspace.builds import basis_of_last_build
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class Advice:
    # None if no command would help.
    command: str | None
    reason: str


def advice_during_labelling(
    workspace: Workspace, config: Config, benchmarks: Sequence[BenchmarkProgress]
) -> Advice | None:
    """Return the most urgent next step, or None if every answer is in the workspace."""
    if not benchmarks:
        return Advice("qa-audit sample FILE", "There are no benchmarks yet.")
    local_server = LocalServer(workspace)
    if local_server.was_moved():
        return Advice("qa-audit server start", f"{MOVED} Restart it.")
    server = benchmarks[0].server
    if server and PushHistory(server).unknown_ids():
        return Advice("git pull", f"{BEHIND} {CATCH_UP}")
    if error := renamed_person(config, Roster(workspace), push_states(workspace, config)):
        return Advice(None, str(error))
    if unpulled := sum(benchmark.unpulled_count for benchmark in benchmarks):
        is_for_fix = unpulled == sum(benchmark.unpulled_for_fix for benchmark in benchmarks)
        return Advice(
            "qa-audit fix" if is_for_fix else "qa-audit pull",
            f"The server has {count(unpulled, 'answer')} that you have not pulled.",
        )
    for benchmark in benchmarks:
        if scale_change(benchmark.name, benchmark.state, config):
            settings = "task and the tags" if config.benchmarks[benchmark.name].task else "scale"
            return Advice(None, f"Put the {settings} in {CONFIG} back to what was pushed.")
    unsampled = [
        benchmark.name for benchmark in benchmarks if not (benchmark.sample or benchmark.ratings)
    ]
    if unsampled:
        return Advice("qa-audit sample", f"There is no sample of {listing(unsampled)}.")
    is_stopped = not (os.environ.get(URL_VARIABLE) or local_server.running_process())
    is_elsewhere = is_stopped and local_server.is_elsewhere()
    is_stopped = is_stopped and not is_elsewhere
    advice = _advice_to_push(config, benchmarks, is_stopped)
    advice = advice or _advice_on_failures(benchmarks) or _advice_to_wait(benchmarks, is_stopped)
    if advice and is_elsewhere:
        return Advice(advice.command, f"{advice.reason} {ELSEWHERE} {HOW_TO_CONNECT}")
    return advice


def _advice_to_push(
    config: Config, benchmarks: Sequence[BenchmarkProgress], server_is_stopped: bool
) -> Advice | None:
    reasons = (
        (benchmark, reason) for benchmark in benchmarks for reason in benchmark.reasons_to_push()
    )
    benchmark, reason = next(reasons, (None, None))
    if benchmark is None:
        if any(benchmark.lacks_workbooks() for benchmark in benchmarks):
            return Advice("qa-audit push --sheets", "Some assigned items are in no workbook yet.")
        return None
    need = f"You need to push, because {reason}."
    uses_server = any(benchmark.state.raters for benchmark in benchmarks)
    uses_workbooks = any(benchmark.state.in_workbooks for benchmark in benchmarks)
    sheets = " --sheets" if uses_workbooks and not (uses_server or benchmark.draft) else ""
    if server_is_stopped and not sheets:
        return Advice("qa-audit server start", f"{need} Start the server first.")
    if teamless := benchmarks_without_speakers(benchmark.workspace, config):
        return Advice(
            command_for_team(teamless[0]) + sheets,
            f"There is no team for the language of {listing(teamless)}. Name the people who speak "
            "it, so that nobody gets items in another language.",
        )
    if not benchmark.team and not sheets:
        return Advice("qa-audit push --annotator EMAIL", need)
    return Advice(f"qa-audit push{sheets}", need)


def standings(benchmarks: Sequence[BenchmarkProgress]) -> list[Standing]:
    """Return the standing of everyone whose work is guarded by practice items, once each."""
    each_standing = (
        benchmark.qualification.standing(person)
        for benchmark in benchmarks
        if benchmark.qualification
        for person in benchmark.team
    )
    return list(dict.fromkeys(each_standing))


def _advice_on_failures(benchmarks: Sequence[BenchmarkProgress]) -> Advice | None:
    """Return advice if the only work that is left is that of people who failed the practice."""
    failed = {each.rater: each.benchmark for each in standings(benchmarks) if each.status == FAILED}
    owing = {rater for benchmark in benchmarks for rater, items in benchmark.owed.items() if items}
    if not owing or not owing <= failed.keys():
        return None
    benchmark = failed[min(owing)]
    uses_workbooks = any(min(owing) in each.state.in_workbooks for each in benchmarks)
    command = command_line(["qa-audit", "push", benchmark, "--qualify", "FILE"])
    return Advice(
        f"{command} --sheets" if uses_workbooks else command,
        f"The rest of the work is held back for {listing(sorted(owing))}, who did not pass.",
    )


def advice_to_build(benchmarks: Sequence[BenchmarkProgress]) -> Advice | None:
    """Return what is left to do for the benchmarks that are being built, once the work is in."""
    for benchmark in benchmarks:
        draft, name = benchmark.draft, benchmark.name
        if draft and draft.settings.task == SPANS and draft.undecided:
            return Advice(
                command_line(["qa-audit", "review", name]),
                f"The annotators differ on {count(len(draft.undecided), 'item')} of {name}. "
                "`build` leaves those out until they are settled.",
            )
        if draft and basis_of_last_build(benchmark.workspace, name) != draft.basis:
            return Advice(command_line(["qa-audit", "build", name]), f"The work on {name} is in.")
    return None


def advice_to_score_again(parameters: Parameters) -> Advice:
    """Keep the parts and the overall row of the last `score`, which a plain one would drop."""
    words = ["qa-audit", "score", *(word for field in parameters.by for word in ("--by", field))]
    if parameters.overall:
        words.append("--overall")
    return Advice(command_line(words), "The ratings or the settings have changed since `score`.")


def advice_to_review(
    config: Config, disputed: Mapping[str, int], benchmarks: Sequence[BenchmarkProgress]
) -> Advice | None:
    """`disputed` has the number of items without a consensus, for each benchmark that has any."""
    if not disputed:
        return None
    words = ["qa-audit", "review"]
    for name in disputed:
        if config.needs_own_adjudicator(name) and not config.adjudicator_of(name):
            words += [name, "--adjudicator", "EMAIL"]
            break
    states = [benchmark.state for benchmark in benchmarks]
    if any(state.in_workbooks for state in states) and not any(state.raters for state in states):
        if "--adjudicator" not in words and not config.adjudicator_of(next(iter(disputed))):
            words += ["--adjudicator", "EMAIL"]
        words = [*("NAME" if word == "EMAIL" else word for word in words), "--sheets"]
    unresolved = sum(disputed.values())
    return Advice(
        command_line(words),
        f"There is no consensus on {count(unresolved, 'item')}. To finish without a review, run "
        "`qa-audit export`.",
    )


def _advice_to_wait(
    benchmarks: Sequence[BenchmarkProgress], server_is_stopped: bool
) -> Advice | None:
    owed_count = sum(len(items) for benchmark in benchmarks for items in benchmark.owed.values())
    owed_count += sum(benchmark.later_work.owed.total() for benchmark in benchmarks)
    if not owed_count:
        if undecided := sum(benchmark.undecided_count for benchmark in benchmarks):
            uses_server = any(benchmark.state.adjudicators for benchmark in benchmarks)
            return Advice(
                "qa-audit pull" if uses_server else "qa-audit import FILE",
                f"The adjudicator has {count(undecided, 'item')} left to decide.",
            )
        return None
    noun = "answer" if any(benchmark.state.task for benchmark in benchmarks) else "rating"
    work_left = f"The annotators have {count(owed_count, noun)} left to give."
    on_server = {rater for benchmark in benchmarks for rater in benchmark.state.raters}
    for benchmark in benchmarks:
        if benchmark.qualification:
            on_server.update(benchmark.qualification.state.trainees)
    owing = {rater for each in benchmarks for rater in each.owed if each.owed[rater]}
    if owing and owing.isdisjoint(on_server):
        return Advice(
            "qa-audit import FILE...", f"{work_left} Import the workbooks when they come back."
        )
    if server_is_stopped:
        return Advice(
            "qa-audit server start", f"{work_left} They cannot work while the server is stopped."
        )
    return Advice("qa-audit pull", f"{work_left} You can pull at any time.")
