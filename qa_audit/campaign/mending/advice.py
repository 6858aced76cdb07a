"""Choosing the next command while items are being corrected."""

from collections.abc import Sequence

from qa_audit.campaign.advice import Advice
from qa_audit.campaign.progress import BenchmarkProgress
from qa_audit.model.corrections import Stage
from qa_audit.model.errors import command_line, count, listing
from qa_audit.tasks.mending import CORRECTION, VERIFICATION


def advice_on_corrections(benchmarks: Sequence[BenchmarkProgress]) -> Advice | None:
    """Return what to hand on, or else what to wait for. None means that nothing is under way."""
    waiting = None
    for benchmark in benchmarks:
        settings = benchmark.config.benchmarks[benchmark.name]
        if settings.task:
            continue
        state = benchmark.state
        on_server = state.is_mended_on_a_server
        in_workbooks = not on_server and bool(state.other_workbooks or state.in_workbooks)
        command = ["qa-audit", "fix", benchmark.name, *(["--sheets"] if in_workbooks else [])]
        to_correct = {case.next_attempt for case in benchmark.cases if case.needs_correcting}
        to_verify = {
            case.proposal.key
            for case in benchmark.cases
            if case.proposal and case.stage == Stage.TO_VERIFY
        }
        if to_verify and not settings.verifier:
            return Advice(
                command_line([*command, "--verifier", "WHO"]),
                f"A second speaker must verify {count(len(to_verify), 'correction')}.",
            )
        # Someone who takes corrections from a table may never name a corrector.
        work = {CORRECTION: to_correct if settings.corrector else set(), VERIFICATION: to_verify}
        for task, keys in work.items():
            unsent = keys - benchmark.handed_out(task)
            if unsent and (benchmark.server or not on_server):
                return Advice(
                    command_line(command),
                    f"In {benchmark.name}, hand on {count(len(unsent), 'item')} for {task.name}.",
                )
            if keys and waiting is None:
                people = listing(task.current_people(benchmark.config, benchmark.name))
                waiting = Advice(
                    "qa-audit import FILE" if in_workbooks else command_line(command),
                    f"{benchmark.name} is waiting for the {task.name} of "
                    f"{count(len(keys), 'item')} by {people}. Go on when answers have come in.",
                )
    return waiting
