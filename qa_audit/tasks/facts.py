"""The facts task: confirm or correct a value that a model has extracted from a paper."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from qa_audit.labelstudio.answers import COMMENT_CONTROL, VERDICT_CONTROL
from qa_audit.labelstudio.label_config import literal_text, screen_xml
from qa_audit.model.building import FACTS
from qa_audit.model.facts import AMENDED, CONFIRMED, NOT_STATED
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, Words
from qa_audit.tasks.base import AnswerColumn
from qa_audit.tasks.mending import DecisionTask, text_box
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, PushState
from qa_audit.workspace.ratings_log import FACTS_LOG


class FactsTask(DecisionTask):
    """A corrected value is the answer's comment."""

    name = FACTS
    log_file = FACTS_LOG
    answer_noun = "answer"
    command = "push"
    person_flag = "--annotator"
    marker_words = ("facts",)
    title_suffix = " · check"
    follows_ratings = False

    def choices(self, words: Words) -> dict[str, str]:
        return {
            CONFIRMED: words.say("The value is right"),
            AMENDED: words.say("I give the right value"),
            NOT_STATED: words.say("The paper does not say"),
        }

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        buttons = self._buttons(words)
        buttons.set("requiredMessage", literal_text(words.say("Choose an answer first.")))
        view = Element(
            "View",
            visibleWhen="choice-selected",
            whenTagName=VERDICT_CONTROL,
            whenChoiceValue=AMENDED,
        )
        prompt = literal_text(words.say("The right value"))
        view.append(
            text_box(COMMENT_CONTROL, placeholder=prompt, required="true", requiredMessage=prompt)
        )
        return screen_xml([buttons, view], item_css, words)

    def workbook_columns(self, scale: Scale, words: Words = ENGLISH) -> tuple[AnswerColumn, ...]:
        decision, comment = super().workbook_columns(scale, words)
        return decision, replace(comment, shown_heading=words.say("The right value"))

    def how_to_fill_in(self, words: Words) -> str:
        return words.say(
            "Choose a Decision in every row. If it is `corrected`, write the right value beside it."
        )

    def current_people(self, config: Config, benchmark: str) -> Sequence[str]:
        return config.team_of(benchmark)

    def people_on_server(self, state: PushState) -> list[str]:
        return state.raters

    def project_records(self, state: PushState) -> list[ProjectRecord]:
        return state.projects

    def assigned_items(
        self, state: PushState, person: str, items_on_server: Collection[str]
    ) -> set[str]:
        return set(state.assigned.get(person, ()))


FACT_CHECK = FactsTask()
