"""The spans task, in which people mark and tag names, and the review of their differences."""

from collections.abc import Collection, Sequence

from qa_audit.model.building import SPANS
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, Words
from qa_audit.tasks.free_answer import FreeAnswerTask, decline_box, free_answer_screen, marking_view
from qa_audit.tasks.review import REVIEW
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, PushState
from qa_audit.workspace.ratings_log import SPAN_DECISIONS, SPANS_LOG


class SpansTask(FreeAnswerTask):
    name = SPANS
    rule = "entities"
    log_file = SPANS_LOG
    answer_noun = "marked item"
    marker_words: tuple[str, ...] = ("spans",)
    title_suffix = " · mark"

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        marking = marking_view({tag: tag for tag in scale.labels})
        nothing = decline_box(words.say("There is nothing to mark"))
        return free_answer_screen([nothing], item_css, words, marking)


class SpanReviewTask(SpansTask):
    name = "span-review"
    log_file = SPAN_DECISIONS
    answer_noun = "decision"
    command = "review"
    person_flag = "--adjudicator"
    marker_words = ("spans", "review")
    title_suffix = " · settle"
    settles_disputes = True
    follows_ratings = True

    def guidelines_preface(self, words: Words) -> str:
        text = words.say(
            "The annotators marked these texts differently. What only some of them marked stands "
            "above each text. Mark the whole text as it should be, including what they agreed on."
        )
        return f"# {words.say('Settling disputes')}\n\n{text}\n\n"

    def current_people(self, config: Config, benchmark: str) -> Sequence[str]:
        return REVIEW.current_people(config, benchmark)

    def people_on_server(self, state: PushState) -> list[str]:
        return state.adjudicators

    def project_records(self, state: PushState) -> list[ProjectRecord]:
        return state.reviews

    def assigned_items(
        self, state: PushState, person: str, items_on_server: Collection[str]
    ) -> set[str]:
        return set(items_on_server)


MARKING = SpansTask()
SPAN_REVIEW = SpanReviewTask()
