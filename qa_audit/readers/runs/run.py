"""The records that every format of model results is read into, and the options for reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any

from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import Fields

# The name under which an item without an id has its position in the file.
POSITION = "(position)"


@dataclass(frozen=True)
class RunOptions:
    """The flags of `impact` that say how to read results. None means that a flag was not given."""

    # The value of --metric.
    scoring: str | None = None
    score: str | None = None
    filter: str | None = None
    # Names, or patterns such as `gpt-*`.
    models: tuple[str, ...] = ()
    item: str | None = None
    gold: str | None = None
    language: str | None = None
    verdict: str | None = None
    sheet: str | None = None
    opening: FileOptions = field(default_factory=FileOptions)
    # Whether to read a log's predictions in place of its scores, if it has them.
    prefers_predictions: bool = False

    @property
    def wants_predictions(self) -> bool:
        return self.scoring not in (None, "score")

    def names_model(self, model: str) -> bool:
        """Return whether --model names this model, exactly or by a pattern."""
        return matches_pattern(model, self.models)


@dataclass(frozen=True)
class RunItem:
    """An item as a file of results describes it."""

    # Its ids and its texts, each under the name of its column.
    ids: dict[str, str]
    content: Fields
    language: str = ""
    # The right answer, and the label from an audit, if the file has them.
    gold: Any = None
    verdict: str | None = None
    # The task that the item was run in, if the file says.
    task: str = ""


@dataclass(frozen=True)
class Run:
    """The results in one file, of one or more models."""

    place: str
    items: list[RunItem]
    # For each model, a value for each item. It is None where the model has no result.
    values: dict[str, list[Any]]
    # The name of the scores, or None if the values are predictions.
    measure: str | None
    verdict_column: str | None = None
    # True if no name or flag said whether the values are scores or predictions.
    inferred: bool = False
    # True if a log, or the user, said which model the log belongs to.
    model_is_named: bool = False
    # Why the values could not be read. `combine_runs` raises it, unless the task was left out.
    error: InputError | None = None

    def take(self, positions: Sequence[int]) -> "Run":
        """Return the results on the items at these positions, in this order."""
        values = {model: [each[at] for at in positions] for model, each in self.values.items()}
        return replace(self, items=[self.items[at] for at in positions], values=values)


def matches_pattern(name: str, patterns: Sequence[str]) -> bool:
    """Return whether one of the patterns, such as `gpt-*`, matches a name or equals it."""
    # A name such as `llama[8b]` does not match itself as a pattern.
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)


def choose_name(kind: str, names: list[str], choice: str | None, flag: str, place: object) -> str:
    """Return the score or filter that the user chose with `flag`, or the only one in a log."""
    if choice in names or (choice is None and len(names) == 1):
        return choice or names[0]
    if not names:
        raise InputError(
            f"The log has no {kind} for each item.",
            place=place,
            fix="Add --metric to score its predictions.",
        )
    problem = f"has no {kind} {choice}" if choice else f"has several {kind}s"
    raise InputError(
        f"The log {problem}.",
        place=place,
        fix=f"Choose one with {flag}: {listing(names)}.",
        suggestions=[Suggestion(f"To use {name}", [flag, name]) for name in names],
    )
