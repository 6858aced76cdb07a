"""The verdict task: give an item one label, with optional error types and a comment."""

from collections.abc import Collection, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

from qa_audit.labelstudio.answers import (
    COMMENT_CONTROL,
    ERRORS_CONTROL_PREFIX,
    VERDICT_CONTROL,
    ParsedAnswer,
    control_values,
)
from qa_audit.labelstudio.label_config import ITEM_TAG, literal_text, screen_xml
from qa_audit.model.errors import listing
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, Words, with_known_name
from qa_audit.tasks.base import NO_DATA, AgreementMeasure, AnnotationTask, AnswerColumn, ShownData
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, PushState
from qa_audit.workspace.ratings_log import LOG


class VerdictTask(AnnotationTask):
    name = "verdict"
    log_file = LOG
    answer_noun = "rating"
    command = "push"
    person_flag = "--annotator"
    marker_words: tuple[str, ...] = ()

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        controls = [_verdict_buttons(scale, words), _error_boxes(scale, words), _comment_box(words)]
        return screen_xml(controls, item_css, words)

    def parse_answer(
        self, result: Sequence[object], scale: Scale, data: ShownData = NO_DATA
    ) -> ParsedAnswer:
        verdicts = control_values(result, "choices", lambda name: name == VERDICT_CONTROL)
        comment = "\n".join(control_values(result, "text", lambda name: name == COMMENT_CONTROL))
        label = scale.match(verdicts[0]) if len(verdicts) == 1 else None
        if label is None:
            chosen = listing(map(repr, verdicts), 3) or "no verdict"
            return ParsedAnswer(
                ", ".join(verdicts) or None, comment=comment, fault=f"outside the scale ({chosen})"
            )
        if label not in scale.flawed:
            # Boxes ticked before the verdict changed to the best label are still in the export.
            return ParsedAnswer(label, comment=comment)
        errors = control_values(
            result, "choices", lambda name: name.startswith(ERRORS_CONTROL_PREFIX)
        )
        return ParsedAnswer(label, errors=tuple(errors), comment=comment)

    def workbook_columns(self, scale: Scale, words: Words = ENGLISH) -> tuple[AnswerColumn, ...]:
        error_names = tuple(
            with_known_name(words.error_name(error), error.code)
            if error.code in words.error_types
            else error.name
            for error in scale.error_types
        )
        return (
            AnswerColumn("Verdict", words.say("Verdict"), 10, scale.labels, required=True),
            AnswerColumn("Error type", words.say("Error type"), width=24, choices=error_names),
            AnswerColumn("Comment", words.say("Comment"), width=28),
        )

    def agreement_measure(self) -> AgreementMeasure:
        # Imported here, so that `push` and `pull` do not wait for the numeric libraries to load.
        from qa_audit.stats.benchmark import score_benchmark

        return score_benchmark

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


def _verdict_buttons(scale: Scale, words: Words) -> Element:
    buttons = Element(
        "Choices",
        name=VERDICT_CONTROL,
        toName=ITEM_TAG,
        choice="single-radio",
        required="true",
        requiredMessage=literal_text(words.say("Choose a verdict first.")),
    )
    for number, label in enumerate(scale.labels, 1):
        caption = words.label_caption(label, scale)
        hotkey = {"hotkey": str(number)} if number < 10 else {}
        SubElement(buttons, "Choice", hotkey, value=literal_text(caption), alias=label)
    return buttons


def _error_boxes(scale: Scale, words: Words) -> Element:
    """Return the check boxes for error types, which appear when a flawed label is chosen."""
    view = Element(
        "View",
        className="qa-faults",
        visibleWhen="choice-selected",
        whenTagName=VERDICT_CONTROL,
        whenChoiceValue=",".join(scale.flawed),
    )
    groups = groupby(scale.error_types, lambda error: error.group)
    for number, (group, errors) in enumerate(groups, 1):
        heading = words.say("{group} (optional)", group=words.error_groups.get(group, group))
        SubElement(view, "Header", value=literal_text(heading), size="5")
        name = f"{ERRORS_CONTROL_PREFIX}{number}"
        boxes = SubElement(view, "Choices", name=name, toName=ITEM_TAG, choice="multiple")
        for error in errors:
            SubElement(
                boxes, "Choice", value=literal_text(words.error_name(error)), alias=error.code
            )
    return view


def _comment_box(words: Words) -> Element:
    return Element(
        "TextArea",
        name=COMMENT_CONTROL,
        toName=ITEM_TAG,
        placeholder=literal_text(words.say("Comment (optional)")),
        rows="2",
        maxSubmissions="1",
        editable="true",
        # screen.css shows this button only beside an earlier answer. There, typing alone does not
        # enable Update.
        showSubmitButton="true",
    )


VERDICT = VerdictTask()
