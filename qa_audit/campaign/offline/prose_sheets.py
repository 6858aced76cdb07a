"""The text of a workbook's sheets that are only for reading, as lines with their styles."""

import re
from collections.abc import Mapping, Sequence

from qa_audit.campaign.offline.cell_text import Runs, item_text, plain_lines
from qa_audit.campaign.qualification.messages import Feedback
from qa_audit.model.words import Words
from qa_audit.tasks.base import AnswerColumn


def guidelines_lines(
    guidelines_by_sheet: Mapping[str, str],
    answer_columns: Sequence[AnswerColumn],
    instructions: str | None,
    words: Words,
) -> Runs:
    lines = [(words.say("In this workbook"), "heading")]
    lines.append((instructions or _how_to_fill_in(answer_columns, words), "prose"))
    lines += [(f"{label}: {name}", "prose") for label, name in words.labels.items()]
    # Benchmarks share most of their guidelines, so each section is written once.
    sheets_by_section: dict[str, list[str]] = {}
    for name, guidelines in guidelines_by_sheet.items():
        for section in re.split(r"\n(?=#)", guidelines.strip()):
            sheets_by_section.setdefault(section.strip(), []).append(name)
    for section, names in sheets_by_section.items():
        heading, *body = plain_lines(section)
        lines += [("", "prose"), heading]
        if len(names) < len(guidelines_by_sheet):
            lines.append((words.say("For {sheets}.", sheets=", ".join(names)), "prose"))
        lines += body
    return lines


def _how_to_fill_in(answer_columns: Sequence[AnswerColumn], words: Words) -> str:
    sentences = [words.say("Each of the other sheets holds items to label.")]
    for column in answer_columns:
        if column.required:
            sentences.append(
                words.say(
                    "In every row, choose a {column}: {choices}.",
                    column=column.shown_heading,
                    choices=", ".join(column.choices),
                )
            )
    optional = [column.shown_heading for column in answer_columns if not column.required]
    if optional:
        sentences.append(
            words.say("These columns are optional: {columns}.", columns=", ".join(optional))
        )
    sentences.append(
        words.say("Leave the other columns as they are, then save the file and send it back.")
    )
    return " ".join(sentences)


def original_hint(words: Words) -> str:
    return words.say(
        "The original of each item is in a folded column. Judge the item by itself first. To see "
        "the original, click the plus sign above the columns."
    )


def feedback_lines(feedback: Sequence[Feedback], words: Words) -> Runs:
    """Return the marks as prose. In columns, `import` would take the labels for ratings."""
    lines: Runs = []
    for each in feedback:
        lines += [(words.say("The right answers"), "heading"), (each.summary, "prose")]
        for number, (view, verdict, reason) in enumerate(each.answers, 1):
            position = words.say("Item {number} of {total}", number=number, total=len(each.answers))
            lines += [("", "prose"), (position, "heading"), (item_text(view, words), "prose")]
            lines.append((f"{verdict} {reason}".strip(), "remark"))
    return lines
