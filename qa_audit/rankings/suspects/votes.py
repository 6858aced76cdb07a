"""Turning models' results on each item into a suspicion."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from qa_audit.model.errors import count
from qa_audit.model.fields import as_text
from qa_audit.model.suspects import Signal, Suspect
from qa_audit.rankings.choices import ChoiceMarker
from qa_audit.rankings.grade import grade_predictions
from qa_audit.rankings.option_order import in_benchmark_order
from qa_audit.rankings.questions import Questions
from qa_audit.readers.runs.run import Run
from qa_audit.stats.models.metrics.registry import metric_named
from qa_audit.stats.patterns import Floats
from qa_audit.views.options import options_of
from qa_audit.views.parts import parts_of


def suspects_from_results(
    run: Run, questions: Questions, rows: Sequence[int], metric_name: str | None
) -> Signal:
    """Return the suspicion of each row. The run and the questions are in the order of `rows`."""
    models = count(len(run.values), "model")
    layout = questions.layout
    if run.measure is None and layout.options:
        return Signal(
            f"the votes of {models} for the commonest wrong option, less those for the key",
            _vote_margins(run, questions, rows),
        )
    suggestions: Sequence[str | None] = [None] * len(rows)
    if run.measure is None:
        metric = metric_named(metric_name) if metric_name else None
        metric, counts = grade_predictions(run, questions, metric, layout)
        scores = np.nan_to_num(metric.score(counts)) / (metric.maximum or 1)
        if metric.is_right_or_wrong:
            suggestions = _preferred_answers(run, scores)
    else:
        scores = np.array(list(run.values.values()), dtype=float).T
        scores /= max(1.0, scores.max())
    if np.isin(scores, (0, 1)).all():
        description = f"the share of {models} that got the item wrong"
    else:
        description = f"how far the mean score of {models} falls short of the best"
    shortfalls = (1 - scores.mean(axis=1)).round(10).tolist()
    return Signal(description, tuple(map(Suspect, rows, shortfalls, suggestions)))


def _vote_margins(run: Run, questions: Questions, rows: Sequence[int]) -> tuple[Suspect, ...]:
    parts = [parts_of(fields, questions.layout) for fields in questions.rows]
    run = in_benchmark_order(run, questions)
    marker = ChoiceMarker(questions.rows, parts, questions.layout)
    choices_by_model = [marker.choices(model, answers) for model, answers in run.values.items()]
    suspects = []
    for item, row in enumerate(rows):
        votes = Counter(chosen[item][0] for chosen in choices_by_model if chosen[item])
        for_key = sum(votes.pop(position, 0) for position in parts[item].gold)
        rival, for_rival = min(votes.items(), key=lambda vote: (-vote[1], vote[0]), default=(0, 0))
        options = options_of(questions.rows[item], questions.layout)
        if for_rival > for_key and rival < len(options):
            option = options[rival]
            suspects.append(Suspect(row, for_rival - for_key, option.key, option.text))
        else:
            suspects.append(Suspect(row, for_rival - for_key))
    return tuple(suspects)


def _preferred_answers(run: Run, is_right: Floats) -> list[str | None]:
    """Return the wrong answer to each item that more models gave than gave the right one."""
    preferred: list[str | None] = []
    for item, marks in enumerate(is_right):
        answers = (as_text(values[item]).strip() for values in run.values.values())
        wrong = Counter(a for a, mark in zip(answers, marks, strict=True) if a and not mark)
        answer, votes = (wrong.most_common(1) or [("", 0)])[0]
        preferred.append(answer if votes > marks.sum() else None)
    return preferred
