"""Replaces the raters' names by R1, R2 and so on, for everything that is exported."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from qa_audit.model.outcomes.results import BenchmarkResult, RaterResult, Results

# A rater's name, and a language if the name stands for another person in each language.
Person = tuple[str, str | None]
# For each benchmark: the person behind each of its raters' names.
People = Mapping[str, Mapping[str, Person]]


def assign_pseudonyms(results: Results, people: People) -> dict[Person, str]:
    """Return each person's pseudonym.

    R1 is the strictest rater. Numbering them in alphabetical order would give their names away.
    """
    results_by_person: dict[Person, list[RaterResult]] = defaultdict(list)
    for benchmark in results.benchmarks:
        for result in benchmark.by_rater:
            results_by_person[people[benchmark.name][result.rater]].append(result)
    order = sorted(
        results_by_person,
        key=lambda person: (_leniency(results_by_person[person]), person[0], person[1] or ""),
    )
    return {person: f"R{number}" for number, person in enumerate(order, 1)}


def pseudonyms_by_name(pseudonyms: Mapping[Person, str]) -> dict[str, str]:
    namesakes = Counter(name for name, _ in pseudonyms)
    return {
        f"{name} ({language})" if language and namesakes[name] > 1 else name: pseudonym
        for (name, language), pseudonym in pseudonyms.items()
    }


def _leniency(rater_results: list[RaterResult]) -> float:
    """Return the mean position of a rater's labels on the scale, where the worst label is 0."""
    total = 0.0
    for result in rater_results:
        shares = [share.value or 0 for share in result.proportions.values()]
        total += result.ratings * sum(position * share for position, share in enumerate(shares))
    # Rounding keeps two equal raters in the same order on every processor.
    return round(total / sum(result.ratings for result in rater_results), 9)


def pseudonym_number(pseudonym: str) -> int:
    """Return the number in a pseudonym, so that R2 can be sorted before R10."""
    return int(pseudonym[1:])


def anonymise(results: Results, pseudonyms: Mapping[str, dict[str, str]]) -> Results:
    """Return the results with the raters renamed, given each benchmark's pseudonyms by name."""
    benchmarks = (_anonymise_benchmark(row, pseudonyms[row.name]) for row in results.benchmarks)
    return replace(results, benchmarks=tuple(benchmarks), pilots=())


def _anonymise_benchmark(benchmark: BenchmarkResult, pseudonyms: dict[str, str]) -> BenchmarkResult:
    by_rater = [replace(result, rater=pseudonyms[result.rater]) for result in benchmark.by_rater]
    by_rater.sort(key=lambda result: pseudonym_number(result.rater))
    pairs = []
    for pair in benchmark.coefficients.cohen_kappa:
        first, second = sorted((pseudonyms[rater] for rater in pair.raters), key=pseudonym_number)
        pairs.append(replace(pair, raters=(first, second)))
    pairs.sort(key=lambda pair: [pseudonym_number(rater) for rater in pair.raters])
    return replace(
        benchmark,
        by_rater=tuple(by_rater),
        coefficients=replace(benchmark.coefficients, cohen_kappa=tuple(pairs)),
    )
