"""Compares models' scores and ranks on all audited items with those on the valid items."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from qa_audit.model.corrections import Proposal
from qa_audit.model.outcomes.impact import Impact, ModelImpact, ModelScores
from qa_audit.stats.models.bootstrap import estimate_scores
from qa_audit.stats.models.conclusion import FEWEST_VALID_ITEMS, write_conclusion, write_explanation
from qa_audit.stats.models.leaderboard import SCORE_DECIMALS, Leaderboard, Mask
from qa_audit.stats.models.metrics.registry import measure_title, metric_named
from qa_audit.stats.models.ranking_changes import ranking_changes
from qa_audit.stats.patterns import Floats


def impact_of(
    benchmark: str,
    scores: ModelScores,
    consensus: Mapping[str, str | None],
    labels: Sequence[str],
    weights: Mapping[str, float] | None = None,
    corrections: Mapping[str, Proposal] | None = None,
) -> Impact | None:
    """Measure what leaving out the flawed items does to the models' scores and ranks.

    `consensus` has the label of each rated item, or None if the item is unresolved. `labels` are
    in order, worst first. `weights` are those of a sample of suspects, and `corrections` are the
    verified ones. The result is None if the models have no result on any rated item.
    """
    items = sorted(consensus.keys() & scores.counts.keys())
    if not items:
        return None
    valid_labels = tuple(label for label in labels if label == labels[-1] or label in scores.keep)
    unresolved = np.array([consensus[item] is None for item in items])
    valid = np.array([consensus[item] in valid_labels for item in items])
    if scores.keep and len(valid_labels) == len(labels) - 1:
        # The user drops only the worst items, and an unresolved item is not known to be one.
        valid |= unresolved
    flawed = ~valid & ~unresolved

    board, order = _ranked_leaderboard(scores, items, weights)
    # The bootstrap and then the random subsets draw from this one stream, in that order.
    random = np.random.RandomState(scores.seed)
    models = _model_impacts(board, scores, order, valid, flawed, random)
    changes = ranking_changes(board, [model.model for model in models], valid, random)
    corrected = [each for item, each in (corrections or {}).items() if item in items]
    corrected = [each for each in corrected if not each.removes]
    new_keys = [each for each in corrected if each.changes_only_key]
    rescored = {
        e.item.item_id: scores.rescored[e.key] for e in new_keys if e.key in scores.rescored
    }
    if rescored:
        counts = np.array([rescored.get(item, scores.counts[item]) for item in items])[:, order]
        if board.design_weights is not None:
            counts = counts * board.design_weights[:, None, None]
        is_sound = valid | np.isin(items, list(rescored))
        corrected_board = replace(board, counts=counts)
        models = _with_corrected_scores(models, corrected_board, is_sound, scores.resamples, random)
    pairs = len(models) * (len(models) - 1) // 2
    impact = Impact(
        benchmark=benchmark,
        scoring=scores.scoring,
        measure=scores.measure,
        measure_title=measure_title(scores.measure),
        maximum_score=board.metric.maximum,
        average=scores.average,
        whole_items=scores.whole_items,
        items=len(items),
        valid_items=int(valid.sum()),
        flawed_items=int(flawed.sum()),
        unresolved_items=int(unresolved.sum()),
        valid_labels=valid_labels,
        models=models,
        kendall_tau=changes.kendall_tau,
        pairs=pairs,
        distinct_pairs=changes.distinct_pairs,
        changed_pairs=changes.changed_pairs,
        chance=changes.chance,
        exceeds_chance=changes.exceeds_chance,
        too_small=bool(valid.sum() < FEWEST_VALID_ITEMS or changes.distinct_pairs < pairs / 2),
        conclusion="",
        resamples=scores.resamples,
        seed=scores.seed,
        weighted=bool(weights),
        encoder=scores.encoder,
        rescored_items=len(rescored),
        unmarked_items=len(new_keys) - len(rescored),
        reworded_items=len(corrected) - len(new_keys),
    )
    return replace(
        impact, conclusion=write_conclusion(impact), explanation=write_explanation(impact)
    )


def _ranked_leaderboard(
    scores: ModelScores, items: Sequence[str], weights: Mapping[str, float] | None
) -> tuple[Leaderboard, list[int]]:
    """Return a leaderboard with the best model first, and each model's position in `scores`.

    With the models sorted, no result depends on the order of the user's files.
    """
    counts = np.array([scores.counts[item] for item in items])
    languages = [scores.languages.get(item, "") for item in items]
    board = Leaderboard.of(
        metric_named(scores.scoring), counts, scores.average, languages, scores.language_sizes
    )
    if weights:
        board = board.weighted(np.array([weights[item] for item in items]))
    totals = np.round(board.scores(np.ones(len(items)))[0], SCORE_DECIMALS)
    order = sorted(range(len(totals)), key=lambda model: (-totals[model], scores.models[model]))
    return replace(board, counts=board.counts[:, order]), order


def _model_impacts(
    board: Leaderboard,
    scores: ModelScores,
    order: Sequence[int],
    valid: Mask,
    flawed: Mask,
    random: np.random.RandomState,
) -> tuple[ModelImpact, ...]:
    all_scores, valid_scores = board.scores(np.array([np.ones_like(valid), valid]))
    estimates = estimate_scores(board, valid, flawed, scores.resamples, random)
    return tuple(
        ModelImpact(
            model=scores.models[model],
            whole=scores.whole[model],
            all=estimates[place].all,
            valid=estimates[place].valid,
            flawed=estimates[place].flawed,
            change=estimates[place].change,
            rank_all=_rank(all_scores, place),
            rank_valid=_rank(valid_scores, place) if valid.any() else None,
        )
        for place, model in enumerate(order)
    )


def _with_corrected_scores(
    models: Sequence[ModelImpact],
    board: Leaderboard,
    is_sound: Mask,
    resamples: int,
    random: np.random.RandomState,
) -> tuple[ModelImpact, ...]:
    """Add each model's score on the sound items of a leaderboard that has the corrected keys."""
    (totals,) = board.scores(is_sound)
    estimates = estimate_scores(board, is_sound, ~is_sound, resamples, random)
    return tuple(
        replace(model, corrected=estimates[place].valid, rank_corrected=_rank(totals, place))
        for place, model in enumerate(models)
    )


def _rank(scores: Floats, model: int) -> int:
    """Return 1 + the number of models with a higher score. So ties share the better rank."""
    return 1 + int((np.round(scores - scores[model], SCORE_DECIMALS) > 0).sum())
