"""`model judge`: have a model apply the guidelines, as a signal for `sample --suspects`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from qa_audit.audit.findings import compare_verdicts
from qa_audit.audit.source_copy import has_sampled_rows
from qa_audit.inference.generation.choose import GeneratorFlags
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.errors import InputError
from qa_audit.model.outcomes.probes import JudgeResult
from qa_audit.model.python_messages import python_api
from qa_audit.model.view import KEY_STYLES
from qa_audit.probes.judging import judge
from qa_audit.probes.subjects import Subject, Surroundings, check_limit
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_sample


@python_api
def model_judge(
    sources: str | Path | Sequence[str | Path] = (),
    *,
    model: str,
    sampled_only: bool = False,
    keys: str | None = None,
    limit: int | None = None,
    endpoint: str | None = None,
    concurrency: int = 4,
    timeout: float = 120,
    max_tokens: int | None = None,
    fresh: bool = False,
    workspace: str | Path | None = None,
) -> JudgeResult:
    """Have a model label every item by the guidelines. Its verdicts never count as ratings.

    Args:
        sources: Files, or names of benchmarks. By default, all the workspace's benchmarks.
        model: The model's id on the hub, its folder, or its name at the endpoint.
        sampled_only: Judge only the sample, to see first how far the model agrees with speakers.
        keys: How the answer key points to an option, such as "from-0".
        limit: Judge only the first items.
        endpoint: An OpenAI-compatible server that is to run the model. It is sent your text. Its
            key is read from the environment variable QA_AUDIT_API_KEY.
        concurrency: How many requests the endpoint gets at a time.
        timeout: How many seconds the endpoint has for one request.
        max_tokens: The longest reply.
        fresh: Ask again, even where the cache has a reply.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards, and made in the current folder if there is none.

    Returns:
        For each benchmark, the file of verdicts, and their agreement with the speakers' consensus.

    Example:
        Here `endpoint` is a server's address, such as "http://localhost:8000/v1".

        >>> import qa_audit
        >>> result = qa_audit.model_judge("science-quiz", model="my-model", endpoint=endpoint)
        >>> result.benchmarks[0].items
        36
    """
    check_choice("--keys", keys, KEY_STYLES)
    check_limit(limit)
    flags = GeneratorFlags(model, endpoint, concurrency, timeout, max_tokens, fresh)
    generator = flags.open()
    surroundings = Surroundings.find(workspace, create=True)
    space, config = surroundings.workspace, surroundings.config
    assert space is not None
    assert config is not None
    if not config.scale.ordered:
        raise InputError(
            "The labels have no order, so they cannot say how suspect an item is.",
            fix="List them in qa-audit.toml with the worst first, and remove `ordered = false`.",
        )
    subjects = [
        _rows_to_judge(space, subject.with_keys(keys), sampled_only=sampled_only).first(limit)
        for subject in surroundings.open_all(as_tuple(sources))
    ]
    judged = []
    for subject in subjects:
        measured = judge(space, config, subject, generator, max_tokens)
        judged.append(compare_verdicts(space, config, measured))
    return JudgeResult(tuple(judged))


def _rows_to_judge(workspace: Workspace, subject: Subject, *, sampled_only: bool) -> Subject:
    subject.require_text_only()
    sample = read_sample(workspace, subject.name)
    if sample and not has_sampled_rows(subject.source, sample):
        raise InputError(
            "The source is not what was sampled, so the verdicts could not be compared.",
            place=subject.source.place,
            fix="Restore the source, or sample the new version under another name.",
        )
    if not sampled_only:
        return subject
    if sample is None:
        raise InputError(f"{subject.name} has no sample.", fix="Leave out --sampled-only.")
    return replace(subject, rows={item.row: item.fields for item in sample.items})
