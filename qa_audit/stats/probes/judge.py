"""Comparing a model's verdicts with the speakers' consensus."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from qa_audit.model.measurements import JudgeMeasurement
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.probes import JudgedBenchmark
from qa_audit.stats.proportions import wilson


def judged_benchmark(
    measured: JudgeMeasurement,
    labels: Sequence[str],
    consensus: Mapping[int, str],
    weights: Mapping[int, float],
) -> JudgedBenchmark:
    """`consensus` and `weights` are by row. Only a sample of suspects has weights.

    Cohen's kappa = (agreement - chance) / (1 - chance). A flaw is any label but the best.
    """
    table = np.zeros((len(labels), len(labels)))
    used_weights = []
    for row, label in consensus.items():
        if (verdict := measured.verdicts.get(str(row))) in labels:
            used_weights.append(weights.get(row, 1.0))
            table[labels.index(verdict), labels.index(label)] += used_weights[-1]
    agreement, kappa = Estimate(), None
    if used_weights:
        table /= table.sum()
        # Kish's effective size, which is the number of items if all weigh the same.
        size = sum(used_weights) ** 2 / sum(weight**2 for weight in used_weights)
        agreement = wilson(min(1.0, float(table.trace())), size, len(used_weights))
        chance = float(table.sum(axis=0) @ table.sum(axis=1))
        kappa = (float(table.trace()) - chance) / (1 - chance) if chance < 1 - 1e-12 else None
    both, by_model, by_speakers = table[:-1, :-1].sum(), table[:-1].sum(), table[:, :-1].sum()
    counts = Counter(measured.verdicts.values())
    return JudgedBenchmark(
        name=measured.name,
        model=measured.model,
        revision=measured.revision,
        path=measured.path,
        items=len(measured.verdicts),
        counts={label: counts[label] for label in dict.fromkeys([*labels, *counts])},
        gaps=measured.gaps,
        compared=len(used_weights),
        agreement=agreement,
        kappa=kappa,
        precision=float(both / by_model) if by_model else None,
        recall=float(both / by_speakers) if by_speakers else None,
        weighted=len(set(used_weights)) > 1,
    )
