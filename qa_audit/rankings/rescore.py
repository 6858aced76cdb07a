"""Marking models' predictions again, against the keys that were corrected."""

from dataclasses import replace

import numpy as np

from qa_audit.model.notices import silenced
from qa_audit.rankings.align import JoinedAudit
from qa_audit.rankings.grade import grade_predictions
from qa_audit.rankings.option_order import in_benchmark_order
from qa_audit.readers.runs.run import Run
from qa_audit.stats.models.metrics.registry import AnyMetric


def rescored_counts(
    run: Run, joined: JoinedAudit, metric: AnyMetric
) -> dict[str, list[list[float]]]:
    """Return the models' counts for each correction that changed only a key, by its own key.

    Scores cannot be marked again, so there are none unless the results are predictions.
    """
    sample = joined.audit.questions
    new_keys = {
        item: proposal
        for item, proposal in joined.audit.corrections.items()
        if proposal.changes_only_key and item in joined.positions
    }
    if run.measure is not None or sample is None or not new_keys:
        return {}
    rows = dict(zip(joined.audit.item_keys, sample.rows, strict=True))
    rows |= {item: proposal.fields for item, proposal in new_keys.items()}
    # All the audited items are marked, since a few could not show the style of a model's answers.
    questions = replace(sample, rows=[rows[item] for item in joined.positions])
    answers = run.take(list(joined.positions.values()))
    # The first marking has already said which answers cannot be read.
    with silenced():
        if sample.layout.options:
            answers = in_benchmark_order(answers, questions)
        _, counts = grade_predictions(answers, questions, metric, sample.layout)
    counts_by_item = dict(zip(joined.positions, np.asarray(counts).tolist(), strict=True))
    return {proposal.key: counts_by_item[item] for item, proposal in new_keys.items()}
