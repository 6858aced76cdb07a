"""Checking a push of benchmarks that are being built, and showing their texts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.options import PushOptions
from qa_audit.model.building import FACTS, QUESTIONS
from qa_audit.model.building.spans import MarkedText
from qa_audit.model.errors import InputError
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ItemView
from qa_audit.tasks.free_answer import FreeAnswerTask
from qa_audit.views.building import writing_view
from qa_audit.workspace.config import Config


def applicable_benchmarks(
    config: Config, names: Sequence[str], options: PushOptions, *, to_server: bool
) -> list[str]:
    """Leave out the benchmarks whose task has no use for a flag. A named one is an error."""
    for_audits = {
        "--sheets": not to_server,
        "--gold": options.gold,
        "--qualify": options.qualify,
        "--pass": options.pass_mark is not None,
    }
    for_shared_items = {
        "--overlap": options.overlap is not None,
        "--raters-per-item": options.raters_per_item is not None,
    }
    causes = {}
    for name in names:
        task = config.benchmarks[name].task
        flags = for_audits | for_shared_items if task == QUESTIONS else for_audits
        if task == FACTS:
            flags = flags | {"--sheets": False}
        if task and (flag := next((flag for flag in flags if flags[flag]), None)):
            causes[name] = f"{flag} does not apply to {name}, which has the task {task}."
    if causes and (options.benchmarks or len(causes) == len(names)):
        raise InputError(next(iter(causes.values())), fix="Leave that flag out.")
    for cause in causes.values():
        note(f"{cause} It was skipped.")
    return [name for name in names if name not in causes]


def check_second_person(config: Config, names: Sequence[str], options: PushOptions) -> None:
    for name in names:
        team = config.team_of(name)
        if config.benchmarks[name].task == QUESTIONS and len(team) == 1:
            flag = "--annotator" if config.own_team(name) is None else "--team"
            error = InputError(
                f"Nobody may answer their own question, so {name} needs a second person beside "
                f"{team[0]}.",
                fix=f"Add someone with {flag} EMAIL.",
            )
            # It must stay possible to end somebody's access.
            if not (options.remove or options.new_links):
                raise error
            warn(str(error))


def with_texts(batch: Batch, texts: Mapping[str, MarkedText]) -> Batch:
    """Add the texts to a batch whose views have only the details that stand above them."""
    task = batch.task
    assert isinstance(task, FreeAnswerTask)
    data = {item: task.task_data(each.text, batch.state.labels) for item, each in texts.items()}
    views = batch.views
    if batch.state.task == QUESTIONS:
        views = {item: writing_view(views[item], texts[item].text, batch.words) for item in views}
    return replace(batch, views=views, task_data=data)


def details_of(batch: Batch, item: str) -> ItemView:
    """Return the view of a paragraph without the paragraph itself."""
    return ItemView(batch.views[item].blocks[:-1], ())
