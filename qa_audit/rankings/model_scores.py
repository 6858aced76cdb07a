"""Turns models' results into their counts on the items of an audit."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from qa_audit.model.errors import InputError, Suggestion, listing
from qa_audit.model.fields import as_text, leaves, lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.notices import note, warn
from qa_audit.model.outcomes.impact import Average, ModelScores
from qa_audit.rankings.align import JoinedAudit
from qa_audit.rankings.encoded_scores import encoder_of
from qa_audit.rankings.grade import grade_predictions
from qa_audit.rankings.other_keys import warn_of_other_keys
from qa_audit.rankings.questions import Questions, questions_in_results
from qa_audit.rankings.rescore import rescored_counts
from qa_audit.readers.runs.column_values import as_score
from qa_audit.readers.runs.run import Run
from qa_audit.stats.models.leaderboard import Leaderboard
from qa_audit.stats.models.metrics.base import as_counts
from qa_audit.stats.models.metrics.registry import AnyMetric
from qa_audit.stats.models.metrics.score import Score
from qa_audit.stats.patterns import Floats

# Scores are suspect if they equal the right answer this many standard deviations above chance.
_SUSPECT_DEVIATIONS = 2.5
_FEWEST_SUSPECT_HITS = 2


@dataclass(frozen=True, eq=False)
class _MarkedResults:
    """The results that could be marked, and their counts."""

    run: Run
    metric: AnyMetric
    # The axes are the run's items, its models and the metric's counts.
    counts: Floats
    # For each audited item that has a result, the position of that result in `run`.
    positions: dict[str, int]


def model_scores(
    run: Run,
    joined: JoinedAudit,
    *,
    metric: AnyMetric | None,
    keys: str | None,
    average: str,
    keep: list[str],
    resamples: int,
    seed: int,
) -> ModelScores:
    """Return each model's counts on the audited items, and its score on all of its results."""
    is_pooled = average == Average.POOLED
    language_sizes = Counter(item.language for item in run.items)
    if not is_pooled and (len(language_sizes) < 2 or "" in language_sizes):
        raise InputError(
            f"--average {average} needs a language for every item, and two languages or more.",
            place=run.place,
            fix="Name the column of languages with --language.",
        )
    if average == Average.INVERSE_TOKENS:
        language_sizes = _tokens_by_language(run)
    marked = _mark_results(run, joined, metric, keys)
    languages = [item.language for item in marked.run.items]
    board = Leaderboard.of(marked.metric, marked.counts, average, languages, language_sizes)
    positions = sorted(marked.positions.items())
    return ModelScores(
        scoring=marked.metric.name,
        measure=run.measure or marked.metric.name,
        average=average,
        models=list(run.values),
        whole=board.scores(np.ones(len(marked.counts)))[0].tolist(),
        whole_items=len(marked.counts),
        counts={item: marked.counts[position].tolist() for item, position in positions},
        languages={} if is_pooled else {item: languages[position] for item, position in positions},
        language_sizes={} if is_pooled else dict(language_sizes),
        keep=keep,
        resamples=resamples,
        seed=seed,
        rescored=rescored_counts(run, joined, marked.metric),
        encoder=encoder_of(marked.metric),
    )


def _tokens_by_language(run: Run) -> Counter[str]:
    """Count the tokens of the items' texts, or of their right answers if there are no texts."""
    from qa_audit.model.building.tokens import tokenise

    has_texts = any(item.content for item in run.items)
    tokens: Counter[str] = Counter()
    for item in run.items:
        values = item.content.values() if has_texts else [item.gold]
        texts = (as_text(leaf) for value in values for leaf in leaves(parse_if_printed(value)))
        tokens[item.language] += sum(len(tokenise(text)) for text in texts)
    if not all(tokens.values()):
        raise InputError(
            "--average inverse-tokens needs the text of each language's items.",
            place=run.place,
            fix="Add a column such as `text` or `question` to the results.",
        )
    return tokens


def _mark_results(
    run: Run, joined: JoinedAudit, metric: AnyMetric | None, keys: str | None
) -> _MarkedResults:
    """Take scores as they are. Mark predictions by the results' right answers, or the sample's."""
    _warn_of_unaudited_languages(run, joined)
    if run.measure is not None:
        _check_scores_are_not_predictions(run, joined)
        return _take_scores(run, joined)
    sample = joined.audit.questions
    sample_layout = sample.layout if sample else None
    if all(item.gold is not None for item in run.items):
        questions = questions_in_results(run, keys)
        lacks_options = sample_layout and sample_layout.options and not questions.layout.options
        if not lacks_options:
            warn_of_other_keys(questions, joined)
            metric, counts = grade_predictions(run, questions, metric, sample_layout)
            return _MarkedResults(run, metric, counts, joined.positions)
    if sample is None:
        raise InputError(
            "These results are predictions, but they do not include the right answers.",
            place=run.place,
            fix="Add a column of right answers, and name it with --gold.",
        )
    return _mark_sampled_items(run, joined, sample, metric)


def _take_scores(run: Run, joined: JoinedAudit) -> _MarkedResults:
    metric = Score()
    no_references = [None] * len(run.items)
    counts_by_model = [
        as_counts(metric.item_statistics(scores, no_references)) for scores in run.values.values()
    ]
    counts = np.array(counts_by_model).transpose(1, 0, 2)
    return _MarkedResults(run, metric, counts, joined.positions)


def _mark_sampled_items(
    run: Run, joined: JoinedAudit, sample: Questions, metric: AnyMetric | None
) -> _MarkedResults:
    note(
        "The results do not include the right answers or the options, so only the items in the "
        "audit's sample can be marked."
    )
    sampled_run = run.take(list(joined.positions.values()))
    questions = replace(sample, rows=_matched_rows(joined, sample))
    metric, counts = grade_predictions(sampled_run, questions, metric, sample.layout)
    new_positions = {item: position for position, item in enumerate(joined.positions)}
    return _MarkedResults(sampled_run, metric, counts, new_positions)


def _matched_rows(joined: JoinedAudit, sample: Questions) -> list[Fields]:
    """Return the sample's rows that have a result, in the order of `joined.positions`."""
    rows = dict(zip(joined.audit.item_keys, sample.rows, strict=True))
    return [rows[item] for item in joined.positions]


def _warn_of_unaudited_languages(run: Run, joined: JoinedAudit) -> None:
    audited = {run.items[position].language for position in joined.positions.values()}
    unaudited = {item.language for item in run.items} - audited
    if unaudited:
        warn(
            "The models' whole scores include tasks or languages that have no audited item: "
            f"{listing(sorted(unaudited), 5)}."
        )


def _check_scores_are_not_predictions(run: Run, joined: JoinedAudit) -> None:
    """Refuse numbers that were guessed to be scores, if they follow the right answers.

    A predicted class number often equals the right answer. A score does so only by chance.
    """
    sample = joined.audit.questions
    if not (run.inferred and sample and sample.layout.answer):
        return
    answers = [as_score(lookup(row, sample.layout.answer)) for row in _matched_rows(joined, sample)]
    answer_frequency = Counter(answers)
    for model, all_values in run.values.items():
        values = [all_values[position] for position in joined.positions.values()]
        hits = sum(value == answer for value, answer in zip(values, answers, strict=True))
        chance_hits = sum(answer_frequency[value] for value in values) / len(values)
        binomial_deviation = (chance_hits * (1 - chance_hits / len(values))) ** 0.5
        if hits > chance_hits + max(_FEWEST_SUSPECT_HITS, _SUSPECT_DEVIATIONS * binomial_deviation):
            raise InputError(
                f"The numbers of {model} equal the right answer on {hits:,} of {len(values):,} "
                "items, so they may be predictions and not scores.",
                place=run.place,
                fix="Say which they are with --metric.",
                suggestions=[
                    Suggestion("If they are predictions", ["--metric", "accuracy"]),
                    Suggestion("If they are scores", ["--metric", "score"]),
                ],
            )
