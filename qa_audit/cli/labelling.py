"""The commands `push` and `pull`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import qa_audit
from qa_audit.cli.options import Benchmarks, Json, WorkspaceDir
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import run, say
from qa_audit.model.errors import count

if TYPE_CHECKING:
    from qa_audit.steps.pull import PulledProject, PullResult
    from qa_audit.steps.push import PushResult

_SHARING = "Sharing the work (remembered)"
OnlyLanguage = Annotated[
    str | None,
    Option("--language", metavar="TAG", help="Work on only the benchmarks in this language."),
]
TakeOver = Annotated[
    bool,
    Option(
        "--take-over",
        help="Go on although another copy of the workspace has pushed, and undo its changes.",
    ),
]


def push(
    benchmarks: Benchmarks = None,
    annotator: Annotated[
        list[str] | None,
        Option(
            metavar="EMAIL",
            help="Add an annotator, as EMAIL or NAME=EMAIL. Repeat it for each person.",
        ),
    ] = None,
    team: Annotated[
        list[str] | None,
        Option(
            metavar="WHO",
            help="Add someone to the team of the pushed benchmarks, which then go to nobody else. "
            "Write it like --annotator.",
        ),
    ] = None,
    language: OnlyLanguage = None,
    remove: Annotated[
        list[str] | None,
        Option(
            metavar="WHO",
            help="Remove an annotator and end their link. Their labels are kept. "
            "You can repeat it.",
        ),
    ] = None,
    new_link: Annotated[
        list[str] | None,
        Option(
            metavar="WHO",
            help="Give someone a new personal link, and end the old one. You can repeat it.",
        ),
    ] = None,
    raters_per_item: Annotated[
        str | None,
        Option(
            metavar="K",
            help="Give each item to K of the annotators, or to all.",
            rich_help_panel=_SHARING,
        ),
    ] = None,
    overlap: Annotated[
        str | None,
        Option(
            metavar="SHARE",
            help="Give only this share of the items, such as 20%, to more than one annotator.",
            rich_help_panel=_SHARING,
        ),
    ] = None,
    blind: Annotated[
        bool | None,
        Option(
            "--blind/--no-blind",
            help="Hide the names and origins of all benchmarks from the annotators.",
            show_default=False,
            rich_help_panel=_SHARING,
        ),
    ] = None,
    gold: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Mix in the items of this file, whose labels are known.",
            rich_help_panel=_SHARING,
        ),
    ] = None,
    gold_column: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="Read the known labels from this column of the gold or practice file.",
            rich_help_panel=_SHARING,
        ),
    ] = None,
    qualify: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Give newcomers the practice items in this file, and real work once they pass.",
            rich_help_panel=_SHARING,
        ),
    ] = None,
    pass_mark: Annotated[
        str | None,
        Option(
            "--pass",
            metavar="SHARE",
            help="The share of the practice items to get right. By default, 80%.",
            rich_help_panel=_SHARING,
        ),
    ] = None,
    sheets: Annotated[
        bool, Option("--sheets", help="Write a workbook for each annotator, and use no server.")
    ] = False,
    take_over: TakeOver = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Hand out the sampled items to annotators, in Label Studio or in workbooks."""
    # A push for one team does not print the links of all the others.
    shows_everyone = bool(new_link) or not (benchmarks or language)
    run(
        lambda: qa_audit.push(
            benchmarks or (),
            annotators=annotator or (),
            team=team or (),
            language=language,
            remove=remove or (),
            raters_per_item=raters_per_item,
            overlap=overlap,
            blind=blind,
            gold=gold,
            gold_column=gold_column,
            qualify=qualify,
            pass_mark=pass_mark,
            new_links=new_link or (),
            sheets=sheets,
            take_over=take_over,
            workspace=workspace,
        ),
        _show_sheets if sheets else lambda result: _show_push(result, everyone=shows_everyone),
        json,
    )


def _show_sheets(result: "PushResult") -> None:
    for sheet in result.sheets:
        content = count(sheet.items, "item") if sheet.items else "the right answers to the practice"
        say(f"{sheet.rater}: {content} in {sheet.path}")
    say(
        "\nNext: send each person their own workbook. When they are back, run `qa-audit import "
        "FILE...`."
    )


def _show_push(result: "PushResult", *, everyone: bool) -> None:
    tasks = sum(project.tasks for project in result.projects)
    added = sum(project.added for project in result.projects)
    say(
        f"The server has {count(len(result.projects), 'project')} with {count(tasks, 'task')}. "
        f"This push added {count(added, 'task')}."
    )
    if result.practice:
        say(f"It also has {count(len(result.practice), 'project')} with practice items.")
    if result.links:
        _show_personal_links(result, everyone=everyone)
    else:
        _show_project_links(result)
    aliases = {
        project.shown_as: project.benchmark
        for project in result.projects
        if project.shown_as != project.benchmark
    }
    if aliases:
        say("\nThese are the real names. Do not show them to the annotators.", "bold")
    for alias, name in aliases.items():
        say(f"  {alias} is {name}")
    thing_to_send = "link" if result.links else "page"
    say(
        f"\nNext: send each person their own {thing_to_send}, unless they already have it. Follow "
        "the work with `qa-audit status`, and download the labels with `qa-audit pull`."
    )


def _show_personal_links(result: "PushResult", *, everyone: bool) -> None:
    say("\nPersonal links. Each one signs its owner in, so keep them private.", "bold")
    emails = {project.rater: project.annotator for project in result.projects}
    for rater, link in result.links.items():
        if not (everyone or rater in emails):
            continue
        say(f"\n{rater} ({emails[rater]})" if emails.get(rater) else f"\n{rater}", "bold")
        say(f"  {link}")
        say(f"  The same link on a page: {result.pages[rater]}", "dim")


def _show_project_links(result: "PushResult") -> None:
    if result.invite_url:
        say("\nThis invitation is for people who have no account yet. Keep it private.", "bold")
        say(f"  {result.invite_url}")
    width = max(
        (len(_with_stage(project.shown_as, project.task)) for project in result.projects), default=0
    )
    emails = dict.fromkeys(project.rater for project in result.practice)
    emails |= {project.rater: project.annotator for project in result.projects}
    for rater, email in emails.items():
        say(f"\n{rater} ({email})" if email else f"\n{rater}", "bold")
        for practice in result.practice:
            if practice.rater == rater:
                say(f"  {'Practice':<{width}}  {practice.url}")
        for project in result.projects:
            if project.rater == rater:
                say(f"  {_with_stage(project.shown_as, project.task):<{width}}  {project.url}")
        if rater in result.pages:
            say(f"  All on one page: {result.pages[rater]}", "dim")


def pull(
    benchmarks: Benchmarks = None,
    keep_deleted: Annotated[
        bool,
        Option("--keep-deleted", help="Go on counting ratings that were deleted on the server."),
    ] = False,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Download the annotators' labels into the workspace."""
    run(
        lambda: qa_audit.pull(benchmarks or (), workspace=workspace, keep_deleted=keep_deleted),
        _show_pull,
        json,
    )


def _show_pull(result: "PullResult") -> None:
    rows = [
        _pull_row(_with_stage(project.benchmark, project.task), project)
        for project in result.projects
    ]
    rows += [_pull_row(f"{project.benchmark} (review)", project) for project in result.reviews]
    rows += [_pull_row(f"{project.benchmark} (practice)", project) for project in result.practice]
    rows += [_pull_row(f"{each.benchmark} (correct)", each) for each in result.corrections]
    rows += [_pull_row(f"{each.benchmark} (verify)", each) for each in result.verifications]
    headers = ["Benchmark", "Rater", "Rated", "New", "Skipped", "Drafts", "Set aside"]
    print_table(headers, rows, left=(0, 1))
    if any(project.new for project in (*result.corrections, *result.verifications)):
        say("\nNext: run `qa-audit fix`, which hands on what has come in.")
    elif any(
        project.new and project.task in ("questions", "answers") for project in result.projects
    ):
        say("\nNext: run `qa-audit push`, which hands on what has become ready.")
    elif result.projects and all(project.task == "facts" for project in result.projects):
        say("\nNext: run `qa-audit coverage`.")
    else:
        say("\nNext: run `qa-audit score`.")


def _with_stage(name: str, task: str) -> str:
    return f"{name} ({task})" if task in ("questions", "answers", "options") else name


def _pull_row(title: str, project: "PulledProject") -> list[object]:
    rated = f"{project.ratings:,} of {project.items:,}"
    return [
        title,
        project.rater,
        rated,
        project.new,
        project.skipped,
        project.drafts,
        project.set_aside,
    ]
