"""The results record in a terminal."""

from itertools import groupby

from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import console, say
from qa_audit.model.results import BenchmarkResult, Estimate, Results

_ESTIMATE_WIDTH = 22
_COUNTS_WIDTH = 24


def show_results(results: Results) -> None:
    parameters = results.parameters
    for labels, group in groupby(results.benchmarks, lambda benchmark: benchmark.labels):
        _show_table(list(group), labels, f"α ({parameters.metric})")
        say()
    for benchmark in results.benchmarks:
        if benchmark.alpha.note:
            say(f"{benchmark.name}: {benchmark.alpha.note}")
        if benchmark.sampled and 0 < benchmark.items < benchmark.sampled:
            say(
                f"{benchmark.name}: only {benchmark.items:,} of {benchmark.sampled:,} sampled "
                "items are rated."
            )
    say(
        f"N items in the benchmark, n rated. 95% intervals: {parameters.ci} for α, Wilson for "
        "shares.",
        "dim",
    )
    say(results.signature, "dim")


def _show_table(benchmarks: list[BenchmarkResult], labels: tuple[str, ...], alpha: str) -> None:
    """One table where it fits. Otherwise the shares follow in tables of their own."""
    room = console().width - max(9, *(len(benchmark.name) for benchmark in benchmarks))
    together = room >= _COUNTS_WIDTH + _ESTIMATE_WIDTH * (1 + len(labels))
    beside = labels if together else ()
    print_table(
        ["Benchmark", "N", "n", "Raters", alpha, *(f"{label} %" for label in beside)],
        [
            [b.name, b.population or "?", b.items, b.raters, _alpha(b.alpha), *_shares(b, beside)]
            for b in benchmarks
        ],
    )
    step = max(3, room // _ESTIMATE_WIDTH)
    for start in range(0, 0 if together else len(labels), step):
        some = labels[start : start + step]
        say()
        print_table(
            ["Benchmark", *(f"{label} %" for label in some)],
            [[b.name, *_shares(b, some)] for b in benchmarks],
        )


def _alpha(alpha: Estimate) -> str:
    return "undefined" if alpha.value is None else _estimate(alpha, 1, ".3f")


def _shares(benchmark: BenchmarkResult, labels: tuple[str, ...]) -> list[str]:
    return [_estimate(benchmark.proportions[label], 100, "4.1f") for label in labels]


def _estimate(estimate: Estimate, factor: int, form: str) -> str:
    if estimate.value is None:
        return "–"
    value = format(estimate.value * factor, form)
    if estimate.low is None or estimate.high is None:
        return value
    return f"{value} [{estimate.low * factor:{form}}, {estimate.high * factor:{form}}]"
