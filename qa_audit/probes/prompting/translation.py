"""Putting items into English for translate-test: from a file, or by the model itself."""

from collections.abc import Mapping
from dataclasses import replace

from qa_audit.inference.generation.base import Generator, Request
from qa_audit.model.errors import InputError
from qa_audit.probes.alignment import matching_rows
from qa_audit.probes.chatter import reworded_texts
from qa_audit.probes.prompting.answer_form import AnswerForm
from qa_audit.probes.prompting.problems import Problem, problems_of
from qa_audit.probes.subjects import Subject

_PROMPT = (
    "Translate this into English. Reply with the translation only.\n\nText: {text}\n\nEnglish:"
)
_MOST_TOKENS = 1024


def translations_in_file(
    subject: Subject, problems: Mapping[int, Problem], translations: Subject
) -> dict[int, Problem]:
    english = problems_of(translations)
    rows = matching_rows(subject, translations, subject.recipe.parallel)
    return {row: english[rows[row]] for row in problems if row in rows}


def check_same_answers(
    name: str, problems: Mapping[int, Problem], translated: Mapping[int, Problem], form: AnswerForm
) -> None:
    """A key, a class or a number is the same in every language, unless the rows are misaligned."""
    for row, translation in translated.items():
        own = problems[row]
        answers = {form.answer_in(answer, own) for answer in translation.answers}
        differ = bool(own.answers and answers - set(own.answers))
        if differ or len(own.options) != len(translation.options):
            raise InputError(
                "This item and its translation differ in their right answer, or in their number "
                "of options.",
                place=f"{name}, row {row} (from 0)",
                fix="Give the translations the same items, in the same order, with the same "
                "options and labels.",
            )


def translations_by_model(
    problems: Mapping[int, Problem], generator: Generator
) -> dict[int, Problem]:
    """Translate each text by itself. An item is left out if any of its texts fails."""
    texts_by_row = {
        row: [text for text in (each.context, *each.texts.values(), *each.options) if text.strip()]
        for row, each in problems.items()
    }
    texts = list(dict.fromkeys(text for each in texts_by_row.values() for text in each))
    request = Request(min(_MOST_TOKENS, 32 + max(map(len, texts), default=0)))
    replies = generator.replies([_PROMPT.format(text=text) for text in texts], request)
    translations = reworded_texts(["" if r.is_cut_off else r.text for r in replies], texts)
    english = {text: each for text, each in zip(texts, translations, strict=True) if each}
    return {
        row: replace(
            each,
            context=english.get(each.context, ""),
            texts={column: english.get(text, "") for column, text in each.texts.items()},
            options=tuple(english.get(text, "") for text in each.options),
        )
        for row, each in problems.items()
        if all(text in english for text in texts_by_row[row])
    }
