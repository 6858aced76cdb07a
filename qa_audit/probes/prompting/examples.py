"""Choosing the examples of a prompt. They never include the item that is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from qa_audit.model.errors import InputError, count
from qa_audit.model.items import digest
from qa_audit.probes.alignment import matching_rows
from qa_audit.probes.prompting.problems import Problem, problems_of
from qa_audit.probes.subjects import Subject


@dataclass(frozen=True)
class ExamplePool:
    name: str
    # In a seeded random order. Every item gets the first ones that it may see.
    problems: dict[int, Problem]
    # For each row of the benchmark: the row here that may be the same item in another language.
    twins: dict[int, int]

    @classmethod
    def of(cls, source: Subject, benchmark: Subject, seed: int) -> "ExamplePool":
        if bool(source.layout.options) != bool(benchmark.layout.options):
            raise InputError(
                f"The examples must be items of the same kind as those of {benchmark.name}.",
                place=source.name,
                fix="Give --examples a training or validation file of the same benchmark.",
            )
        problems = problems_of(source)
        rows = sorted(problems, key=lambda row: digest([seed, row]))
        try:
            twins = matching_rows(benchmark, source, benchmark.recipe.parallel)
        except InputError:
            # The files are not parallel. The same position may still be the same item.
            twins = {}
        return cls(
            source.name, {row: problems[row] for row in rows if problems[row].answers}, twins
        )

    def for_item(self, row: int, forms: Sequence[Problem], shots: int) -> list[Problem]:
        """`forms` are the item itself, and its translation if it has one."""
        barred_rows = {row, self.twins.get(row)}
        twin = self.problems.get(self.twins.get(row, -1))
        forms = [*forms, twin] if twin else forms
        usable = (
            example
            for number, example in self.problems.items()
            if number not in barred_rows
            and not any(
                form.gives_away(example) or (form.id and form.id == example.id) for form in forms
            )
        )
        examples = list(islice(usable, shots))
        if len(examples) < shots:
            raise InputError(
                f"There are only {count(len(examples), 'example')} that do not give an item away.",
                place=self.name,
                fix="Lower --shots, or give a larger file as --examples.",
            )
        return examples


def prompt_for(instruction: str, examples: Sequence[Problem], problem: Problem) -> str:
    shown = [f"{example.shown()} {example.answers[0]}" for example in examples]
    return "\n\n".join([instruction, *shown, problem.shown()])
