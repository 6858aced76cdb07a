"""Writes the methods paragraph for a paper. It states only what the workspace records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from qa_audit.model.errors import count
from qa_audit.model.items import Manifest
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.model.parameters import AgreementMetric, IntervalMethod
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.model.suspects import STRATA
from qa_audit.report.documents.methods_across import (
    describe_comparisons,
    describe_practice,
    describe_rounds,
    describe_teams,
)
from qa_audit.report.documents.references import REFERENCES
from qa_audit.report.formats import latex, markdown
from qa_audit.report.tables.mending import describe_changes
from qa_audit.report.wording import (
    describe_conditions,
    describe_labels,
    has_agreement,
    interval_name,
    join_words,
    metric_name,
    number_range,
    shown_names,
)

# The study whose sample sizes and labels are our defaults.
_STUDY = "ingimundarson2026benchmarks"
_INTERVAL_SOURCES: dict[str, str] = {
    IntervalMethod.BOOTSTRAP: "rubin1981bayesian",
    IntervalMethod.PERCENTILE: "efron1979bootstrap",
    IntervalMethod.BCA: "efron1987better",
    IntervalMethod.ANALYTIC: "gwet2014handbook",
}


@dataclass(frozen=True)
class Citation:
    # A key of REFERENCES.
    key: str


Piece = str | Citation


def _author_year_citation(key: str) -> str:
    return f"({REFERENCES[key].short_citation})"


@dataclass(frozen=True)
class Methods:
    """The paragraph as pieces of text and citations, which each format writes in its own way."""

    pieces: tuple[Piece, ...]
    signature: str

    @property
    def cited_keys(self) -> list[str]:
        return sorted({piece.key for piece in self.pieces if isinstance(piece, Citation)})

    @property
    def references(self) -> list[str]:
        return [REFERENCES[key].full_citation for key in self.cited_keys]

    def text(
        self, escape: Callable[[str], str] = str, cite: Callable[[str], str] = _author_year_citation
    ) -> str:
        """Join the pieces, with a space before each unless it starts with a full stop or comma."""
        paragraph = ""
        for piece in self.pieces:
            words = cite(piece.key) if isinstance(piece, Citation) else escape(piece)
            paragraph += words if words.startswith((".", ",")) else f" {words}"
        return paragraph.strip()

    def markdown(self) -> str:
        paragraph = self.text(markdown.escape)
        references = "".join(f"- {markdown.escape(line)}\n" for line in self.references)
        return f"{paragraph}\n\n`{self.signature}`\n\n## References\n\n{references}"

    def latex(self) -> str:
        paragraph = self.text(latex.breakable, lambda key: rf"\cite{{{key}}}")
        # The signature is one long word, so let LaTeX break the line after each of its parts.
        signature = latex.escape(self.signature).replace(r"\textbar{}", r"\textbar\allowbreak{}")
        footnote = rf"\footnote{{\raggedright Signature: \texttt{{{signature}}}}}"
        comments = f"% {self.signature}\n% The citations are in references.bib.\n"
        return f"{comments}{latex.loose_paragraphs(paragraph + footnote)}\n"

    def bibtex(self) -> str:
        entries = [REFERENCES[key].bibtex(key) for key in self.cited_keys]
        return "\n".join([f"% {self.signature}\n", *entries])


def write_methods(
    results: Results,
    scale: Scale,
    *,
    manifests: Sequence[Manifest],
    in_label_studio: bool,
    blind_benchmarks: Sequence[str],
    pilot_sizes: Sequence[int],
    pass_marks: Sequence[float],
    all_were_guarded: bool,
) -> Methods:
    """Describe how the items were sampled and labelled, and how the numbers were computed."""
    benchmarks = [benchmark for benchmark in results.benchmarks if benchmark.items]
    names = shown_names(results)
    manifests = [replace(manifest, name=names[manifest.name]) for manifest in manifests]
    pieces = [
        *_describe_sampling(benchmarks, manifests),
        *describe_rounds(manifests, pilot_sizes),
        *_describe_labelling(benchmarks, scale, in_label_studio),
        *describe_teams(benchmarks, manifests),
        *describe_practice(pass_marks, all_were_guarded),
        *_describe_safeguards(benchmarks, [names[name] for name in blind_benchmarks]),
        *_describe_agreement(results),
        *_describe_other_statistics(results),
        *describe_comparisons(results),
        *_describe_corrections(benchmarks),
        "The numbers were computed with qa-audit.",
    ]
    if note := (results.note or "").strip():
        pieces.append(note)
    return Methods(tuple(pieces), results.signature)


def _describe_sampling(
    benchmarks: Sequence[BenchmarkResult], manifests: Sequence[Manifest]
) -> Iterator[Piece]:
    yield f"We audited {count(len(benchmarks), 'benchmark')}."
    manifests_by_design: dict[tuple[str, int | None], list[Manifest]] = {}
    for manifest in manifests:
        manifests_by_design.setdefault((manifest.rule, manifest.seed), []).append(manifest)
    for same_design in manifests_by_design.values():
        yield from _describe_draw(same_design, len(benchmarks))
    sampled_names = {manifest.name for manifest in manifests}
    other_names = [row.shown_name for row in benchmarks if row.shown_name not in sampled_names]
    if other_names and manifests:
        yield f"The items of {join_words(other_names)} were chosen beforehand."
    for manifest in manifests:
        if manifest.stratify:
            yield (
                f"The sample of {manifest.name} was stratified by {manifest.stratify}. Each "
                "stratum was sampled in proportion to its size, and is weighted by its size in "
                "the label proportions."
            )
        if manifest.signal:
            yield _describe_suspects(manifest)
        if manifest.where:
            conditions = describe_conditions(manifest.where)
            yield f"In {manifest.name}, only items that meet {conditions} were counted."


def _describe_suspects(manifest: Manifest) -> str:
    sizes = [f"{manifest.strata[name]['items']:,}" for name in STRATA if name in manifest.strata]
    return (
        f"The sample of {manifest.name} was stratified by suspicion. We ranked its items by "
        f"{manifest.signal}, and drew {join_words(sizes)} items from the top 5%, the next 15% and "
        "the rest. Shares and models' scores weight each stratum by its size. For the intervals of "
        "the shares, each stratum got one more item with the label and one without. Agreement "
        "describes the raters on the sample, and is not weighted."
    )


def _describe_draw(manifests: Sequence[Manifest], benchmark_count: int) -> Iterator[Piece]:
    """Describe samples that were all drawn by the same rule, with the same seed."""

    def name_benchmarks(group: Sequence[Manifest]) -> str:
        if len(group) == benchmark_count > 1:
            return "each benchmark"
        return join_words([manifest.name for manifest in group])

    rule = manifests[0].rule
    seed = manifests[0].seed
    if rule == "all":
        complete = [
            manifest.name for manifest in manifests if manifest.items == manifest.population
        ]
        partial = [manifest for manifest in manifests if manifest.items < manifest.population]
        if complete:
            yield f"We took every item of {join_words(complete)}."
        if partial:
            yield f"For {name_benchmarks(partial)} we used an existing sample."
    elif rule == "fixed-n":
        sizes = number_range(manifest.items for manifest in manifests)
        yield (
            f"From {name_benchmarks(manifests)} we drew {sizes} items at random without "
            f"replacement (seed {seed})."
        )
    else:
        yield (
            f"From {name_benchmarks(manifests)} we drew items at random without replacement "
            f"(seed {seed}). We drew 250 items if the benchmark had more than 2,500, and "
            "otherwise 10% of its items"
        )
        yield Citation(_STUDY)
        yield "."


def _describe_labelling(
    benchmarks: Sequence[BenchmarkResult], scale: Scale, in_label_studio: bool
) -> Iterator[Piece]:
    subject = "Each benchmark" if len(benchmarks) > 1 else "It"
    rater_count = number_range(benchmark.raters for benchmark in benchmarks)
    raters = "1 rater" if rater_count == "1" else f"{rater_count} raters"
    yield f"{subject} had {raters}, who labelled items"
    if in_label_studio:
        yield "separately in Label Studio"
    yield f"as {describe_labels(scale.labels, scale)}"
    if scale.labels == DEFAULT_SCALE.labels:
        yield Citation(_STUDY)
    items = sum(benchmark.items for benchmark in benchmarks)
    ratings = sum(benchmark.ratings for benchmark in benchmarks)
    yield f". This gave {count(ratings, 'rating')} of {count(items, 'item')}."
    unrated_items = sum(result.sampled - result.items for result in benchmarks if result.sampled)
    if unrated_items:
        yield f"The samples had {count(unrated_items, 'further item')} that nobody rated."
    items_rated_once = items - sum(benchmark.pairable_items for benchmark in benchmarks)
    if 0 < items_rated_once < items:
        yield (
            f"We left {count(items_rated_once, 'item')} with only one rating out of the measures "
            "of agreement."
        )


def _describe_safeguards(
    benchmarks: Sequence[BenchmarkResult], blind_benchmarks: Sequence[str]
) -> Iterator[Piece]:
    outstanding = sum(benchmark.outstanding for benchmark in benchmarks)
    if outstanding:
        yield f"The audit is unfinished, with {count(outstanding, 'rating')} still to come."
    if len(blind_benchmarks) == len(benchmarks) > 1:
        yield "Raters were not shown the benchmarks' names."
    elif blind_benchmarks:
        yield f"Raters were not shown the name of {join_words(blind_benchmarks)}."
    if any(result.gold for benchmark in benchmarks for result in benchmark.by_rater):
        yield (
            "To check the raters, we mixed in items whose labels were known. These items are not "
            "counted in the results."
        )
    adjudicated = sum(benchmark.consensus.adjudicated for benchmark in benchmarks)
    if adjudicated:
        languages = {row.language for row in benchmarks if row.consensus.adjudicated}
        subject = "An adjudicator" if len(languages) == 1 else "Adjudication"
        yield (
            f"{subject} settled {count(adjudicated, 'disputed item')}. Agreement and "
            "proportions use only the independent ratings."
        )


def _describe_corrections(benchmarks: Sequence[BenchmarkResult]) -> Iterator[Piece]:
    for benchmark in benchmarks:
        if release := benchmark.release:
            yield (
                f"For a cleaned copy of {benchmark.shown_name}, {describe_changes(release)}. "
                "The audit's labels describe the benchmark before those changes."
            )


def _describe_agreement(results: Results) -> Iterator[Piece]:
    if not has_agreement(results):
        yield "Each item had one rating, so we could not measure agreement between raters."
        return
    parameters = results.parameters
    yield "We measured agreement with Krippendorff's α"
    yield Citation("krippendorff2018content")
    yield f", using {metric_name(parameters)}"
    if parameters.metric == AgreementMetric.ORDINAL_GWET:
        yield Citation("gwet2014handbook")
    yield f". Its 95% intervals and two-sided p-values come from {interval_name(parameters)}"
    if parameters.ci == IntervalMethod.BOOTSTRAP:
        yield ". For each end of the interval, this adds one pseudo-item to the Bayesian bootstrap"
    yield Citation(_INTERVAL_SOURCES[parameters.ci])
    yield (
        ". We call the raters' agreement unacceptable below an α of 0.2, questionable from 0.2, "
        "good from 0.4, very good from 0.6 and excellent from 0.8"
    )
    yield Citation("regier2013dsm")
    yield "."


def _describe_other_statistics(results: Results) -> Iterator[Piece]:
    if has_agreement(results):
        yield (
            "A label's proportion is the share of an item's raters who chose it, averaged over the "
            "items. We give it with a 95% Wilson interval"
        )
        yield Citation("wilson1927probable")
        yield (
            ". The interval uses a t quantile, and a sample size that is adjusted for the "
            "correlation between ratings of the same item."
        )
    else:
        yield "We give each label's share of the items with a 95% Wilson interval"
        yield Citation("wilson1927probable")
        yield ", which uses a t quantile."
    if results.group_differences:
        yield (
            "We compared groups of benchmarks by their unweighted mean proportions, with t "
            "intervals that treat each benchmark as one observation."
        )
    impacts = [benchmark.impact for benchmark in results.benchmarks if benchmark.impact]
    if impacts:
        measures = " or ".join(dict.fromkeys(impact.measure_title for impact in impacts))
        yield (
            f"We compared the models by {measures} on all audited items and on the valid ones, "
            "with paired percentile bootstrap intervals. We tested each pair of models by a paired "
            "sign-flip test with Holm's correction. To see how much would change by chance, we "
            "also dropped the same number of items at random."
        )
