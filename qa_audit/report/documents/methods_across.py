"""The sentences of the methods paragraph about rounds, languages and comparisons."""

from collections.abc import Iterator, Sequence

from qa_audit.model.errors import count
from qa_audit.model.items import Manifest
from qa_audit.model.languages import language_key
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.report.wording import describe_pooling, join_words, number_range

# A parallel set with more benchmarks than this is named, and they are not.
_MAX_NAMES = 4


def describe_rounds(manifests: Sequence[Manifest], pilot_sizes: Sequence[int]) -> Iterator[str]:
    names_by_set: dict[str, list[str]] = {}
    for manifest in manifests:
        if manifest.parallel_set:
            names_by_set.setdefault(manifest.parallel_set, []).append(manifest.name)
    for set_name, names in names_by_set.items():
        if len(names) > _MAX_NAMES:
            yield f"The same items were drawn in all {len(names)} versions of {set_name}."
        elif len(names) > 1:
            yield f"The same items were drawn for {join_words(names)}."
    if len(pilot_sizes) == 1:
        yield f"We ran a pilot on {count(pilot_sizes[0], 'item')}, whose labels are not counted."
    elif pilot_sizes:
        yield (
            f"We ran {len(pilot_sizes)} pilots on {number_range(pilot_sizes)} items each, whose "
            "labels are not counted."
        )
    if names := [manifest.name for manifest in manifests if manifest.excluded]:
        whose = "each benchmark" if len(names) == len(manifests) > 1 else join_words(names)
        yield f"Items that an earlier round had drawn were kept out of the draw for {whose}."


def describe_teams(
    benchmarks: Sequence[BenchmarkResult], manifests: Sequence[Manifest]
) -> Iterator[str]:
    raters_by_language: dict[str | None, set[str]] = {}
    for benchmark in benchmarks:
        raters = raters_by_language.setdefault(language_key(benchmark.language), set())
        raters.update(result.rater for result in benchmark.by_rater)
    teams = list(raters_by_language.values())
    if len(teams) > 1 and None not in raters_by_language:
        rater_count = len(set[str]().union(*teams))
        if rater_count == sum(map(len, teams)):
            yield f"Each of the {len(teams)} languages had its own raters, {rater_count} in all."
        else:
            yield f"There were {count(rater_count, 'rater')} for the {len(teams)} languages."
    if names := [manifest.name for manifest in manifests if manifest.original]:
        whose = "" if len(names) == len(benchmarks) else f" of {join_words(names)}"
        yield f"Raters{whose} could open the original of each item, which was hidden at first."
    yield from filter(None, map(describe_pooling, benchmarks))


def describe_practice(pass_marks: Sequence[float], in_every_language: bool) -> Iterator[str]:
    if pass_marks:
        marks = join_words([f"{100 * mark:g}%" for mark in sorted(set(pass_marks))], "or")
        subject = "Newcomers" if in_every_language else "In some languages, newcomers"
        yield (
            f"{subject} were given real work only when they had given the known label to {marks} "
            "of a set of practice items."
        )


def describe_comparisons(results: Results) -> Iterator[str]:
    if any(benchmark.by for benchmark in results.benchmarks):
        yield f"We broke the results down by {join_words(results.parameters.by)} in the same way."
    if results.overall:
        yield (
            "The overall shares are unweighted means over the benchmarks. Their intervals treat "
            "the benchmarks as fixed, and an item with its translations as one observation."
        )
    tests = {
        "paired t intervals" if comparison.paired else "Welch's t intervals": None
        for comparison in results.comparisons
    }
    if tests:
        yield (
            f"We compared benchmarks by {join_words(list(tests))} on the items' shares, with a "
            "pseudo-item at each extreme added to the variance."
        )
