"""The correction task and the verification task. One speaker mends an item, and another checks."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from qa_audit.labelstudio.answers import (
    BOX_CONTROL_PREFIX,
    COMMENT_CONTROL,
    VERDICT_CONTROL,
    ParsedAnswer,
    control_values,
)
from qa_audit.labelstudio.label_config import ITEM_TAG, literal_text, screen_xml
from qa_audit.model.corrections import ACCEPTED, CANNOT_BE_SAVED, CORRECTED, REJECTED
from qa_audit.model.errors import listing
from qa_audit.model.scale import Scale
from qa_audit.model.words import ENGLISH, Words, with_known_name
from qa_audit.tasks.base import NO_DATA, AnnotationTask, AnswerColumn, ShownData, decision_columns
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, PushState
from qa_audit.workspace.ratings_log import CORRECTIONS, VERIFICATIONS

_BOXES_CSS = """
.qa-boxes { max-width: 100%; }
.qa-screen:has(.qa-boxes) .qa-panel { flex-basis: 46%; min-width: 0; position: static; }
.qa-boxes h4 { margin: 8px 0 0 !important; font-size: 13px; }
.qa-panel .qa-boxes .lsf-text-area { margin: 2px 0 0 !important; }
.qa-boxes textarea { field-sizing: content; max-height: 50vh; }
.qa-boxes + * { margin-top: 14px !important; }
"""


class DecisionTask(AnnotationTask):
    """Its answer is one of a few fixed words, with a comment."""

    command = "fix"
    follows_ratings = True

    @abstractmethod
    def choices(self, words: Words) -> dict[str, str]:
        """Return the caption of each answer, by the word that is stored for it."""

    def answer_labels(self, scale_labels: Sequence[str]) -> list[str]:
        return list(self.choices(ENGLISH))

    def parse_answer(
        self, result: Sequence[object], scale: Scale, data: ShownData = NO_DATA
    ) -> ParsedAnswer:
        chosen = control_values(result, "choices", lambda name: name == VERDICT_CONTROL)
        comment = "\n".join(control_values(result, "text", lambda name: name == COMMENT_CONTROL))
        if len(chosen) == 1 and chosen[0] in self.choices(ENGLISH):
            return ParsedAnswer(chosen[0], comment=comment)
        fault = f"with no known choice ({listing(map(repr, chosen), 3) or 'none'})"
        return ParsedAnswer(", ".join(chosen) or None, comment=comment, fault=fault)

    def workbook_columns(self, scale: Scale, words: Words = ENGLISH) -> tuple[AnswerColumn, ...]:
        english = self.choices(ENGLISH)
        choices = [
            label if caption == english[label] else with_known_name(caption, label)
            for label, caption in self.choices(words).items()
        ]
        return decision_columns(choices, words)

    def assigned_items(
        self, state: PushState, person: str, items_on_server: Collection[str]
    ) -> set[str]:
        return set(items_on_server)

    def _buttons(self, words: Words) -> Element:
        buttons = Element(
            "Choices",
            name=VERDICT_CONTROL,
            toName=ITEM_TAG,
            choice="single-radio",
            required="true",
            requiredMessage=literal_text(words.say("Choose one of the two first.")),
        )
        for number, (label, caption) in enumerate(self.choices(words).items(), 1):
            SubElement(
                buttons, "Choice", value=literal_text(caption), alias=label, hotkey=str(number)
            )
        return buttons


class CorrectionTask(DecisionTask):
    name = "correction"
    log_file = CORRECTIONS
    answer_noun = "correction"
    person_flag = "--corrector"
    marker_words = ("correction",)
    title_suffix = " · correct"

    def choices(self, words: Words) -> dict[str, str]:
        return {
            CORRECTED: words.say("I have corrected it"),
            CANNOT_BE_SAVED: words.say("It cannot be saved"),
        }

    def shown_title(self, benchmark: str, words: Words) -> str:
        return words.say("{benchmark} (items to correct)", benchmark=benchmark)

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        return self.label_config_with(boxes=(), item_css=item_css, words=words)

    def label_config_with(self, boxes: Sequence[str], item_css: str, words: Words) -> str:
        """Return the screen with a box for each of these fields. `box_data` fills them."""
        view = Element("View", className="qa-boxes")
        for control in map(_control_name, boxes):
            SubElement(view, "Header", value=f"$title_{control}", size="5")
            view.append(text_box(control, value=f"${control}"))
        comment = text_box(
            COMMENT_CONTROL, placeholder=literal_text(words.say("Comment (optional)"))
        )
        return screen_xml([view, self._buttons(words), comment], item_css + _BOXES_CSS, words)

    def box_data(self, boxes: Mapping[str, tuple[str, str]]) -> dict[str, str]:
        """Return what a task on the server must hold, given each box's title and text."""
        data = {}
        for name, (title, text) in boxes.items():
            data[f"title_{_control_name(name)}"] = title
            data[_control_name(name)] = text
        return data

    def parse_answer(
        self, result: Sequence[object], scale: Scale, data: ShownData = NO_DATA
    ) -> ParsedAnswer:
        names = (str(part.get("from_name")) for part in result if isinstance(part, dict))
        edits = []
        for control in sorted({name for name in names if name.startswith(BOX_CONTROL_PREFIX)}):
            # Label Studio's API stores any name, and one that is not ours names no box.
            with suppress(ValueError):
                box = bytes.fromhex(control.removeprefix(BOX_CONTROL_PREFIX)).decode()
                edits.append((box, "\n".join(control_values(result, "text", control.__eq__))))
        return replace(super().parse_answer(result, scale), edits=tuple(edits))

    def guidelines_preface(self, words: Words) -> str:
        heading = words.say("Correcting items")
        text = words.say(
            "The raters found a flaw in each of these items. Change as little as you can, so that "
            "the item deserves the best label and still tests the same thing. If it would have to "
            "be written anew, say that it cannot be saved. Another speaker checks every answer."
        )
        quoting = words.say("If an answer is quoted from a context, copy it letter for letter.")
        return f"# {heading}\n\n{text} {quoting}\n\n{_about_the_rest(words)}\n\n"

    def how_to_fill_in(self, words: Words) -> str:
        return words.say(
            "The coloured cells hold the parts of each item. Edit what is wrong, and leave the "
            "rest. Then choose a Decision in that row, save the file and send it back."
        )

    def current_people(self, config: Config, benchmark: str) -> Sequence[str]:
        return list(filter(None, [config.benchmarks[benchmark].corrector]))

    def people_on_server(self, state: PushState) -> list[str]:
        return state.correctors

    def project_records(self, state: PushState) -> list[ProjectRecord]:
        return state.correction_projects


class VerificationTask(DecisionTask):
    name = "verification"
    log_file = VERIFICATIONS
    answer_noun = "verification"
    person_flag = "--verifier"
    marker_words = ("verification",)
    title_suffix = " · verify"

    def choices(self, words: Words) -> dict[str, str]:
        return {ACCEPTED: words.say("Accept"), REJECTED: words.say("Reject")}

    def shown_title(self, benchmark: str, words: Words) -> str:
        return words.say("{benchmark} (corrections to check)", benchmark=benchmark)

    def label_config(self, scale: Scale, item_css: str, words: Words = ENGLISH) -> str:
        reason = Element(
            "View",
            visibleWhen="choice-selected",
            whenTagName=VERDICT_CONTROL,
            whenChoiceValue=REJECTED,
        )
        prompt = literal_text(words.say("Say why, so that the corrector can try again."))
        reason.append(
            text_box(COMMENT_CONTROL, placeholder=prompt, required="true", requiredMessage=prompt)
        )
        return screen_xml([self._buttons(words), reason], item_css, words)

    def guidelines_preface(self, words: Words) -> str:
        heading = words.say("Checking corrections")
        text = words.say(
            "Another speaker has corrected these items, or found that they cannot be saved. Accept "
            "a correction only if the whole item now deserves the best label. If you reject one, "
            "say why. It then goes back to the corrector."
        )
        return f"# {heading}\n\n{text}\n\n{_about_the_rest(words)}\n\n"

    def how_to_fill_in(self, words: Words) -> str:
        return words.say(
            "Choose a Decision in every row. If you reject a correction, say why under Comment. "
            "Then save the file and send it back."
        )

    def current_people(self, config: Config, benchmark: str) -> Sequence[str]:
        return list(filter(None, [config.benchmarks[benchmark].verifier]))

    def people_on_server(self, state: PushState) -> list[str]:
        return state.verifiers

    def project_records(self, state: PushState) -> list[ProjectRecord]:
        return state.verification_projects


def _about_the_rest(words: Words) -> str:
    return words.say(
        "The raters' guidelines follow, to show what the labels mean. You give no label."
    )


def _control_name(box: str) -> str:
    """Return a name that Label Studio accepts, and from which the box's name can be read back."""
    return BOX_CONTROL_PREFIX + box.encode().hex()


def text_box(name: str, **attributes: str) -> Element:
    settings = {"rows": "2", "maxSubmissions": "1", "editable": "true", "showSubmitButton": "true"}
    return Element("TextArea", settings | attributes, name=name, toName=ITEM_TAG)


CORRECTION = CorrectionTask()
VERIFICATION = VerificationTask()
