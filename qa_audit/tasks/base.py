"""What every task must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from qa_audit.labelstudio.answers import ParsedAnswer
from qa_audit.model.outcomes.results import BenchmarkResult
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, Words
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, PushState

# Takes the arguments of `stats.benchmark.score_benchmark`.
AgreementMeasure = Callable[..., BenchmarkResult]
# What the server holds of the item that was answered.
ShownData = Mapping[str, Any]
NO_DATA: ShownData = MappingProxyType({})


@dataclass(frozen=True)
class AnswerColumn:
    """A column of a workbook that the annotator fills in."""

    # The English heading, by which `import` knows the column, and the one that is shown.
    heading: str
    shown_heading: str
    width: int
    # The entries of its drop-down list. Without any, the column takes free text.
    choices: tuple[str, ...] = ()
    required: bool = False


def decision_columns(choices: Sequence[str], words: Words) -> tuple[AnswerColumn, ...]:
    """Return the columns of a task whose answers must never be read as ratings."""
    return (
        AnswerColumn("Decision", words.say("Decision"), 18, tuple(choices), required=True),
        AnswerColumn("Comment", words.say("Comment"), width=28),
    )


class AnnotationTask(ABC):
    """One kind of annotation: how it is asked for, read, stored and measured."""

    name: str
    # The file in projects/<benchmark>/ that its answers are appended to.
    log_file: str
    # For messages: what one answer is called, the command that hands out the work, and the flag
    # of that command that names a person.
    answer_noun: str
    command: str
    person_flag: str
    # These words go into the marker by which a project is found on the server. They must differ
    # between tasks, and must never change.
    marker_words: tuple[str, ...]
    # Follows the benchmark's name in the title of a project.
    title_suffix = ""
    # Whether its answers are decisions about other people's ratings. An annotator's home page
    # lists such projects apart from the others.
    settles_disputes = False
    # Whether it is about answers that others have given. Those are sent in a queue.
    follows_ratings = False

    def answer_labels(self, scale_labels: Sequence[str]) -> list[str]:
        """Return the choices that count as an answer, or none if portal/free_answers.py decides."""
        return list(scale_labels)

    def shown_title(self, benchmark: str, words: Words) -> str:
        """Return what a person's pages call their work on a benchmark."""
        return benchmark

    def how_to_fill_in(self, words: Words) -> str | None:
        """Return the instructions of a workbook, if its columns do not say enough."""
        return None

    @abstractmethod
    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        """Return the XML that tells Label Studio how to draw the labelling screen."""

    @abstractmethod
    def parse_answer(
        self, result: Sequence[object], scale: Scale, data: ShownData = NO_DATA
    ) -> ParsedAnswer:
        """Read the `result` list of one Label Studio annotation."""

    def guidelines_preface(self, words: Words) -> str:
        """Return Markdown that is shown above the benchmark's guidelines."""
        return ""

    def workbook_columns(self, scale: Scale, words: Words = ENGLISH) -> tuple[AnswerColumn, ...]:
        """Return the columns that are filled in for every item."""
        return ()

    def agreement_measure(self) -> AgreementMeasure | None:
        """Return the function that scores the answers, or None if there is nothing to compare."""
        return None

    @abstractmethod
    def current_people(self, config: Config, benchmark: str) -> Sequence[str]:
        """Return the short names of the people who do this task for a benchmark at present."""

    @abstractmethod
    def people_on_server(self, state: PushState) -> list[str]:
        """Return the list in projects.json of everyone who was given this task on a server."""

    @abstractmethod
    def project_records(self, state: PushState) -> list[ProjectRecord]:
        """Return the list in projects.json that records this task's projects."""

    @abstractmethod
    def assigned_items(
        self, state: PushState, person: str, items_on_server: Collection[str]
    ) -> set[str]:
        """Return the ids of the items that a person was asked to answer."""

    def known_projects(self, state: PushState, person: str) -> list[tuple[int, str]]:
        """Return the id and the time of creation of each project on record for a person."""
        records = self.project_records(state)
        return [
            (record.project_id, record.created_at) for record in records if record.rater == person
        ]
