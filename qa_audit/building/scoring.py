"""What `score` computes for the tasks spans and questions."""

from collections.abc import Sequence
from pathlib import Path

from qa_audit.audit.building.draft_set import DraftSet, read_draft_set
from qa_audit.model.building import QUESTIONS
from qa_audit.model.errors import InputError
from qa_audit.model.outcomes.building import QuestionsProgress, SpanAgreement, TaskResults
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.parameters import Parameters
from qa_audit.readers.spans.read import SpanOptions, read_spans
from qa_audit.stats.proportions import wilson
from qa_audit.stats.spans import span_agreement
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace


def score_files(paths: Sequence[Path], options: SpanOptions, parameters: Parameters) -> TaskResults:
    resamples, seed = parameters.resamples, parameters.seed
    benchmarks = read_spans(paths, options).items()
    agreements = tuple(span_agreement(name, items, resamples, seed) for name, items in benchmarks)
    return TaskResults(agreements, resamples, seed)


def score_drafts(
    workspace: Workspace, config: Config, task: str | None, parameters: Parameters
) -> TaskResults:
    """Score the benchmarks that have this task, or with None, all that are being built."""
    names = [name for name, its_task in config.being_built.items() if task in (None, its_task)]
    if not names:
        raise InputError(
            f"No benchmark in the workspace has the task {task}.",
            fix=f"Start one with `qa-audit sample FILE --task {task}`.",
        )
    drafts = (read_draft_set(workspace, config, name) for name in names)
    benchmarks = tuple(_score_draft(draft, parameters) for draft in drafts)
    return TaskResults(benchmarks, parameters.resamples, parameters.seed)


def _score_draft(draft: DraftSet, parameters: Parameters) -> SpanAgreement | QuestionsProgress:
    if draft.settings.task != QUESTIONS:
        return span_agreement(draft.name, draft.marked_texts, parameters.resamples, parameters.seed)
    stages = draft.stages
    tried = stages.answerable + stages.unanswerable
    share = wilson(stages.answerable / tried, tried, tried) if tried else Estimate()
    return QuestionsProgress(draft.name, stages, share)
