"""The three stages of a question: it is written, another person answers it, and it gets options."""

from collections.abc import Collection
from xml.etree.ElementTree import Element

from qa_audit.model.building import QUESTIONS
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, Words
from qa_audit.portal.free_answers import ANSWER_TAG, OPTION_CONTROLS, QUESTION_CONTROL
from qa_audit.tasks.free_answer import (
    FreeAnswerTask,
    decline_box,
    free_answer_screen,
    marking_view,
    typing_box,
)
from qa_audit.workspace.projects import ProjectRecord, PushState
from qa_audit.workspace.ratings_log import ANSWERS_LOG, OPTIONS_LOG, QUESTIONS_LOG


class WritingTask(FreeAnswerTask):
    name = QUESTIONS
    rule = "question"
    log_file = QUESTIONS_LOG
    answer_noun = "question"
    marker_words = ("questions",)
    title_suffix = " · ask"

    def shown_title(self, benchmark: str, words: Words) -> str:
        return words.say("{benchmark} (write questions)", benchmark=benchmark)

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        box = Element("View", className="qa-boxes")
        box.append(typing_box(QUESTION_CONTROL, words.say("Your question"), rows=3))
        nothing = decline_box(words.say("No good question can be asked"))
        return free_answer_screen([box, nothing], item_css, words)


class _LaterStage(FreeAnswerTask):
    follows_ratings = True

    def people_on_server(self, state: PushState) -> list[str]:
        return state.later_people.setdefault(self.name, [])

    def project_records(self, state: PushState) -> list[ProjectRecord]:
        return state.later_projects.setdefault(self.name, [])

    def assigned_items(
        self, state: PushState, person: str, items_on_server: Collection[str]
    ) -> set[str]:
        return set(state.later_queues.get(self.name, {}).get(person, ()))


class AnsweringTask(_LaterStage):
    name = "answers"
    rule = "answer"
    log_file = ANSWERS_LOG
    answer_noun = "answer"
    marker_words = ("answers",)
    title_suffix = " · answer"

    def shown_title(self, benchmark: str, words: Words) -> str:
        return words.say("{benchmark} (answer questions)", benchmark=benchmark)

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        marking = marking_view({ANSWER_TAG: words.say("The answer")}, is_single=True)
        nothing = decline_box(words.say("The paragraph does not answer it"))
        return free_answer_screen([nothing], item_css, words, marking)


class OptionsTask(_LaterStage):
    name = "options"
    rule = "options"
    log_file = OPTIONS_LOG
    answer_noun = "answer"
    marker_words = ("options",)
    title_suffix = " · options"

    def shown_title(self, benchmark: str, words: Words) -> str:
        return words.say("{benchmark} (write wrong options)", benchmark=benchmark)

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        boxes = Element("View", className="qa-boxes")
        for number, control in enumerate(OPTION_CONTROLS, 1):
            boxes.append(typing_box(control, words.say("Wrong option {number}", number=number)))
        return free_answer_screen([boxes], item_css, words)


WRITING = WritingTask()
ANSWERING = AnsweringTask()
OPTIONS = OptionsTask()
