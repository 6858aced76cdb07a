"""The review task: an adjudicator decides the label of an item on which the raters disagree.

One person decides each item, so there is no agreement measure.
"""

from collections.abc import Collection, Sequence

from qa_audit.labelstudio.answers import ParsedAnswer
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, Words
from qa_audit.tasks.base import NO_DATA, AnnotationTask, AnswerColumn, ShownData, decision_columns
from qa_audit.tasks.verdict import VERDICT
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, PushState
from qa_audit.workspace.ratings_log import DECISIONS


class ReviewTask(AnnotationTask):
    name = "review"
    log_file = DECISIONS
    answer_noun = "decision"
    command = "review"
    person_flag = "--adjudicator"
    marker_words = ("review",)
    title_suffix = " · review"
    settles_disputes = True
    follows_ratings = True

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        # The adjudicator answers the same question as the raters did.
        return VERDICT.label_config(scale, item_css, words)

    def guidelines_preface(self, words: Words) -> str:
        heading = words.say("Settling disputes")
        text = words.say(
            "The raters disagreed on these items. Their labels and comments stand above each one, "
            "without names. Give the label that you find right, which may be one that nobody "
            "chose. It becomes the item's consensus, and changes nobody's rating."
        )
        return f"# {heading}\n\n{text}\n\n"

    def parse_answer(
        self, result: Sequence[object], scale: Scale, data: ShownData = NO_DATA
    ) -> ParsedAnswer:
        return VERDICT.parse_answer(result, scale)

    def workbook_columns(self, scale: Scale, words: Words = ENGLISH) -> tuple[AnswerColumn, ...]:
        return decision_columns(scale.labels, words)

    def current_people(self, config: Config, benchmark: str) -> Sequence[str]:
        adjudicator = config.adjudicator_of(benchmark)
        return [adjudicator] if adjudicator else []

    def people_on_server(self, state: PushState) -> list[str]:
        return state.adjudicators

    def project_records(self, state: PushState) -> list[ProjectRecord]:
        return state.reviews

    def assigned_items(
        self, state: PushState, person: str, items_on_server: Collection[str]
    ) -> set[str]:
        # The disputes are chosen again each time they are sent, so only the server lists them.
        return set(items_on_server)


REVIEW = ReviewTask()
