"""Asking a model each item of a benchmark, and writing down what it answered."""

from collections import Counter
from dataclasses import dataclass, field

from qa_audit.inference.generation.base import Generator, Request
from qa_audit.model.errors import InputError, count, listing, shorten
from qa_audit.model.items import Fields
from qa_audit.model.measurements import MANY_UNREADABLE
from qa_audit.model.notices import note, warn
from qa_audit.probes.parity import original_of
from qa_audit.probes.prompting.answer_form import AnswerForm
from qa_audit.probes.prompting.examples import ExamplePool, prompt_for
from qa_audit.probes.prompting.problems import Problem, problems_of
from qa_audit.probes.prompting.translation import (
    check_same_answers,
    translations_by_model,
    translations_in_file,
)
from qa_audit.probes.subjects import Subject, Surroundings

MONOLINGUAL = "monolingual"
CROSS_LINGUAL = "cross-lingual"
TRANSLATE_TEST = "translate-test"
PROMPTINGS = (MONOLINGUAL, CROSS_LINGUAL, TRANSLATE_TEST)


@dataclass(frozen=True)
class Prompting:
    name: str
    shots: int
    examples: Subject | None
    translations: Subject | None
    instruction: str | None
    max_tokens: int | None
    limit: int | None
    keys: str | None
    seed: int

    def label(self, model: str) -> str:
        return f"{model} ({self.name}, {self.shots}-shot)"


@dataclass
class Answers:
    # The lines of a long table of results.
    lines: list[Fields] = field(default_factory=list)
    unreadable: int = 0
    gaps: Counter[str] = field(default_factory=Counter)


class Exam:
    """One benchmark with its examples. All that needs no model is checked when it is made."""

    def __init__(self, surroundings: Surroundings, subject: Subject, prompting: Prompting) -> None:
        self.subject = subject = subject.with_keys(prompting.keys)
        self._prompting = prompting
        all_problems = problems_of(subject)
        self._form = AnswerForm.of(subject, list(all_problems.values()))
        self._problems = {row: all_problems[row] for row in subject.first(prompting.limit).rows}
        self._pool = self._example_pool(surroundings) if prompting.shots else None
        self._translated: dict[int, Problem] | None = None
        if prompting.translations:
            translations = prompting.translations.with_keys(prompting.keys)
            self._translated = translations_in_file(subject, self._problems, translations)
            if self._form.is_universal:
                check_same_answers(subject.name, self._problems, self._translated, self._form)
        elif prompting.name == TRANSLATE_TEST and not self._form.is_universal:
            raise InputError(
                "The model would answer in English, but the right answers are not in English.",
                place=subject.name,
                fix="Give --translations a file with the items and their answers in English.",
            )

    @property
    def metric(self) -> str | None:
        """The metric, if the form of the answers settles it."""
        return "accuracy" if self._form.is_universal else None

    @property
    def has_english_answers(self) -> bool:
        return self._translated is not None and not self._form.is_universal

    def _example_pool(self, surroundings: Surroundings) -> ExamplePool:
        subject, prompting = self.subject, self._prompting
        source = prompting.examples
        if source is None:
            is_own = prompting.name == MONOLINGUAL
            source = (
                subject if is_own else original_of(surroundings, subject) or prompting.translations
            )
            if source is None:
                raise InputError(
                    f"{prompting.name} prompts need examples in English.",
                    place=subject.name,
                    fix="Name an English training or validation file with --examples.",
                )
            note(
                f"{subject.name}: the examples are other items of {source.name}. To take them "
                "from a training or validation file, give --examples."
            )
        return ExamplePool.of(source.with_keys(prompting.keys), subject, prompting.seed)

    def sit(self, generator: Generator) -> Answers:
        prompting, answers = self._prompting, Answers()
        problems = {row: problem for row, problem in self._problems.items() if problem.answers}
        asked = problems
        if prompting.name == TRANSLATE_TEST:
            english = self._translated
            english = translations_by_model(problems, generator) if english is None else english
            asked = {row: english[row] for row in problems if row in english}
        answers.gaps["without a right answer"] = len(self._problems) - len(problems)
        answers.gaps["without a translation"] = len(problems) - len(asked)
        request = Request(prompting.max_tokens or self._form.max_tokens)
        prompts = {row: self._prompt(row, problem) for row, problem in asked.items()}
        self._refuse_long_prompts(prompts, generator, request)
        replies = generator.replies(list(prompts.values()), request)
        cut_off = 0
        for (row, problem), reply in zip(asked.items(), replies, strict=True):
            if reply.gap:
                answers.gaps[reply.gap] += 1
                continue
            prediction = self._form.answer_in(reply.text, problem, is_cut_off=reply.is_cut_off)
            answers.unreadable += not prediction
            cut_off += reply.is_cut_off and not prediction
            line = self._line(row, problem, generator.name)
            answers.lines.append(line | {"prediction": prediction, "reply": reply.text})
        answers.gaps = +answers.gaps
        self._check_answers(answers, cut_off, request.max_tokens)
        return answers

    def _check_answers(self, answers: Answers, cut_off: int, max_tokens: int) -> None:
        name = self.subject.name
        if not answers.lines:
            reasons = listing(f"{count(n, 'item')} {gap}" for gap, n in answers.gaps.items())
            raise InputError(
                f"No item was answered: {reasons}.",
                place=name,
                fix="Lower --shots if the prompts are too long. Otherwise check the model.",
            )
        if answers.unreadable == len(answers.lines):
            raise InputError(
                "No reply holds an answer in the form that was asked for. The first one is "
                f"{shorten(answers.lines[0]['reply'])!r}.",
                place=name,
                fix="Give more --shots or another --instruction. A model that thinks aloud needs "
                "a higher --max-tokens.",
            )
        if cut_off:
            warn(
                f"{name}: on {count(cut_off, 'item')}, the reply was cut off with no answer in "
                f"it. A model that thinks aloud needs a higher --max-tokens than {max_tokens}."
            )
        if answers.unreadable - cut_off > len(answers.lines) * MANY_UNREADABLE:
            warn(
                f"{name}: no answer was found in {answers.unreadable:,} of the "
                f"{len(answers.lines):,} replies. They count as wrong, so the score may be too "
                "low. Read them in the run's file, and try more --shots or another --instruction."
            )
        if wordy := sum(map(self._is_wordy, answers.lines)):
            warn(
                f"{name}: on {count(wordy, 'item')}, the reply has the right answer among other "
                "words, which lowers the score. More --shots or another --instruction may help."
            )

    def _is_wordy(self, line: Fields) -> bool:
        right_answers = self._problems[line["row"]].answers
        if self._form.is_universal or line["prediction"] in right_answers:
            return False
        return any(answer in line["reply"] for answer in right_answers)

    def _prompt(self, row: int, problem: Problem) -> str:
        forms = [self._problems[row], problem]
        examples = self._pool.for_item(row, forms, self._prompting.shots) if self._pool else []
        return prompt_for(self._prompting.instruction or self._form.instruction, examples, problem)

    def _refuse_long_prompts(
        self, prompts: dict[int, str], generator: Generator, request: Request
    ) -> None:
        excess = {row: generator.excess_tokens(prompt, request) for row, prompt in prompts.items()}
        if too_long := [row for row in excess if excess[row]]:
            raise InputError(
                f"With its reply, the prompt of {count(len(too_long), 'item')} exceeds the context "
                f"of {generator.name}, by up to {count(max(excess.values()), 'token')}.",
                place=f"{self.subject.name}, row {too_long[0]} (from 0)",
                fix="Lower --shots or --max-tokens, or choose a model with a longer context.",
            )

    def _line(self, row: int, asked: Problem, model: str) -> Fields:
        """The item is written in its own language, by which `impact` finds it."""
        problem = self._problems[row]
        right_answers = problem.answers if self._form.is_universal else asked.answers
        line = {
            "row": row,
            "model": self._prompting.label(model),
            "language": self.subject.language,
            "context": problem.context,
            "question": problem.question,
            "choices": list(problem.options),
            "answer": right_answers[0] if len(right_answers) == 1 else list(right_answers),
        }
        if asked is not problem:
            line["translation"] = asked.shown().removesuffix("\nAnswer:")
        return {key: value for key, value in line.items() if value or key == "row"}
