"""Keeps the tasks that hold the audited items, in results that hold other tasks too."""

from collections.abc import Collection, Iterable, Sequence

from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.model.notices import note, warn
from qa_audit.rankings.align import unclear_audit_error
from qa_audit.rankings.task_search import Tasks, TaskSearch, items_of
from qa_audit.rankings.verdicts import AuditVerdicts
from qa_audit.readers.runs.run import Run, RunItem, matches_pattern


def choose_tasks(
    runs: Sequence[Run], audits: Sequence[AuditVerdicts], patterns: Sequence[str]
) -> tuple[list[Run], list[AuditVerdicts]]:
    """Return the results on the audited tasks, and the audits that they may belong to.

    `patterns` are the values of --task. If there are any, they decide which tasks are kept.
    """
    runs = _keep_named_tasks(runs, patterns) if patterns else list(runs)
    tasks_by_model = _tasks_by_model(runs)
    with_several = [tasks for tasks in tasks_by_model.values() if len(tasks) > 1]
    searches = [TaskSearch(audit, listing((run.place for run in runs), 2)) for audit in audits]
    if not audits or not with_several:
        _check_models_ran_one_benchmark(searches, tasks_by_model)
        return runs, list(audits)
    search = searches[0] if len(searches) == 1 else _only_fitting_search(searches, with_several[0])
    if patterns:
        for tasks in with_several:
            search.check_named_tasks(tasks)
        return runs, [search.audit]
    chosen = {model: search.audited_tasks(tasks) for model, tasks in tasks_by_model.items()}
    _check_every_model_has_a_task(chosen, tasks_by_model, search.place)
    left_out = [
        task
        for model, tasks in tasks_by_model.items()
        for task in tasks
        if task not in chosen[model]
    ]
    if left_out:
        used = dict.fromkeys(task for tasks in chosen.values() for task in tasks)
        warn(
            f"The items of {search.audit.name} are in {listing(used, 5)}. These tasks were left "
            f"out: {listing(dict.fromkeys(left_out), 20)}. To choose the tasks, give --task."
        )
    kept = [_with_tasks(run, chosen.get(next(iter(run.values)), ())) for run in runs]
    return [run for run in kept if run.items], [search.audit]


def _tasks_by_model(runs: Sequence[Run]) -> dict[str, Tasks]:
    """Return each model's tasks. Results that name no task are not listed, and are always kept."""
    tasks_by_model: dict[str, Tasks] = {}
    for run in runs:
        items_by_task: dict[str, list[RunItem]] = {}
        for item in run.items:
            if item.task:
                items_by_task.setdefault(item.task, []).append(item)
        for model in run.values:
            for task, items in items_by_task.items():
                tasks_by_model.setdefault(model, {}).setdefault(task, []).append(items)
    return tasks_by_model


def _with_tasks(run: Run, tasks: Collection[str]) -> Run:
    kept = [
        position for position, item in enumerate(run.items) if not item.task or item.task in tasks
    ]
    return run.take(kept)


def _keep_named_tasks(runs: Sequence[Run], patterns: Sequence[str]) -> list[Run]:
    tasks = dict.fromkeys(item.task for run in runs for item in run.items if item.task)
    for pattern in patterns:
        if not any(matches_pattern(task, [pattern]) for task in tasks):
            raise InputError(
                f"The results have no task {pattern}.",
                fix=f"Choose from: {', '.join(tasks)}." if tasks else "Leave out --task.",
            )
    named = {task for task in tasks if matches_pattern(task, patterns)}
    if left_out := [task for task in tasks if task not in named]:
        note(f"These tasks were left out: {listing(left_out, 20)}.")
    kept = [run for run in (_with_tasks(run, named) for run in runs) if run.items]
    kept_models = {model for run in kept for model in run.values}
    if lost_models := {model for run in runs for model in run.values} - kept_models:
        warn(
            "These models were left out, because --task names none of their tasks: "
            f"{listing(sorted(lost_models), 20)}. You can give --task several times."
        )
    return kept


def _only_fitting_search(searches: Sequence[TaskSearch], tasks: Tasks) -> TaskSearch:
    fitting = [search for search in searches if _fits(search, tasks)]
    if len(fitting) == 1:
        return fitting[0]
    audits = [search.audit for search in searches]
    raise unclear_audit_error(audits, [search.audit for search in fitting], searches[0].place)


def _fits(search: TaskSearch, tasks: Tasks) -> bool:
    """Return whether over half of the items match, counted on the side that has fewer."""
    found: set[int] = set()
    results = 0
    for files in tasks.values():
        if found_in_task := search.found_in(files):
            found |= found_in_task
            results += len(items_of(files))
    return len(found) > min(len(search.audit.item_keys), results) / 2


def _check_models_ran_one_benchmark(
    searches: Sequence[TaskSearch], tasks_by_model: dict[str, Tasks]
) -> None:
    """Ask if each model has one task, and only some of those tasks hold the audited items."""
    if len({task for tasks in tasks_by_model.values() for task in tasks}) < 2:
        return
    for search in searches:
        chosen = {
            model: list(tasks) if _fits(search, tasks) else []
            for model, tasks in tasks_by_model.items()
        }
        if any(chosen.values()):
            _check_every_model_has_a_task(chosen, tasks_by_model, search.place)


def _check_every_model_has_a_task(
    chosen: dict[str, list[str]], tasks_by_model: dict[str, Tasks], place: str
) -> None:
    audited = dict.fromkeys(task for tasks in chosen.values() for task in tasks)
    for model, tasks in chosen.items():
        if not tasks:
            can_be_left_out = audited and audited.keys().isdisjoint(tasks_by_model[model])
            suggestion = Suggestion("To compare the other models", _task_flags(audited))
            raise InputError(
                f"No task of {model} holds the audited items. Its tasks are "
                f"{listing(tasks_by_model[model])}.",
                place=place,
                fix="Check that the model was run on the same benchmark and split.",
                suggestions=[suggestion] if can_be_left_out else [],
            )


def _task_flags(tasks: Iterable[str]) -> list[str]:
    return [argument for task in tasks for argument in ("--task", task)]
