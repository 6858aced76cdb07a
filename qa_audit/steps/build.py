"""`build`: write the benchmark that speakers have made, with a validation and a test split."""

from dataclasses import dataclass
from pathlib import Path

from qa_audit.audit.building.draft_set import DraftSet, read_draft_set
from qa_audit.building.folder import CARD, SplitSize, card_text, write_folder
from qa_audit.building.formats import CONLL, FORMATS, MULTIPLE_CHOICE, SQUAD
from qa_audit.building.splits import Finished, finished_questions, finished_spans, split_items
from qa_audit.model.arguments import as_share, check_choice
from qa_audit.model.building import SPANS
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.log import items_by_rater
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.record import Record
from qa_audit.model.parameters import check_seed
from qa_audit.model.python_messages import python_api
from qa_audit.tasks.spans import MARKING
from qa_audit.workspace.builds import record_build
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.records import json_lines
from qa_audit.workspace.selection import chosen_of_any_task
from qa_audit.workspace.storage import encode


@dataclass(frozen=True)
class BuildResult(Record):
    """What `build` wrote."""

    benchmark: str
    format: str
    folder: str
    # The names of the files in `folder`.
    files: tuple[str, ...]
    splits: tuple[SplitSize, ...]
    # How many items were left out, by the reason.
    left_out: dict[str, int]
    seed: int


@python_api
def build(
    benchmark: str,
    *,
    output: str | Path | None = None,
    format: str | None = None,
    validation: float | str = "20%",
    group: str | None = None,
    keep_unanswerable: bool = False,
    seed: int | None = None,
    workspace: str | Path | None = None,
) -> BuildResult:
    """Write the finished items of a benchmark that was sampled with a task.

    It uses what has been pulled. The folder can be loaded with `datasets.load_dataset`.

    Args:
        benchmark: The benchmark's name.
        output: The folder to write. By default, built/NAME in the workspace.
        format: "conll" for spans. For questions, "squad" or "multiple-choice", which is the
            default if the questions get wrong options.
        validation: The share of the items for the validation split. The rest are for the test.
        group: A column of the source, such as the title. Items with the same value stay in the
            same split. Items with the same text always do.
        keep_unanswerable: Keep the questions that have no answer, as SQuAD 2.0 does.
        seed: The seed of the split and of the keys' positions. By default, the workspace's.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The files, the items and tokens in each split, and what was left out.

    Example:
        >>> import qa_audit
        >>> from pathlib import Path
        >>> _ = Path("names.conll").write_text("Iceland\\tB-LOC\\nis\\tO\\ncold\\tO\\n")
        >>> _ = qa_audit.sample("names.conll", task="spans", tags="LOC", all_rows=True)
        >>> _ = qa_audit.import_ratings("names.conll", task="spans")
        >>> qa_audit.build("names", validation=0).files
        ('README.md', 'test.conll', 'test.jsonl')
    """
    check_choice("--format", format, list(FORMATS))
    share = as_share(str(validation).strip())
    if share is None or not 0 <= share <= 1:
        raise InputError(f"--validation cannot be {validation}.", fix="Write it as 20% or 0.2.")
    space = Workspace.open(workspace)
    with space.locked():
        config = read_config(space)
        (name,) = chosen_of_any_task(config, benchmark)
        if name not in config.being_built:
            raise InputError(
                f"`build` does not apply to {name}, which has neither spans nor questions.",
                fix="To write a mended copy of an audited benchmark, run `qa-audit clean`.",
            )
        seed = check_seed(config.seed if seed is None else seed)
        draft = read_draft_set(space, config, name)
        format = _format_for(draft, format, keep_unanswerable)
        items, left_out = _finished_items(space, draft, format, keep_unanswerable)
        splits = split_items(items, share, group, seed)
        if len(splits) == 1 and 0 < share < 1:
            warn("The items cannot be divided without sharing a paragraph, so all are in the test.")
        sizes = tuple(SplitSize.of(split, members) for split, members in splits.items())
        build_format = FORMATS[format]
        description = _description(draft, group, seed, has_two_splits=len(splits) > 1)
        files = {CARD: encode(card_text(build_format, sizes, description))}
        for split, rows in build_format.rows(splits, seed).items():
            files[f"{split}.jsonl"] = json_lines(rows)
            if build_format.document:
                files[f"{split}{build_format.ending}"] = encode(build_format.document(rows))
        folder = Path(output or space.root / "built" / folder_name(name)).resolve()
        write_folder(space, config, folder, files)
        record_build(space, name, draft.basis)
    return BuildResult(name, format, str(folder), tuple(sorted(files)), sizes, left_out, seed)


def _format_for(draft: DraftSet, format: str | None, keep_unanswerable: bool) -> str:
    task = draft.settings.task
    if format is None:
        has_options = draft.settings.wrong_options and not keep_unanswerable
        format = CONLL if task == SPANS else MULTIPLE_CHOICE if has_options else SQUAD
    if FORMATS[format].task != task:
        fitting = [name for name, each in FORMATS.items() if each.task == task]
        raise InputError(
            f"--format {format} does not apply to the task {task}.", fix=f"Use {listing(fitting)}."
        )
    if keep_unanswerable and format != SQUAD:
        raise InputError(
            f"--keep-unanswerable does not apply to the format {format}.", fix="Leave it out."
        )
    return format


def _finished_items(
    workspace: Workspace, draft: DraftSet, format: str, keep_unanswerable: bool
) -> tuple[list[Finished], dict[str, int]]:
    needs_options = format == MULTIPLE_CHOICE
    if format == CONLL:
        items, left_out = finished_spans(draft)
        _warn_of_second_opinions(workspace, draft, items)
    else:
        items, left_out = finished_questions(
            draft, needs_options=needs_options, keeps_unanswerable=keep_unanswerable
        )
    left_out = {reason: number for reason, number in left_out.items() if number}
    if not items:
        fix = "Run `qa-audit pull`. `qa-audit status` says what is left to do."
        if needs_options and not draft.settings.wrong_options:
            fix = (
                "To have wrong options written, run `qa-audit sample NAME --wrong-options` and "
                "then `qa-audit push`."
            )
        reasons = listing(f"{number:,} {reason}" for reason, number in left_out.items())
        raise InputError(f"No item of {draft.name} is finished: {reasons}.", fix=fix)
    return items, left_out


def _warn_of_second_opinions(workspace: Workspace, draft: DraftSet, items: list[Finished]) -> None:
    state = read_push_state(workspace, draft.name)
    marked = items_by_rater(draft.logs[MARKING])
    queues = state.assigned if state else {}
    owed = {key for rater in queues for key in queues[rater] if key not in marked.get(rater, ())}
    if unfinished := sum(item.key in owed for item in items):
        warn(f"Another annotator is still to mark {count(unfinished, 'item')} that this build has.")


def _description(draft: DraftSet, group: str | None, seed: int, *, has_two_splits: bool) -> str:
    people = {rater for log in draft.logs.values() for rater in items_by_rater(log)}
    team = "1 person" if len(people) == 1 else f"{len(people):,} people"
    if draft.settings.task == SPANS:
        text = f"Texts with spans tagged {', '.join(draft.settings.tags)}, marked by {team}."
    else:
        text = (
            f"Questions on paragraphs, from a team of {team}. Each was answered by someone other "
            "than its writer."
        )
    if has_two_splits:
        groups = " and no group" if group else ""
        text += f" The splits share no paragraph{groups}, and were drawn with the seed {seed}."
    return text
