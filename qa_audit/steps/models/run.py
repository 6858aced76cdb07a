"""`model run`: have a model answer a benchmark, and write its result on each item."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from qa_audit.catalogue.languages.index import language_index
from qa_audit.inference.generation.base import Generator
from qa_audit.inference.generation.choose import GeneratorFlags
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.errors import InputError
from qa_audit.model.measurements import RunMeasurement
from qa_audit.model.notices import silenced
from qa_audit.model.outcomes.probes import RunResult
from qa_audit.model.parameters import check_seed
from qa_audit.model.python_messages import python_api
from qa_audit.model.view import KEY_STYLES, ViewSpec
from qa_audit.probes.prompting.answering import (
    MONOLINGUAL,
    PROMPTINGS,
    TRANSLATE_TEST,
    Exam,
    Prompting,
)
from qa_audit.probes.subjects import Subject, Surroundings, check_limit
from qa_audit.rankings.grade import grade_predictions
from qa_audit.rankings.questions import questions_in_results
from qa_audit.readers.runs.read import read_runs
from qa_audit.readers.runs.run import RunOptions
from qa_audit.stats.models.metrics.registry import metric_named
from qa_audit.workspace.config import Config
from qa_audit.workspace.measurements import file_stem, write_measurement
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.records import json_lines
from qa_audit.workspace.storage import write_bytes


@python_api
def model_run(
    sources: str | Path | Sequence[str | Path] = (),
    *,
    model: str,
    prompting: str = MONOLINGUAL,
    shots: int = 8,
    examples: str | Path | None = None,
    translations: str | Path | None = None,
    instruction: str | None = None,
    keys: str | None = None,
    limit: int | None = None,
    seed: int | None = None,
    endpoint: str | None = None,
    concurrency: int = 4,
    timeout: float = 120,
    max_tokens: int | None = None,
    fresh: bool = False,
    workspace: str | Path | None = None,
) -> RunResult:
    """Have a model answer benchmarks. `impact` and `sample` read the files that this writes.

    Args:
        sources: Files, or names of benchmarks. By default, all the workspace's benchmarks.
        model: The model's id on the hub, its folder, or its name at the endpoint.
        prompting: "monolingual" takes examples in the items' language, and "cross-lingual" takes
            them in English. "translate-test" also puts the items into English.
        shots: How many examples each prompt has.
        examples: The training or validation file to take them from. By default they are other
            items of the benchmark, or of its English original.
        translations: For "translate-test", the items in English. By default the model translates.
        instruction: The first lines of each prompt, in place of ours.
        keys: How the answer key points to an option, such as "from-0".
        limit: Answer only the first items.
        seed: The seed that draws the examples. By default, the workspace's.
        endpoint: An OpenAI-compatible server that is to run the model. It is sent your text. Its
            key is read from the environment variable QA_AUDIT_API_KEY.
        concurrency: How many requests the endpoint gets at a time.
        timeout: How many seconds the endpoint has for one request.
        max_tokens: The longest reply.
        fresh: Ask again, even where the cache has a reply.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards, and made in the current folder if there is none.

    Returns:
        For each benchmark, the file of results, the score and the items that have no result.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.model_run("science-quiz", model="google/flan-t5-small", shots=2)
        >>> result.runs[0].items, result.runs[0].metric
        (36, 'accuracy')
    """
    check_choice("--prompting", prompting, PROMPTINGS)
    check_choice("--keys", keys, KEY_STYLES)
    check_limit(limit)
    if shots < 0:
        raise InputError(f"--shots cannot be {shots}.", fix="Give 0 or more.")
    flags = GeneratorFlags(model, endpoint, concurrency, timeout, max_tokens, fresh)
    generator = flags.open()
    surroundings = Surroundings.find(workspace, create=True)
    space, config = surroundings.workspace, surroundings.config
    assert space is not None
    assert config is not None
    subjects = surroundings.open_all(as_tuple(sources))
    if translations and (prompting != TRANSLATE_TEST or len(subjects) > 1):
        raise InputError(
            "--translations holds one benchmark's items, for --prompting translate-test.",
            fix="Give that prompting and one benchmark, or leave the file out.",
        )
    if examples and prompting == MONOLINGUAL and len({each.language for each in subjects}) > 1:
        raise InputError(
            "Monolingual examples are in one language, but the benchmarks are in several.",
            fix="Run one language at a time, each with its own --examples.",
        )
    settings = Prompting(
        name=prompting,
        shots=shots,
        examples=surroundings.open(str(examples)) if examples else None,
        translations=surroundings.open(str(translations)) if translations else None,
        instruction=instruction,
        max_tokens=max_tokens,
        limit=limit,
        keys=keys,
        seed=check_seed(config.seed if seed is None else seed),
    )
    exams = [Exam(surroundings, subject, settings) for subject in subjects]
    return RunResult(tuple(_run(space, config, exam, settings, generator) for exam in exams))


def _run(
    workspace: Workspace, config: Config, exam: Exam, settings: Prompting, generator: Generator
) -> RunMeasurement:
    subject = exam.subject
    answers = exam.sit(generator)
    stem = file_stem(generator.name, settings.name, str(settings.shots))
    # `impact` marks all the runs in a folder against the same answers.
    folder = f"{subject.name}-in-english" if exam.has_english_answers else subject.name
    path = f"runs/{folder_name(folder)}/{stem}.jsonl"
    write_bytes(workspace.root / path, json_lines(answers.lines))
    metric, score = _score(workspace.root / path, subject.layout, exam.metric)
    about = config.benchmarks[subject.name].about if subject.name in config.benchmarks else {}
    measured = RunMeasurement(
        name=subject.name,
        language=subject.language,
        model=generator.name,
        revision=generator.revision,
        source=subject.identity,
        label=settings.label(generator.name),
        prompting=settings.name,
        shots=settings.shots,
        task=about.get("task") or subject.layout.kind.value,
        family=_family_of(subject),
        path=path,
        items=len(answers.lines),
        metric=metric,
        score=score,
        unreadable=answers.unreadable,
        gaps=dict(answers.gaps),
        instruction=settings.instruction,
    )
    with workspace.locked():
        write_measurement(workspace, measured)
    return measured


def _score(path: Path, layout: ViewSpec, metric_name: str | None) -> tuple[str, float]:
    """Score the file as `impact` would, from 0 to 1."""
    with silenced():
        (run,) = read_runs([str(path)], RunOptions(), ())
        questions = questions_in_results(run, "letters" if layout.options else None)
        chosen = metric_named(metric_name) if metric_name else None
        metric, counts = grade_predictions(run, questions, chosen, layout)
    score = np.nan_to_num(metric.score(counts.sum(axis=0)))[0] / (metric.maximum or 1)
    return metric.name, float(score)


def _family_of(subject: Subject) -> str | None:
    if subject.language is None:
        return None
    try:
        index = language_index()
        return index.languages[index.resolve(subject.language, subject.name).code].family
    except InputError:
        # A team may call its language by a name that no registry has.
        return None
