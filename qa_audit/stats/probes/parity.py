"""Compression Parity (Tsvetkov and Kipnis 2024), fertility and tokenizer parity."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from scipy.stats import pearsonr, spearmanr
from statsmodels.stats.weightstats import DescrStatsW

from qa_audit.model.measurements import ParityMeasurement
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.probes import Correlation, LanguageParity
from qa_audit.model.parameters import LEVEL

FEWEST_LANGUAGES = 3
MEASURES: dict[str, Callable[[LanguageParity], float | None]] = {
    "compression_parity": lambda row: row.compression_parity.value,
    "tokenizer_parity": lambda row: row.tokenizer_parity,
    "fertility": lambda row: row.fertility,
}


def language_parity(measured: ParityMeasurement) -> LanguageParity:
    """Compression Parity = NLL(original) / NLL(translation), with Student's interval for its mean.

    Tokenizer parity = the translation's tokens / the original's.
    """
    parity, pooled = Estimate(), None
    if measured.nlls:
        ratios = np.array(measured.original_nlls) / np.array(measured.nlls)
        bounds = DescrStatsW(ratios).tconfint_mean(1 - LEVEL) if len(ratios) > 1 else ()
        parity = Estimate(float(ratios.mean()), *(max(0.0, float(bound)) for bound in bounds))
        pooled = sum(measured.original_nlls) / sum(measured.nlls)
    return LanguageParity(
        name=measured.name,
        language=measured.language,
        model=measured.model,
        revision=measured.revision,
        items=measured.items,
        compression_parity=parity,
        compression_parity_pooled=pooled,
        fertility=measured.tokens / measured.words if measured.words else None,
        tokens_per_character=measured.tokens / measured.characters,
        tokenizer_parity=measured.tokens / measured.original_tokens,
        unknown_share=measured.unknown_tokens / measured.tokens,
    )


def correlations(
    rows: Sequence[LanguageParity], scores: Mapping[str, Mapping[str, float]]
) -> Iterator[Correlation]:
    """`scores` holds sets of comparable scores by their names. Each has a score by benchmark."""
    for model in dict.fromkeys(row.model for row in rows):
        for scores_of in sorted(scores):
            for measure, value_of in MEASURES.items():
                points = [
                    (value, scores[scores_of][row.name])
                    for row in rows
                    if row.model == model and row.name in scores[scores_of]
                    if (value := value_of(row)) is not None
                ]
                if len(points) < FEWEST_LANGUAGES or np.ptp(points, axis=0).min() < 1e-12:
                    continue
                pearson = pearsonr(*np.transpose(points))
                yield Correlation(
                    model=model,
                    measure=measure,
                    scores_of=scores_of,
                    languages=len(points),
                    pearson=float(pearson.statistic),
                    spearman=float(spearmanr(*np.transpose(points)).statistic),
                    p_value=float(pearson.pvalue),
                )
