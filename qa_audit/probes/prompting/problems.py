"""An item as a model is asked it."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase

from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields
from qa_audit.model.text.matching import normalise_text
from qa_audit.model.view import ItemKind
from qa_audit.probes.subjects import Subject
from qa_audit.views.parts import parts_of


@dataclass(frozen=True)
class Problem:
    id: str
    context: str
    # The item's texts, by their columns.
    texts: Mapping[str, str]
    options: tuple[str, ...]
    # The letters of the right options, or else the accepted answers.
    answers: tuple[str, ...]

    @property
    def question(self) -> str:
        return "\n".join(self.texts.values())

    def shown(self) -> str:
        lines = [f"Passage: {self.context}"] if self.context else []
        for column, text in self.texts.items():
            lines.append(f"{column if len(self.texts) > 1 else 'Question'}: {text}")
        lines += [
            f"{letter}. {text}" for letter, text in zip(ascii_uppercase, self.options, strict=False)
        ]
        return "\n".join([*lines, "Answer:"])

    def gives_away(self, other: "Problem") -> bool:
        """Return whether the two may be one item, even in other words, or share their passage."""
        if self.context and normalise_text(self.context) == normalise_text(other.context):
            return True
        own, others = (
            (normalise_text(each.question), sorted(map(normalise_text, each.options)))
            for each in (self, other)
        )
        # Questions such as "Which is true?" differ only in their passages or their options.
        return own[0] == others[0] and not (
            self.context or (own[1] and set(own[1]).isdisjoint(others[1]))
        )


def problems_of(subject: Subject) -> dict[int, Problem]:
    subject.require_text_only()
    layout = subject.layout
    has_answers = layout.answer or layout.tags or layout.kind == ItemKind.PAIR
    if layout.kind == ItemKind.CONVERSATION or not has_answers:
        raise InputError(
            "These items are conversations, or no column of right answers was found.",
            place=subject.name,
            fix="If a column has the answers, sample the benchmark and name it in the `view`.",
        )
    return {row: _problem(fields, subject) for row, fields in subject.rows.items()}


def _problem(fields: Fields, subject: Subject) -> Problem:
    layout = subject.layout
    parts = parts_of(fields, layout)
    texts, options = dict(parts.texts), list(parts.options)
    class_names = subject.source.class_names.get(
        layout.tags[-1] if layout.tags else layout.answer or "", []
    )
    answers = [
        class_names[int(answer)]
        if answer.isdecimal() and int(answer) < len(class_names)
        else answer
        for answer in parts.answers
    ]
    if layout.options:
        while options and not options[-1]:
            options.pop()
        if len(options) > len(ascii_uppercase):
            raise InputError("An item has more options than there are letters.", place=subject.name)
        answers = [ascii_uppercase[position] for position in parts.gold if position < len(options)]
    elif layout.tags:
        answers = [" ".join(answers)]
    elif layout.answer is None:
        # In a pair without a label, the last text is the translation of the others.
        answers = [texts.popitem()[1]]
    return Problem(
        id=as_text(fields.get("id")),
        context="\n".join(filter(None, parts.contexts.values())),
        texts=texts,
        options=tuple(options),
        answers=tuple(dict.fromkeys(answer for answer in answers if answer.strip())),
    )
