"""Says in plain sentences what a comparison of rankings shows."""

from qa_audit.model.errors import count
from qa_audit.model.outcomes.impact import Chance, Impact

FEWEST_VALID_ITEMS = 30


def write_conclusion(impact: Impact) -> str:
    """Answer in one sentence whether the flawed items change the ranking."""
    if impact.too_small:
        return "The audited sample is too small to tell whether the flaws change the ranking."
    if not impact.pairs:
        return "There is only one model, so there is no ranking to compare."
    if impact.valid_items == impact.items:
        return "Every audited item is valid, so the ranking does not change."
    moved = sum(model.rank_all != model.rank_valid for model in impact.models)
    if not moved:
        return "Without the flawed items, every model keeps its place in the ranking."
    if impact.chance and impact.chance.p_order < 0.05:
        answer = "The flawed items change the ranking"
    else:
        answer = "The flawed items change the ranking no more than chance would"
    return (
        f"{answer}: without them, {_first_place(impact)}, and {moved:,} of "
        f"{count(len(impact.models), 'model')} {'moves' if moved == 1 else 'move'}."
    )


def write_explanation(impact: Impact) -> str:
    """Give the figures that the conclusion rests on."""
    sentences = []
    if impact.too_small:
        sentences.append(_why_too_small(impact))
    if impact.pairs and impact.valid_items < impact.items and impact.chance:
        sentences.append(_describe_changes(impact))
        if impact.too_small:
            sentences.append(f"In this sample, {_first_place(impact)}.")
        if impact.changed_pairs:
            sentences.append(_describe_chance(impact, impact.chance))
    return " ".join(sentences)


def _why_too_small(impact: Impact) -> str:
    if impact.valid_items < FEWEST_VALID_ITEMS:
        return f"The sample has only {count(impact.valid_items, 'valid item')}."
    return (
        f"On the {impact.valid_items:,} valid items, the models differ significantly in only "
        f"{impact.distinct_pairs:,} of {count(impact.pairs, 'pair')}."
    )


def _describe_changes(impact: Impact) -> str:
    order_changes = sum(pair.order_changed for pair in impact.changed_pairs)
    significance_changes = sum(pair.significance_changed for pair in impact.changed_pairs)
    return (
        f"Leaving out {impact.items - impact.valid_items:,} of {count(impact.items, 'item')} "
        f"changes the order in {order_changes:,} of {count(impact.pairs, 'pair')} of models, and "
        f"the significance of the difference in {count(significance_changes, 'pair')}."
    )


def _first_place(impact: Impact) -> str:
    before = " and ".join(model.model for model in impact.models if model.rank_all == 1)
    after = " and ".join(model.model for model in impact.models if model.rank_valid == 1)
    if before == after:
        return f"first place stays with {before}"
    return f"first place goes from {before} to {after}"


def _describe_chance(impact: Impact, chance: Chance) -> str:
    degree = "more than" if impact.exceeds_chance else "no more than"
    return (
        f"Together, that is {degree} chance can explain: on average, leaving out as many items at "
        f"random changes the order in {chance.order_changes:.1f} pairs and the significance in "
        f"{chance.significance_changes:.1f}."
    )
