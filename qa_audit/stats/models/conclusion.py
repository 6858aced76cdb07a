"""Says in plain sentences what a comparison of rankings shows."""

from qa_audit.model.errors import count
from qa_audit.model.outcomes.impact import Chance, Impact

FEWEST_VALID_ITEMS = 30


def write_conclusion(impact: Impact) -> str:
    sentences = []
    if impact.too_small:
        sentences.append(_why_too_small(impact))
    if not impact.pairs:
        sentences.append("There is only one model, so there is no ranking to compare.")
    elif impact.valid_items == impact.items:
        sentences.append("Every audited item is valid, so nothing changes.")
    elif impact.chance:
        sentences += [_describe_changes(impact), _describe_first_place(impact)]
        if impact.changed_pairs:
            sentences.append(_describe_chance(impact, impact.chance))
    return " ".join(sentences)


def _why_too_small(impact: Impact) -> str:
    if impact.valid_items < FEWEST_VALID_ITEMS:
        reason = f"it has only {count(impact.valid_items, 'valid item')}"
    else:
        reason = (
            f"on its {impact.valid_items:,} valid items, the models differ significantly in only "
            f"{impact.distinct_pairs:,} of {count(impact.pairs, 'pair')}"
        )
    return f"The audited sample is too small to tell how flaws affect the ranking: {reason}."


def _describe_changes(impact: Impact) -> str:
    order_changes = sum(pair.order_changed for pair in impact.changed_pairs)
    significance_changes = sum(pair.significance_changed for pair in impact.changed_pairs)
    return (
        f"Leaving out {impact.items - impact.valid_items:,} of {count(impact.items, 'item')} "
        f"changes the order in {order_changes:,} of {count(impact.pairs, 'pair')} of models, and "
        f"the significance of the difference in {count(significance_changes, 'pair')}."
    )


def _describe_first_place(impact: Impact) -> str:
    before = [model.model for model in impact.models if model.rank_all == 1]
    after = [model.model for model in impact.models if model.rank_valid == 1]
    if before == after:
        return "First place does not change."
    return f"First place goes from {' and '.join(before)} to {' and '.join(after)}."


def _describe_chance(impact: Impact, chance: Chance) -> str:
    degree = "more than" if impact.exceeds_chance else "no more than"
    return (
        f"That is {degree} chance can explain: on average, leaving out as many items at random "
        f"changes the order in {chance.order_changes:.1f} pairs and the significance in "
        f"{chance.significance_changes:.1f}."
    )
