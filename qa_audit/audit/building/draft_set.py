"""Loading a benchmark that is being built, with its spans or its questions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from qa_audit.audit.building.setup import text_columns
from qa_audit.model.building.questions import Question, questions_in_logs
from qa_audit.model.building.spans import MarkedText, Span, joined
from qa_audit.model.consensus import latest_decisions
from qa_audit.model.errors import InputError, command_line
from qa_audit.model.fields import as_text, leaves, lookup, parse_if_printed
from qa_audit.model.items import Sample, digest
from qa_audit.model.log import Entry, current_ratings
from qa_audit.model.outcomes.building import Stages
from qa_audit.model.view import ViewSpec
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.questions import ANSWERING, OPTIONS, WRITING
from qa_audit.tasks.registry import tasks_of
from qa_audit.tasks.spans import MARKING, SPAN_REVIEW
from qa_audit.workspace.config import Benchmark, Config
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.samples import read_sample

# A server's database can hold neither NUL nor half a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class DraftSet:
    """All that is stored about a benchmark that is being built."""

    settings: Benchmark
    sample: Sample
    logs: dict[AnnotationTask, Sequence[Entry]]

    @property
    def name(self) -> str:
        return self.sample.manifest.name

    def with_entries(self, task: AnnotationTask, entries: Iterable[Entry]) -> "DraftSet":
        """Return the benchmark as it would be after a pull of these."""
        return replace(self, logs=self.logs | {task: [*self.logs[task], *entries]})

    @cached_property
    def texts(self) -> dict[str, MarkedText]:
        return texts_of(self.sample, self.settings.view)

    @cached_property
    def marked_texts(self) -> list[MarkedText]:
        """The items that somebody has marked, in the order drawn."""
        spans: dict[str, dict[str, frozenset[Span]]] = {}
        for entry in self._checked(current_ratings(self.logs[MARKING])):
            spans.setdefault(entry.item, {})[entry.rater] = frozenset(entry.spans)
        return [replace(text, spans=spans[key]) for key, text in self.texts.items() if key in spans]

    @cached_property
    def decisions(self) -> dict[str, Entry]:
        decisions = latest_decisions(self.logs[SPAN_REVIEW])
        return {entry.item: entry for entry in self._checked(decisions.values())}

    @property
    def undecided(self) -> list[MarkedText]:
        return [t for t in self.marked_texts if t.is_disputed and t.key not in self.decisions]

    @cached_property
    def questions(self) -> list[Question]:
        self._checked(current_ratings([*self.logs[WRITING], *self.logs[ANSWERING]]))
        return questions_in_logs(self.logs[WRITING], self.logs[ANSWERING], self.logs[OPTIONS])

    @cached_property
    def stages(self) -> Stages:
        written_on = {entry.item for entry in current_ratings(self.logs[WRITING])}
        answerable = [question for question in self.questions if question.answer]
        to_answer = sum(question.answering is None for question in self.questions)
        to_get_options = 0
        if self.settings.wrong_options:
            to_get_options = sum(not question.wrong_options for question in answerable)
        return Stages(
            paragraphs=len(self.texts),
            to_write=len(self.texts.keys() - written_on),
            no_question=len(written_on - {question.item for question in self.questions}),
            questions=len(self.questions),
            to_answer=to_answer,
            unanswerable=len(self.questions) - to_answer - len(answerable),
            answerable=len(answerable),
            to_get_options=to_get_options,
            finished=len(answerable) - to_get_options,
        )

    @property
    def basis(self) -> str:
        """A hash of the answers that count, which shows whether a built benchmark is current."""
        answers = [
            sorted([entry.item, entry.edits, repr(entry.spans)] for entry in current_ratings(log))
            for log in self.logs.values()
        ]
        return digest([answers, self.settings.wrong_options])[:12]

    def _checked(self, entries: Iterable[Entry]) -> list[Entry]:
        """Return the entries, after making sure that their offsets belong to the items' texts."""
        entries = list(entries)
        for entry in entries:
            item = self.texts.get(entry.item.partition("/")[0])
            if item is None or any(item.text[s.start : s.end] != s.text for s in entry.spans):
                raise InputError(
                    f"The answer of {entry.rater} on {entry.item} does not fit the sample's text.",
                    place=self.name,
                    fix=f"Restore the sample, and the benchmark's view in {CONFIG}, as they were "
                    "when people worked on it.",
                )
        return entries


def read_draft_set(workspace: Workspace, config: Config, name: str) -> DraftSet:
    sample = read_sample(workspace, name)
    if sample is None:
        command = command_line(["qa-audit", "sample", name])
        raise InputError(f"There is no sample of {name}.", fix=f"Run `{command}`.")
    settings = config.benchmarks[name]
    logs: dict[AnnotationTask, Sequence[Entry]] = {
        task: read_log(workspace, name, task.log_file) for task in tasks_of(settings.task)
    }
    return DraftSet(settings, sample, logs)


def texts_of(sample: Sample, view: ViewSpec | None) -> dict[str, MarkedText]:
    """Return the text that people work on in each item, by the item's id."""
    if view is None or len(text_columns(view)) != 1:
        raise InputError(
            "The view must name one column as `text` or as `tokens`.",
            place=f"{CONFIG}, [benchmarks.{sample.manifest.name}.view]",
            fix="Correct that section, or run `qa-audit sample` with --field.",
        )
    (column,) = text_columns(view)
    texts = {}
    for item in sample.items:
        value = lookup(item.fields, column)
        if view.tokens:
            tokens = (" ".join(as_text(token).split()) for token in leaves(parse_if_printed(value)))
            text, offsets = joined(list(filter(None, tokens)))
        else:
            text, offsets = as_text(value).replace("\r\n", "\n"), ()
        texts[item.item_id] = MarkedText(item.item_id, _UNSTORABLE.sub("\ufffd", text), offsets)
    return texts
