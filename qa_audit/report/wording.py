"""Phrases that the captions, the card and the methods paragraph share."""

from collections.abc import Iterable, Sequence

from qa_audit.model.errors import count
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.model.parameters import AgreementMetric, IntervalMethod, Parameters
from qa_audit.model.scale import Scale

# Any other metric is called "the NAME metric".
_METRIC_PHRASES: dict[str, str] = {
    AgreementMetric.ORDINAL: "the rank-based ordinal metric",
    AgreementMetric.ORDINAL_GWET: "Gwet's ordinal weights",
}
_BOOTSTRAP_PHRASES: dict[str, str] = {
    IntervalMethod.BOOTSTRAP: "a smoothed Bayesian bootstrap",
    IntervalMethod.PERCENTILE: "a percentile bootstrap",
    IntervalMethod.BCA: "a bias-corrected and accelerated bootstrap",
}


def has_agreement(results: Results) -> bool:
    """Return whether any item has two ratings, without which there is no agreement to report."""
    return any(benchmark.pairable_items for benchmark in results.benchmarks)


def metric_name(parameters: Parameters) -> str:
    """Name the metric of Krippendorff's alpha, as it reads inside a sentence."""
    return _METRIC_PHRASES.get(parameters.metric, f"the {parameters.metric} metric")


def interval_name(parameters: Parameters) -> str:
    """Name the method behind alpha's interval, as it reads inside a sentence."""
    if parameters.ci == IntervalMethod.ANALYTIC:
        return "Gwet's linearised variance and a t distribution"
    settings = f"{parameters.resamples:,} resamples, seed {parameters.seed}"
    return f"{_BOOTSTRAP_PHRASES[parameters.ci]} over items ({settings})"


def join_words(words: Sequence[str], conjunction: str = "and") -> str:
    """Join words as English does: "a, b and c"."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def number_range(numbers: Iterable[int]) -> str:
    """Write "3" if all the numbers are 3, and "3 to 5" if they vary."""
    distinct = sorted(set(numbers))
    if len(distinct) == 1:
        return f"{distinct[0]:,}"
    return f"{distinct[0]:,} to {distinct[-1]:,}"


def describe_conditions(conditions: Sequence[str]) -> str:
    """Quote the `--where` conditions of a sample, and join them with "and"."""
    return join_words([f"“{condition}”" for condition in conditions])


def describe_unfinished(benchmark: BenchmarkResult) -> str:
    """Say why a benchmark is unfinished, in words that can follow a colon."""
    reasons = []
    if benchmark.items < (benchmark.sampled or 0):
        reasons.append(f"only {benchmark.items:,} of {benchmark.sampled:,} sampled items are rated")
    if benchmark.outstanding:
        reasons.append(f"it is still waiting for {count(benchmark.outstanding, 'assigned rating')}")
    return ", and ".join(reasons)


def describe_pooling(benchmark: BenchmarkResult) -> str | None:
    """Return a sentence if a benchmark's ratings followed several versions of the guidelines."""
    versions = benchmark.guidelines
    if not versions or (len(versions) == 1 and versions[0].sha256):
        return None
    if len(versions) == 1 or versions[-1].sha256 is None:
        return (
            f"The guidelines of {benchmark.shown_name} changed during the audit, and the results "
            "may pool labels that followed different versions."
        )
    sizes = [f"{version.ratings:,}" for version in versions]
    return (
        f"The results of {benchmark.shown_name} pool ratings that followed {len(versions)} "
        f"versions of the guidelines. From the oldest, they have {join_words(sizes)} ratings."
    )


def describe_weights(results: Results, what: str) -> str:
    """Return a sentence, after a space, if any sample favours suspects. It ends with `what`."""
    names = [benchmark.shown_name for benchmark in results.benchmarks if benchmark.suspects]
    return f" For {join_words(names)}, more suspect items were drawn, so {what}." if names else ""


def shown_names(results: Results) -> dict[str, str]:
    """Return the name that each benchmark has in tables and figures."""
    return {benchmark.name: benchmark.shown_name for benchmark in results.benchmarks}


def describe_labels(labels: Sequence[str], scale: Scale) -> str:
    """List the labels that a rater could choose, with their full names and their order."""
    choices = [
        f"{label} ({scale.names[label].lower()})" if label in scale.names else label
        for label in labels
    ]
    text = join_words(choices, "or")
    return f"{text}, from worst to best" if scale.ordered else text
