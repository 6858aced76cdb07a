"""The flags of `sample` that start a benchmark which speakers build."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from qa_audit.model.arguments import check_choice
from qa_audit.model.building import BUILDING_TASKS, QUESTIONS, SPANS
from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.model.fields import lookup, parse_if_printed
from qa_audit.model.items import Sample
from qa_audit.model.media.markers import holds_media
from qa_audit.model.view import ItemKind, ViewSpec
from qa_audit.views.columns import Columns, find_columns
from qa_audit.workspace.config import Benchmark
from qa_audit.workspace.paths import CONFIG

_TAG = re.compile(r"\w[\w.:/-]*")
_TEXT_NAMES = ("text", "paragraph", "context", "passage", "sentence", "content")
_TOKENS_NAMES = ("tokens", "words")
TITLE_NAMES = ("title", "article_title", "page_title")


@dataclass(frozen=True)
class TaskFlags:
    task: str | None = None
    tags: tuple[str, ...] = ()
    wrong_options: bool | None = None
    field: str | None = None

    def settled(self, name: str, stored: Benchmark | None, *, is_in_use: bool) -> "TaskFlags":
        """Return the flags with a benchmark's stored settings in the place of those not given."""
        check_choice("--task", self.task, BUILDING_TASKS)
        flags = self
        if stored and self.task in (None, stored.task):
            wants_options = (
                stored.wrong_options if self.wrong_options is None else self.wrong_options
            )
            flags = TaskFlags(stored.task, self.tags or stored.tags, wants_options, self.field)
        flags._check()
        if (
            stored
            and is_in_use
            and (flags.task, set(flags.tags)) != (stored.task, set(stored.tags))
        ):
            raise InputError(
                f"People have begun to work on {name}, so its task and its tags cannot change.",
                fix="Sample it under another --name.",
            )
        return replace(flags, tags=stored.tags) if stored and is_in_use else flags

    def _check(self) -> None:
        if self.tags and self.task != SPANS:
            raise InputError("--tags applies only to marking spans.", fix="Give --task spans.")
        if self.wrong_options and self.task != QUESTIONS:
            raise InputError(
                "--wrong-options applies only to writing questions.", fix="Give --task questions."
            )
        if self.field and not self.task:
            raise InputError(
                "--field names the text of a benchmark that is to be built.",
                fix=f"Add --task, or edit the `view` of an audited benchmark in {CONFIG}.",
            )
        if self.task == SPANS:
            check_tags(self.tags)


def tags_in(arguments: Sequence[str]) -> tuple[str, ...]:
    return tuple(tag.strip() for text in arguments for tag in text.split(",") if tag.strip())


def check_tags(tags: Sequence[str]) -> None:
    fix = "List the tags once each, as in --tags PER,ORG,LOC."
    if not tags:
        raise InputError("There are no tags to mark spans with.", fix=fix)
    for tag in tags:
        if not _TAG.fullmatch(tag) or tag == "O" or re.match("[BI]-", tag):
            raise InputError(
                f"{tag!r} cannot be a tag. A tag is one word, and is not O or a form like B-PER.",
                fix=fix,
            )
    if len({tag.casefold() for tag in tags}) < len(tags):
        raise InputError(f"A tag is repeated in {listing(tags)}.", fix=fix)


def view_for_task(
    sample: Sample, flags: TaskFlags, stored: ViewSpec | None, *, is_in_use: bool
) -> ViewSpec:
    """Return the view that names the text to work on. Only a title and media are shown with it."""
    columns = Columns(sample.shown_rows, {})
    if stored and flags.field in (None, *text_columns(stored)) and text_columns(stored):
        if is_in_use or text_columns(stored)[0] in columns.all:
            return stored
    elif stored and is_in_use:
        raise InputError(
            f"People have begun to work on {sample.manifest.name}, so its text cannot change.",
            fix="Leave out --field, or sample it under another --name.",
        )
    column = flags.field or _only_text_column(columns, flags.task)
    if not columns.has_values(column):
        raise InputError(
            f"No item has text in a field {column!r}.",
            fix=f"Give --field one of these: {listing(columns.all, 30)}.",
        )
    media = [name for name in columns.all if holds_media(columns.values(name))]
    show = tuple(c for c in (*find_columns(columns.flat, TITLE_NAMES), *media) if c != column)
    if _holds_tokens(sample, column):
        return ViewSpec(ItemKind.TOKENS, tokens=column, show=show)
    return ViewSpec(text=(column,), show=show)


def text_columns(view: ViewSpec) -> tuple[str, ...]:
    return (view.tokens,) if view.tokens else view.text


def _holds_tokens(sample: Sample, column: str) -> bool:
    values = (parse_if_printed(lookup(item.fields, column)) for item in sample.items)
    return all(isinstance(value, list) for value in values)


def _only_text_column(columns: Columns, task: str | None) -> str:
    tokens = find_columns(columns.nested, _TOKENS_NAMES)
    if tokens and task == SPANS:
        return tokens[0]
    members = (f"{column}.{name}" for column in columns.nested for name in _TEXT_NAMES)
    inner_texts = [
        path for path in members if all(type(v) is str for v in columns.values(path) or [0])
    ]
    candidates = find_columns(columns.flat, _TEXT_NAMES) or tokens or inner_texts or columns.all
    if len(candidates) > 1:
        candidates.sort(key=lambda column: -len(str(columns.values(column))))
        raise InputError(
            f"Several columns could hold the text: {listing(candidates)}.",
            fix="Name it with --field.",
            suggestions=[Suggestion(f"If it is {c}", ["--field", c]) for c in candidates[:3]],
        )
    return candidates[0]


def check_first_line_is_kept(sample: Sample, location: str, header: bool | None) -> None:
    """Refuse to take the first line of a list of texts for a column's name, unless it is one."""
    columns = list(sample.items[0].fields)
    is_plain_text = location.lower().removesuffix(".gz").endswith(".txt") and len(columns) == 1
    if is_plain_text and header is None and not find_columns(columns, _TEXT_NAMES):
        raise InputError(
            f"The first line, {columns[0]!r}, may be a text or the name of the column.",
            place=location,
            fix="Say which it is.",
            suggestions=[
                Suggestion("If it is a text", ["--no-header"]),
                Suggestion("If it is a name", ["--header"]),
            ],
        )
