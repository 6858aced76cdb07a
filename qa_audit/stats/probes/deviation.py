"""How far each model lies above or below the others in a group of languages or tasks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from statistics import fmean

from qa_audit.model.measurements import ScoreCell
from qa_audit.model.outcomes.probes import Deviation, DeviationResult

# A name and a language.
_Benchmark = tuple[str, str]


def deviations(cells: Sequence[ScoreCell]) -> DeviationResult:
    """Return p less its mean over the models, for each model and group.

    p is a model's score in the group times the group's share of all items. This is our
    reading of the formula of Ahuja et al. (2024), whose sum has no index.
    All models must be measured on the same things, so the largest complete table is used.
    """
    models, benchmarks = _largest_complete_table(cells)
    by_benchmark: dict[_Benchmark, list[ScoreCell]] = {}
    for cell in cells:
        if cell.model in models and _benchmark_of(cell) in benchmarks:
            by_benchmark.setdefault(_benchmark_of(cell), []).append(cell)
    complete = list(by_benchmark.values())
    other_benchmarks = set(map(_benchmark_of, cells)) - benchmarks
    return DeviationResult(
        by_family=tuple(_by_group(complete, models, lambda cell: cell.family)),
        by_task=tuple(_by_group(complete, models, lambda cell: cell.task)),
        left_out=(
            *sorted({cell.model for cell in cells}.difference(models)),
            *sorted(" ".join(key).strip() for key in other_benchmarks),
        ),
    )


def _benchmark_of(cell: ScoreCell) -> _Benchmark:
    return cell.benchmark, cell.language


def _largest_complete_table(cells: Sequence[ScoreCell]) -> tuple[list[str], set[_Benchmark]]:
    """Try the benchmarks that all models share, and then those that each pair shares."""
    scored: dict[str, set[_Benchmark]] = {}
    for cell in sorted(cells, key=lambda cell: cell.model):
        scored.setdefault(cell.model, set()).add(_benchmark_of(cell))
    if len(scored) < 2:
        return [], set()
    candidates = [set.intersection(*scored.values())]
    candidates += [first & second for first, second in combinations(scored.values(), 2)]
    tables = (([m for m in scored if scored[m] >= shared], shared) for shared in candidates)
    return max(tables, key=lambda table: len(table[0]) * len(table[1]))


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
