"""Agreement on spans (Hripcsak and Rothschild 2005).

For two annotators, F1 = 2 * the spans that both marked / all the spans of the two, summed over the
items that both finished. The result is the mean over the pairs. Intervals come from a Bayesian
bootstrap over items. Each bound has a pseudo-item against it, so that a few items in perfect
agreement do not pass for certainty.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from qa_audit.model.building.spans import MarkedText, Span
from qa_audit.model.building.tokens import bio_tags, tokenise
from qa_audit.model.outcomes.building import SpanAgreement, TagAgreement
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.parameters import LEVEL
from qa_audit.stats.patterns import Floats

# The pseudo-item is as large as an average item that has a span, and counts as this many items.
_PSEUDO_WEIGHT = 1.0
_WEIGHTS_AT_A_TIME = 4_000_000
_TAIL = (1 - LEVEL) / 2


def span_agreement(
    name: str, items: Sequence[MarkedText], resamples: int, seed: int
) -> SpanAgreement:
    shared = sorted((item for item in items if len(item.spans) > 1), key=lambda item: item.key)
    tags = Counter(span.tag for item in shared for spans in item.spans.values() for span in spans)
    span_counts: Counter[str] = Counter()
    for item in items:
        span_counts.update({rater: len(spans) for rater, spans in item.spans.items()})

    def f1(units_of: Callable[[Collection[Span]], set[Hashable]]) -> Estimate:
        return _pairwise_f1(shared, units_of, resamples, seed)

    def with_tag(tag: str) -> Callable[[Collection[Span]], set[Hashable]]:
        return lambda spans: {span for span in spans if span.tag == tag}

    return SpanAgreement(
        name=name,
        items=len(items),
        shared_items=len(shared),
        disputed_items=sum(item.is_disputed for item in shared),
        raters=len(span_counts),
        span_f1=f1(set),
        untyped_f1=f1(lambda spans: {(span.start, span.end) for span in spans}),
        alpha=_token_alpha(shared, resamples, seed),
        by_tag=tuple(TagAgreement(tag, tags[tag], f1(with_tag(tag))) for tag in sorted(tags)),
        spans=dict(sorted(span_counts.items())),
    )


def _pairwise_f1(
    items: Sequence[MarkedText],
    units_of: Callable[[Collection[Span]], set[Hashable]],
    resamples: int,
    seed: int,
) -> Estimate:
    """A pair that marked nothing in the items that they share has no F1, and is left out."""
    pair_numbers: dict[tuple[str, str], int] = {}
    item_numbers: dict[str, int] = {}
    cells = []
    for item in items:
        units = {rater: units_of(spans) for rater, spans in item.spans.items()}
        for first, second in combinations(sorted(units), 2):
            if total := len(units[first]) + len(units[second]):
                pair = pair_numbers.setdefault((first, second), len(pair_numbers))
                number = item_numbers.setdefault(item.key, len(item_numbers))
                cells.append((pair, number, 2 * len(units[first] & units[second]), total))
    if not cells:
        return Estimate()
    pairs, numbers, matched_counts, total_counts = np.array(cells).T
    matched = csr_array((matched_counts.astype(float), (pairs, numbers)))
    totals = csr_array((total_counts.astype(float), (pairs, numbers)))
    # Each pair has its share of one pseudo-item, or a whole one if all pairs share all items.
    pseudo_size = totals.sum(axis=1)[:, None] / len(item_numbers)

    def statistic(weights: Floats, against: Floats, in_favour: Floats) -> Floats:
        numerator = matched @ weights + pseudo_size * in_favour
        denominator = totals @ weights + pseudo_size * (against + in_favour)
        return np.asarray((numerator / denominator).mean(axis=0))

    return _bootstrap(statistic, len(item_numbers), resamples, seed)


def _token_alpha(items: Sequence[MarkedText], resamples: int, seed: int) -> Estimate:
    """Krippendorff's nominal alpha, with each token's type as its label, or O if it has none."""
    import krippendorff

    types = sorted({"", *(s.tag for item in items for spans in item.spans.values() for s in spans)})
    if len(types) < 2:
        return Estimate()
    counts = [_type_counts(item, types) for item in items]
    counts = [each for each in counts if len(each)]
    totals = np.array([each.sum(axis=0) for each in counts]).T
    if np.count_nonzero(totals.sum(axis=1)) < 2:
        return Estimate()
    # For each item, the coincidences of unequal labels.
    mismatches = np.array(
        [(each * (each[0].sum() - each)).sum() / (each[0].sum() - 1) for each in counts]
    )
    tagged = totals[1:].sum(axis=0)
    pseudo_size = tagged[tagged > 0].mean()
    type_shares = totals[1:].sum(axis=1, keepdims=True) / tagged.sum()

    def statistic(weights: Floats, against: Floats, in_favour: Floats) -> Floats:
        sums = totals @ weights
        # In the pseudo-item against, each tagged token has O from the other annotator.
        sums[0] += pseudo_size * against
        sums[1:] += pseudo_size * type_shares * (against + in_favour)
        observed = mismatches @ weights + 2 * pseudo_size * against
        values = sums.sum(axis=0)
        expected = (values**2 - (sums**2).sum(axis=0)) / (values - 1)
        return np.asarray(1 - observed / expected)

    interval = _bootstrap(statistic, len(counts), resamples, seed)
    value = krippendorff.alpha(value_counts=np.vstack(counts), level_of_measurement="nominal")
    return Estimate(float(value), interval.low, interval.high)


def _type_counts(item: MarkedText, types: Sequence[str]) -> Floats:
    """Return, for each token, how many annotators gave it each type."""
    tokens = tokenise(item.text, item.tokens, frozenset().union(*item.spans.values()))
    counts = np.zeros((len(tokens), len(types)))
    for spans in item.spans.values():
        columns = [types.index(tag[2:]) for tag in bio_tags(tokens, spans)]
        counts[np.arange(len(tokens)), np.array(columns, dtype=int)] += 1
    return counts


def _bootstrap(
    statistic: Callable[[Floats, Floats, Floats], Floats], items: int, resamples: int, seed: int
) -> Estimate:
    """`statistic` takes the weights of the items, and of the pseudo-items against and in favour."""
    value = float(statistic(np.ones((items, 1)), np.zeros(1), np.zeros(1))[0])
    if items < 2:
        return Estimate(value)
    random = np.random.RandomState(seed)
    lows, highs = [], []
    batch_size = max(1, min(500, _WEIGHTS_AT_A_TIME // items))
    for start in range(0, resamples, batch_size):
        size = min(batch_size, resamples - start)
        weights = random.standard_exponential((items, size))
        pseudo_weights = random.standard_gamma(_PSEUDO_WEIGHT, size)
        lows.append(statistic(weights, pseudo_weights, np.zeros(size)))
        highs.append(statistic(weights, np.zeros(size), pseudo_weights))
    low = float(np.quantile(np.concatenate(lows), _TAIL))
    high = float(np.quantile(np.concatenate(highs), 1 - _TAIL))
    return Estimate(value, min(low, value), max(high, value))
