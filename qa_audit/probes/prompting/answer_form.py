"""The kind of answer that a benchmark wants, and finding such an answer in a reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from qa_audit.model.text.matching import normalise_text
from qa_audit.probes.chatter import without_chatter
from qa_audit.probes.prompting.problems import Problem
from qa_audit.probes.subjects import Subject

_MOST_CLASSES = 20
# A model that only continues text goes on to make up further items.
_NEXT_ITEM = re.compile(r"\n(Question|Passage): ")
_STATEMENT = re.compile(r"\b(?:answer|option)(?: is\b:?|\**:)\**\s*([^\n]+)", re.IGNORECASE)
_BOXED = re.compile(r"\\boxed\{([^{}]+)\}")
# "A" begins many sentences, so a letter must stand alone, or be followed by a mark.
_LETTER = re.compile(r"\W*(?:[Oo]ption )?([A-Z])(?:[*)\]]*\s*$|[*)\]]*[.:)](?:[\s*]|$))")
_IT_IS = re.compile(r"\A\W*((this|it|the label) is( an?\b)?|label\W*:)\s*", re.IGNORECASE)
_REASON = re.compile(r",? (?:because|since|as)\b|[.:] | [-–—(]")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class AnswerForm:
    """What kind of answer a benchmark wants."""

    instruction: str
    max_tokens: int
    # Whether the right answer is the same in every language.
    is_universal: bool = True
    classes: tuple[str, ...] = ()
    is_number: bool = False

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
        if all(_NUMBER.fullmatch(answer.strip()) for answer in answers):
            return cls("Answer the last question. Reply with the number only.", 16, is_number=True)
        instruction = "Answer the last question. Reply with the answer only, as briefly as you can."
        if subject.layout.answer is None:
            instruction = f"Write the last text as {subject.layout.text[-1]}. Reply with that only."
        return cls(instruction, min(512, max(32, longest // 2)), is_universal=False)

    def answer_in(self, reply: str, problem: Problem) -> str:
        """Return the answer, or an empty text if the reply has none in the form that is wanted.

        An answer that is announced, as in "The answer is B", goes before the reply's first line.
        """
        text = without_chatter(_NEXT_ITEM.split(reply)[0])
        announced = _BOXED.findall(text) or _STATEMENT.findall(text)
        first_line = text.partition("\n")[0]
        line = without_chatter(announced[-1] if announced else first_line)
        if problem.options or self.classes:
            return self._choice_in(line, problem) or self._choice_in(first_line, problem)
        if self.is_number:
            return _number_in(line if announced else text, problem.answers)
        # A full stop, or quotation marks, do not make an answer wrong.
        forms = (reply.strip(), first_line, line, without_chatter(line.removesuffix(".")))
        return next((form for form in forms if form in problem.answers), line)

    def _choice_in(self, line: str, problem: Problem) -> str:
        names = ascii_uppercase[: len(problem.options)] if problem.options else self.classes
        if problem.options and (letter := _LETTER.match(line)) and letter[1] in names:
            return letter[1]
        texts = problem.options or self.classes
        named = [n for n, text in zip(names, texts, strict=True) if _plain(text) == _plain(line)]
        if self.classes and not named:
            verdict = _REASON.split(_IT_IS.sub("", line))[0]
            named = [name for name in self.classes if _plain(name) == _plain(verdict)]
        return named[0] if len(named) == 1 and line else ""


def _number_in(text: str, right_answers: Sequence[str]) -> str:
    """Return the text's only number. A right one is spelt as the benchmark spells it."""
    numbers = set(map(_without_thousands, _NUMBER.findall(text)))
    if len(numbers) != 1:
        return ""
    (number,) = numbers
    return next((each for each in right_answers if _without_thousands(each) == number), number)


def _without_thousands(number: str) -> str:
    return number.replace(",", "") if _THOUSANDS.fullmatch(number) else number


def _plain(text: str) -> str:
    return normalise_text(text).rstrip(".*\"' ").lstrip("*\"' ")
