"""How far each model lies above or below the others in a group of languages or tasks."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from qa_audit.model.measurements import ScoreCell
from qa_audit.model.outcomes.probes import Deviation, DeviationResult


def deviations(cells: Sequence[ScoreCell]) -> DeviationResult:
    """Return p less its mean over the models, for each model and group.

    p is a model's score in the group times the group's share of all items. This is our
    reading of the formula of Ahuja et al. (2024), whose sum has no index.
    Only what every model has a score on is used, so that all are measured on the same things.
    """
    models = sorted({cell.model for cell in cells})
    by_benchmark: dict[tuple[str, str], list[ScoreCell]] = {}
    for cell in cells:
        by_benchmark.setdefault((cell.benchmark, cell.language), []).append(cell)
    complete = [each for each in by_benchmark.values() if len(each) == len(models) > 1]
    left_out = [
        " ".join(dict.fromkeys(key))
        for key, each in by_benchmark.items()
        if len(each) < len(models)
    ]
    return DeviationResult(
        by_family=tuple(_by_group(complete, models, lambda cell: cell.family)),
        by_task=tuple(_by_group(complete, models, lambda cell: cell.task)),
        left_out=tuple(sorted(left_out)),
    )


def _by_group(
    benchmarks: Sequence[Sequence[ScoreCell]],
    models: Sequence[str],
    group_of: Callable[[ScoreCell], str],
) -> Iterator[Deviation]:
    groups: dict[str, list[Sequence[ScoreCell]]] = {}
    for cells in benchmarks:
        groups.setdefault(group_of(cells[0]), []).append(cells)
    total = sum(map(_size, benchmarks))
    for group in sorted(groups):
        sizes = list(map(_size, groups[group]))
        scores = {
            model: fmean(
                [c.score for cells in groups[group] for c in cells if c.model == model], sizes
            )
            for model in models
        }
        mean = fmean(scores.values())
        for model, score in scores.items():
            yield Deviation(model, group, sum(sizes), score, (score - mean) * sum(sizes) / total)


def _size(cells: Sequence[ScoreCell]) -> int:
    """A model may have a few gaps, but a benchmark must weigh the same for all models."""
    return max(cell.items for cell in cells)
