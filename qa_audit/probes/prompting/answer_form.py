"""The kind of answer that a benchmark wants, and finding such an answer in a reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from qa_audit.model.text.matching import normalise_text
from qa_audit.probes.chatter import without_chatter
from qa_audit.probes.prompting.numbers import are_whole, is_number, number_in
from qa_audit.probes.prompting.problems import Problem
from qa_audit.probes.prompting.reply_lines import BOLD, ReplyLines, after_colon
from qa_audit.probes.subjects import Subject

_MOST_CLASSES = 20
# "A" begins many sentences, so a letter must stand alone, or be followed by a mark.
_LETTER = re.compile(r"\W*(?:[Oo]ption )?([A-Z])(?:[*)\]]*\s*$|[*)\]]*[.:)](?:[\s*]|$))")
_BARE_LETTER = re.compile(r"\W*[A-Z]\W*")
_IT_IS = re.compile(r"\A\W*((this|it|the label) is( an?\b)?|label\W*:)\s*", re.IGNORECASE)
_REASON = re.compile(r",? (?:because|since|as)\b|[.:] | [-–—(]")


@dataclass(frozen=True)
class AnswerForm:
    """What kind of answer a benchmark wants."""

    instruction: str
    max_tokens: int
    # Whether the right answer is the same in every language.
    is_universal: bool = True
    classes: tuple[str, ...] = ()
    is_number: bool = False
    is_whole_number: bool = False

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
        if all(map(is_number, answers)):
            instruction = "Answer the last question. Reply with the number only."
            return cls(instruction, 16, is_number=True, is_whole_number=are_whole(answers))
        instruction = "Answer the last question. Reply with the answer only, as briefly as you can."
        if subject.layout.answer is None:
            instruction = f"Write the last text as {subject.layout.text[-1]}. Reply with that only."
        return cls(instruction, min(512, max(32, longest // 2)), is_universal=False)

    def answer_in(self, reply: str, problem: Problem, *, is_cut_off: bool = False) -> str:
        """Return the answer, or an empty text if the reply has none in the form that is wanted."""
        lines = ReplyLines.of(reply, is_cut_off=is_cut_off)
        if problem.options or self.classes:
            return self._chosen_in(lines, problem)
        if self.is_number:
            return number_in(lines, problem.answers, whole=self.is_whole_number)
        line = lines.announced or lines.first
        # A full stop, or quotation marks, do not make an answer wrong.
        forms = (reply.strip(), lines.first, line, without_chatter(line.removesuffix(".")))
        return next((form for form in forms if form in problem.answers), line)

    def _chosen_in(self, lines: ReplyLines, problem: Problem) -> str:
        def only_choice(*texts: str) -> str:
            choices = {self._choice_in(text, problem) for text in texts} - {""}
            return choices.pop() if len(choices) == 1 else ""

        if announced := only_choice(lines.announced):
            return announced
        first = only_choice(lines.first)
        of_all_lines = only_choice(*lines.text.splitlines())
        # A reply that starts with "A. Bern" and names other options may be going through them all.
        may_be_a_list = bool(problem.options) and first == "A" and not of_all_lines
        if first and (_BARE_LETTER.fullmatch(lines.first) or not may_be_a_list):
            return first
        choices = tuple(filter(None, map(_plain, problem.options or self.classes)))
        ends_with_a_choice = _plain(lines.last).endswith(choices)
        second = lines.text.partition("\n")[2].lstrip().partition("\n")[0]
        opens_with_a_choice = _plain(lines.first).endswith(choices) and not only_choice(second)
        return (
            only_choice(lines.headed)
            or only_choice(lines.last if _BARE_LETTER.fullmatch(lines.last) else "")
            or only_choice(after_colon(lines.last))
            or only_choice(after_colon(lines.first))
            or only_choice(*BOLD.findall(lines.last))
            or (first if opens_with_a_choice and lines.last else "")
            or (of_all_lines if ends_with_a_choice and only_choice(lines.last) else "")
        )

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


def _plain(text: str) -> str:
    return normalise_text(text).rstrip(".*\"' ").lstrip("*\"' ")
