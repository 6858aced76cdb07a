"""Tests of whether a model prefers a benchmark's published form to forms that it cannot have seen.

Each test gives a gap for every item or shard, which is above 0 if the model prefers the published
form. A one-sided t-test asks whether the mean gap is.
"""

from collections.abc import Sequence

import numpy as np
from scipy.stats import combine_pvalues
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

from qa_audit.model.measurements import ORDER, REPHRASINGS, ContaminationMeasurement
from qa_audit.model.outcomes.probes import (
    ContaminationResult,
    ContaminationSummary,
    ContaminationTest,
)
from qa_audit.model.parameters import LEVEL
from qa_audit.stats.patterns import Floats

_SIGNIFICANCE = round(1 - LEVEL, 10)
_CLIPPED_SHARE = 0.025
_SMALLEST_P = 1e-300


def stamp_gaps(log_perplexities: Floats, *, as_published: bool = False) -> list[float]:
    """Return each item's mean over the private versions, less the public one in the first column.

    Rastogi et al. (2025) use perplexities, and clip each version's at its k-th smallest and
    largest, with k = floor(0.025 n). That gives too many false alarms, so we use the logarithms.
    """
    values = log_perplexities
    if as_published:
        values = np.exp(log_perplexities)
        ordered = np.sort(values, axis=0)
        if k := int(_CLIPPED_SHARE * len(values)):
            values = np.clip(values, ordered[k - 1], ordered[-k])
    return [float(gap) for gap in values[:, 1:].mean(axis=1) - values[:, 0]]


def p_above_zero(gaps: Sequence[float]) -> float | None:
    """Return None if the gaps do not vary, as when all the versions are the same text."""
    if len(gaps) < 2 or np.ptp(gaps) < 1e-9:
        return None
    return float(DescrStatsW(np.array(gaps)).ttest_mean(0, alternative="larger")[1])


def fisher_p(p_values: Sequence[float]) -> float:
    """-2 sum(ln p) is chi-squared with twice as many degrees of freedom as there are tests."""
    return float(combine_pvalues(np.maximum(p_values, _SMALLEST_P), method="fisher").pvalue)


def contamination_result(measurements: Sequence[ContaminationMeasurement]) -> ContaminationResult:
    """Correct each model's tests of one kind for their number, by Holm's method."""
    families: dict[tuple[str, str], list[ContaminationMeasurement]] = {}
    for measured in measurements:
        families.setdefault((measured.model, measured.test), []).append(measured)
    tests: list[ContaminationTest] = []
    summaries = []
    for (model, test), family in families.items():
        all_p = {each.name: p_above_zero(each.gaps) if each.is_valid else None for each in family}
        p_values = {name: p for name, p in all_p.items() if p is not None}
        holm = multipletests(list(p_values.values()), method="holm")[1] if p_values else ()
        corrected = dict(zip(p_values, map(float, holm), strict=True))
        tests += [_test(each, all_p[each.name], corrected.get(each.name)) for each in family]
        flagged = sum(p < _SIGNIFICANCE for p in corrected.values())
        summaries.append(
            ContaminationSummary(
                model=model,
                test=test,
                tests=len(p_values),
                flagged=flagged,
                share_flagged=flagged / len(p_values) if p_values else None,
                fisher_p=fisher_p(list(p_values.values())) if p_values else None,
            )
        )
    only_fisher_p = summaries[0].fisher_p if len(summaries) == 1 else None
    return ContaminationResult(tuple(tests), tuple(summaries), only_fisher_p)


def _test(
    measured: ContaminationMeasurement, p_value: float | None, p_holm: float | None
) -> ContaminationTest:
    flagged = p_holm is not None and p_holm < _SIGNIFICANCE
    return ContaminationTest(
        name=measured.name,
        language=measured.language,
        model=measured.model,
        revision=measured.revision,
        test=measured.test,
        reference=measured.reference,
        items=measured.items,
        p_value=p_value,
        p_holm=p_holm,
        flagged=flagged,
        explanation=_explanation(measured, flagged if p_value is not None else None),
    )


def _explanation(measured: ContaminationMeasurement, flagged: bool | None) -> str:
    model, name = measured.model, measured.name
    if not measured.is_valid:
        return (
            f"The order test says nothing about {name}: neighbouring items resemble each other, so "
            "a model that never saw the file would prefer its order too."
        )
    if flagged is None:
        return f"The test says nothing about {name}, since the texts that it compares are the same."
    finds = "prefers" if flagged else "does not clearly prefer"
    if measured.test == ORDER:
        finding = f"{model} {finds} the published order of {name} to shuffled orders"
        if flagged:
            return f"{finding}, which points to training on the file if that order is arbitrary."
        return f"{finding}, but this test cannot see training on shuffled or single items."
    if measured.test == REPHRASINGS:
        reference = (measured.reference or "").rpartition("@")[0]
        finding = (
            f"Compared with {reference}, {model} {finds} the wording of {name} to its rephrasings"
        )
        return (
            f"{finding}; this is only indicative, since models differ in their taste for "
            "rephrased text, and the reference may have seen the items too."
        )
    finding = f"{model} {finds} the public version of {name} to the private ones"
    if flagged:
        return (
            f"{finding}, which points to training on it if all were made in the same way, but does "
            "not say how far its score is raised."
        )
    return f"{finding}, but this test cannot rule out a little exposure, or one to other wordings."
