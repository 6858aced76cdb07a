"""Computes the measures of agreement that readers expect beside alpha."""

from itertools import combinations

import numpy as np
from statsmodels.stats.inter_rater import cohens_kappa, fleiss_kappa

from qa_audit.model.outcomes.results import Coefficients, PairKappa
from qa_audit.model.parameters import AgreementMetric
from qa_audit.model.ratings import Ratings
from qa_audit.stats.alpha import weighted_alphas
from qa_audit.stats.distances import Metric
from qa_audit.stats.patterns import Floats, Patterns

# With more raters, the pairs are too many to read, and share too few items to mean much.
MOST_PAIRED_RATERS = 20


def other_coefficients(ratings: Ratings, patterns: Patterns, metric: Metric) -> Coefficients:
    """Return Gwet's AC1 and AC2, Fleiss' and Cohen's kappas, and alpha for each label."""
    pairable = patterns.pairable()
    labels = ratings.scale.labels
    cohen_weights = "quadratic" if metric.distance.needs_order else "none"
    if pairable.items == 0 or len(labels) < 2:
        return Coefficients(cohen_weights=cohen_weights, alpha_by_label=dict.fromkeys(labels))
    ac2_metric = metric
    if metric.distance.uses_midranks:
        # AC2 needs distances that do not depend on the data.
        ac2_metric = Metric(AgreementMetric.ORDINAL_GWET, metric.values)
    fleiss, fleiss_items = _fleiss_kappa(pairable)
    pairs = _kappa_of_each_pair(ratings, metric)
    kappas = [pair.kappa for pair in pairs if pair.kappa is not None]
    return Coefficients(
        gwet_ac1=gwet_ac(patterns, Metric(AgreementMetric.NOMINAL, metric.values)),
        gwet_ac2=gwet_ac(patterns, ac2_metric),
        fleiss_kappa=fleiss,
        fleiss_items=fleiss_items,
        cohen_weights=cohen_weights,
        cohen_kappa=pairs,
        mean_cohen_kappa=sum(kappas) / len(kappas) if kappas else None,
        alpha_by_label={
            label: _alpha_of_label(pairable, index) for index, label in enumerate(labels)
        },
    )


def gwet_ac(patterns: Patterns, metric: Metric) -> float:
    """Return Gwet's AC2, which is AC1 for the nominal metric.

    AC = (pa - pe) / (1 - pe), with pe = sum(w) / (q (q - 1)) * sum(p (1 - p)). Two labels get the
    credit w = 1 - distance / largest distance, and pa is the mean credit of an item's pairs of
    ratings. The scale has q labels, and p are their proportions (Gwet, Handbook of Inter-Rater
    Reliability).
    """
    distances = metric.distances(patterns.totals)
    credit = 1 - distances / distances.max()
    label_count = len(distances)
    pairable = patterns.pairable()
    item_credit = (pairable.vectors * (pairable.vectors @ credit - 1)).sum(axis=1)
    item_pairs = pairable.sizes * (pairable.sizes - 1)
    observed = pairable.weights @ (item_credit / item_pairs) / pairable.items
    shares = patterns.weights @ (patterns.vectors / patterns.sizes[:, None]) / patterns.items
    chance = credit.sum() / (label_count * (label_count - 1)) * (shares @ (1 - shares))
    return float((observed - chance) / (1 - chance))


def _fleiss_kappa(pairable: Patterns) -> tuple[float | None, int]:
    """Return Fleiss' kappa, and the number of items that it uses.

    kappa = (pa - pe) / (1 - pe), where pa is the raw agreement and pe is the sum of the squared
    label proportions (Fleiss 1971). It needs equally many ratings of each item, so we use the
    items with the commonest number of ratings.
    """
    items_by_size = np.bincount(pairable.sizes.astype(int), pairable.weights)
    commonest_size = np.flatnonzero(items_by_size == items_by_size.max())[-1]
    is_used = pairable.sizes == commonest_size
    table = np.repeat(pairable.vectors[is_used], pairable.weights[is_used].astype(int), axis=0)
    if np.count_nonzero(table.sum(axis=0)) < 2:
        return None, len(table)
    return float(fleiss_kappa(table)), len(table)


def _kappa_of_each_pair(ratings: Ratings, metric: Metric) -> tuple[PairKappa, ...]:
    raters = ratings.raters
    if not ratings.raters_known or len(raters) > MOST_PAIRED_RATERS:
        return ()
    no_rating = len(ratings.scale.labels)
    code_count = no_rating + 1
    rater_labels = np.full((len(raters), len(ratings.items)), no_rating, dtype=np.uint16)
    rater_labels[ratings.codes("rater"), ratings.codes("item")] = ratings.codes("label")
    pairs = []
    for first, second in combinations(sorted(range(len(raters)), key=raters.__getitem__), 2):
        cells = rater_labels[first].astype(np.int32) * code_count + rater_labels[second]
        table = np.bincount(cells, minlength=code_count**2).reshape(code_count, code_count)
        shared_items = table[:no_rating, :no_rating]
        if shared_items.any():
            kappa = _cohen_kappa(shared_items.astype(float), metric)
            pairs.append(PairKappa((raters[first], raters[second]), int(shared_items.sum()), kappa))
    return tuple(pairs)


def _cohen_kappa(table: Floats, metric: Metric) -> float | None:
    """Return Cohen's kappa for two raters' cross table, or None if they used only one label.

    kappa = 1 - sum(w * observed) / sum(w * expected) (Cohen 1960, 1968). For labels with no order,
    w is 1 where they differ. Otherwise it is the squared difference of their values, if the metric
    uses values, or of their ranks.
    """
    if table.diagonal().max() == table.sum():
        return None
    values = np.array(metric.values) if metric.distance.uses_values else None
    weighting = "quadratic" if metric.distance.needs_order else None
    return float(cohens_kappa(table, values, return_results=False, wt=weighting))


def _alpha_of_label(pairable: Patterns, label: int) -> float | None:
    """Return nominal alpha for the choice between one label and all the others."""
    votes = pairable.vectors[:, label]
    vectors = np.column_stack([votes, pairable.sizes - votes])
    metric = Metric(AgreementMetric.NOMINAL, (0, 1))
    alpha = weighted_alphas(vectors, pairable.weights[:, None], metric)[0]
    return None if np.isnan(alpha) else float(alpha)
