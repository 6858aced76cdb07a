"""An item as a model is asked it, and the answer that its reply gives."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields
from qa_audit.model.scale import as_number
from qa_audit.model.text.matching import normalise_text
from qa_audit.model.view import ItemKind
from qa_audit.probes.subjects import Subject
from qa_audit.views.parts import parts_of

_MOST_CLASSES = 20
_LEAD_IN = re.compile(r"^\W*((the )?(correct |right |final )?(answer|option)( is)?\b\W*)?", re.I)
# "A" begins many sentences, so a letter must stand alone, or be followed by a mark.
_LETTER = re.compile(r"([A-Z])(?:[*)\]]*\s*$|[*)\]]*[.:)](?:\s|$))")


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


@dataclass(frozen=True)
class AnswerForm:
    """What kind of answer a benchmark wants."""

    instruction: str
    max_tokens: int
    # Whether the right answer is the same in every language.
    is_universal: bool = True
    classes: tuple[str, ...] = ()

    @classmethod
    def of(cls, subject: Subject, problems: Sequence[Problem]) -> "AnswerForm":
        answers = [answer for problem in problems for answer in problem.answers]
        longest = max(map(len, answers), default=0)
        if subject.layout.options:
            return cls(
                "Answer the last question. Reply with the letter of the right option only.", 16
            )
        if subject.layout.tags:
            instruction = (
                "Tag the last text. Reply with one tag for each word, with spaces between."
            )
            return cls(instruction, min(512, longest + 16), is_universal=False)
        classes = tuple(sorted(set(answers)))
        if len(classes) <= _MOST_CLASSES and len(classes) < len(problems) / 2:
            return cls(
                f"Label the last item. Reply with one of these only: {', '.join(classes)}.",
                16,
                True,
                classes,
            )
        if all(as_number(answer.replace(",", "")) is not None for answer in answers):
            return cls("Answer the last question. Reply with the number only.", 16)
        instruction = "Answer the last question. Reply with the answer only, as briefly as you can."
        if subject.layout.answer is None:
            instruction = f"Write the last text as {subject.layout.text[-1]}. Reply with that only."
        return cls(instruction, min(512, max(32, longest // 2)), is_universal=False)

    def answer_in(self, reply: str, problem: Problem) -> str:
        """Return the answer, or an empty text if the reply has none in the form that is wanted."""
        line = reply.strip().partition("\n")[0].strip()
        if not (problem.options or self.classes):
            return line.removeprefix("Answer:").strip()
        bare = _LEAD_IN.sub("", line)
        names = ascii_uppercase[: len(problem.options)] if problem.options else self.classes
        if problem.options and (letter := _LETTER.match(bare)) and letter[1] in names:
            return letter[1]
        plain = {_plain(line), _plain(bare)}
        texts = problem.options or self.classes
        named = [name for name, text in zip(names, texts, strict=True) if _plain(text) in plain]
        return named[0] if len(named) == 1 and line else ""


def _plain(text: str) -> str:
    return normalise_text(text).rstrip(".*\"' ").lstrip("*\"' ")
