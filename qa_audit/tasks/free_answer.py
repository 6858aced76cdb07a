"""What the tasks that build a benchmark share. Their answers are marked spans or typed text."""

from collections.abc import Collection, Sequence
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement

from qa_audit.labelstudio.answers import COMMENT_CONTROL, ParsedAnswer
from qa_audit.labelstudio.label_config import ITEM_TAG, literal_text, screen_xml
from qa_audit.model.building.questions import DECLINED, GIVEN
from qa_audit.model.building.spans import Span
from qa_audit.model.scale import Scale
from qa_audit.model.words import Words
from qa_audit.portal.free_answers import DECLINE_CONTROL, FaultyAnswerError, read_answer, values_in
from qa_audit.tasks.base import NO_DATA, AnnotationTask, ShownData
from qa_audit.views.html import writing_direction
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, PushState

# Okabe and Ito's colours, which people who are colour-blind can tell apart.
_COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2", "#999999")
# Label Studio's own page enables Submit only after a text has been added with its button.
_CSS = """
.qa-marking .lsf-htx-richtext { unicode-bidi: plaintext; font-size: 19px; line-height: 2; white-space: pre-wrap; }
.qa-screen:has(.qa-boxes) .qa-panel { flex-basis: 40%; min-width: 0; }
.lsf-editor:has([data-testid="bottombar-submit-button"]) .qa-boxes [data-testid="textarea-submit-section"] { display: flex !important; }
"""  # noqa: E501


class FreeAnswerTask(AnnotationTask):
    """By default it is the first stage, whose items are shared out like those of an audit."""

    # The name of the rule in portal/free_answers.py that reads an answer.
    rule: str
    command = "push"
    person_flag = "--annotator"

    def answer_labels(self, scale_labels: Sequence[str]) -> list[str]:
        return []

    def parse_answer(
        self, result: Sequence[object], scale: Scale, data: ShownData = NO_DATA
    ) -> ParsedAnswer:
        comment = "\n".join(values_in(result, "text", COMMENT_CONTROL))
        try:
            answer = read_answer(self.rule, result, data)
        except FaultyAnswerError as error:
            return ParsedAnswer(None, comment=comment, fault=error.fault.reason)
        return ParsedAnswer(
            GIVEN if answer.spans or answer.texts else DECLINED,
            comment=comment,
            edits=answer.texts,
            spans=tuple(Span(*span) for span in answer.spans),
        )

    def task_data(self, text: str, tags: Sequence[str] = ()) -> dict[str, str]:
        """Return what a task on the server holds beside its HTML."""
        direction = writing_direction(text)
        return {"rule": self.rule, "text": text, "direction": direction, "tags": ",".join(tags)}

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


def free_answer_screen(
    controls: Sequence[Element], item_css: str, words: Words, marking: Element | None = None
) -> str:
    comment = typing_box(COMMENT_CONTROL, words.say("Comment (optional)"))
    below_item = [] if marking is None else [marking]
    return screen_xml([*controls, comment], item_css + _CSS, words, below_item)


def marking_view(captions: dict[str, str], *, is_single: bool = False) -> Element:
    """Return the text and its tags. On our own server, portal/static/marking.js draws them."""
    view = Element("View", className="qa-marking")
    labels = SubElement(view, "Labels", name="spans", toName="text")
    if is_single:
        labels.set("maxUsages", "1")
    for (tag, caption), colour in zip(captions.items(), cycle(_COLOURS)):
        label = SubElement(labels, "Label", value=literal_text(caption), background=colour)
        if caption != tag:
            label.set("alias", tag)
        if is_single:
            label.set("selected", "true")
    SubElement(view, "Text", name="text", value="$text", saveTextResult="yes")
    return view


def decline_box(caption: str) -> Element:
    """Return the box that tells an answer of "nothing" from a slip of the finger."""
    choices = Element("Choices", name=DECLINE_CONTROL, toName=ITEM_TAG, choice="multiple")
    SubElement(choices, "Choice", value=literal_text(caption), alias=DECLINED, hotkey="0")
    return choices


def typing_box(name: str, placeholder: str, rows: int = 2) -> Element:
    settings = {"maxSubmissions": "1", "editable": "true", "showSubmitButton": "true"}
    return Element(
        "TextArea",
        settings,
        name=name,
        toName=ITEM_TAG,
        rows=str(rows),
        placeholder=literal_text(placeholder),
    )
