"""Computes the results record of some audits, and the signature that identifies it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qa_audit.audit.across import overall_of, parallel_results
from qa_audit.audit.comparison import compare_audits
from qa_audit.audit.load import Audit, basis_of_copy, stored_audits
from qa_audit.audit.parts import check_fields, parts_of
from qa_audit.audit.weights import strata_of, suspects_weights
from qa_audit.model.corrections import verified_corrections
from qa_audit.model.errors import listing
from qa_audit.model.items import digest
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.across import Comparison
from qa_audit.model.outcomes.impact import Impact
from qa_audit.model.outcomes.results import BANDS, FAST_SECONDS, BenchmarkResult, Results
from qa_audit.model.parameters import AgreementMetric, Parameters
from qa_audit.model.scale import Scale
from qa_audit.model.version import __version__
from qa_audit.stats.error_agreement import error_type_agreement
from qa_audit.stats.groups import compare_groups
from qa_audit.stats.models.impact import impact_of
from qa_audit.stats.raters import add_gold_and_timing
from qa_audit.stats.suspects import signal_quality
from qa_audit.tasks.verdict import VERDICT
from qa_audit.workspace.analysis import stored_results
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG, Workspace

_ALPHA_OF_SUSPECTS = (
    "Alpha describes the raters on this sample, in which suspect items are commoner than in the "
    "benchmark."
)


def default_metric(scale: Scale) -> str:
    """Return the agreement metric that is used when the user names none."""
    metric = AgreementMetric.ORDINAL if scale.ordered else AgreementMetric.NOMINAL
    return metric.value


def scale_for(config: Config, parameters: Parameters) -> Scale:
    if parameters.labels:
        return replace(config.scale, labels=parameters.labels, ordered=True)
    return config.scale


def score_workspace(
    workspace: Workspace, config: Config, parameters: Parameters
) -> tuple[Results, list[Audit]]:
    """Return a workspace's results, and the audits that they come from, without the pilots'."""
    all_audits = stored_audits(workspace, config, scale_for(config, parameters))
    audits = [audit for audit in all_audits if not config.benchmarks[audit.ratings.benchmark].pilot]
    pilots = [audit for audit in all_audits if config.benchmarks[audit.ratings.benchmark].pilot]
    check_fields(all_audits, parameters.by)
    results = replace(
        results_of(audits, parameters, config.note, config.fast_seconds),
        comparisons=tuple(_comparisons(config, audits)),
        pilots=tuple(_score_audit(pilot, parameters, config.fast_seconds) for pilot in pilots),
    )
    return results, audits


def _comparisons(config: Config, audits: Sequence[Audit]) -> Iterator[Comparison]:
    rated = {audit.ratings.benchmark: audit for audit in audits if audit.entries}
    for first, second in config.comparisons:
        if first in rated and second in rated:
            yield compare_audits(rated[first], rated[second])
        else:
            warn(
                f"The comparison of {first} and {second} is left out, because one of them is a "
                "pilot, has no ratings or is not in the workspace. Correct `comparisons` in "
                f"{CONFIG}."
            )


def current_parameters(workspace: Workspace, config: Config) -> Parameters:
    """Return the parameters of the last `score`, or else the default ones."""
    if stored := stored_results(workspace):
        return stored[1]
    return Parameters(default_metric(config.scale), seed=config.seed)


def current_results(workspace: Workspace, config: Config) -> tuple[Results, list[Audit]]:
    return score_workspace(workspace, config, current_parameters(workspace, config))


def results_of(
    audits: Sequence[Audit],
    parameters: Parameters,
    note: str | None = None,
    fast_seconds: float = FAST_SECONDS,
) -> Results:
    """Compute every statistic of these audits."""
    benchmarks = tuple(
        replace(_score_audit(audit, parameters, fast_seconds), short_name=short_name)
        for audit, short_name in zip(audits, _short_names(audits), strict=True)
    )
    groups, group_differences = compare_groups(benchmarks)
    return Results(
        signature=signature_of(audits, parameters),
        parameters=parameters,
        benchmarks=benchmarks,
        groups=groups,
        group_differences=group_differences,
        bands=BANDS,
        note=note,
        fast_seconds=fast_seconds,
        overall=overall_of(audits, benchmarks) if parameters.overall else None,
        parallel=parallel_results(audits),
    )


def _short_names(audits: Sequence[Audit]) -> Iterator[str | None]:
    """Yield each title. One that several benchmarks share gets the language, or else the name."""
    uses = Counter(audit.title or audit.ratings.benchmark for audit in audits)
    uses_in_language = Counter((audit.title, audit.language_key) for audit in audits)
    for audit in audits:
        if audit.title is None or uses[audit.title] == 1:
            yield audit.title
        elif audit.language and uses_in_language[audit.title, audit.language_key] == 1:
            yield f"{audit.title} ({audit.language})"
        else:
            yield f"{audit.title} ({audit.ratings.benchmark})"


def signature_of(audits: Sequence[Audit], parameters: Parameters) -> str:
    """Return the line that identifies the results of these audits, without computing them."""
    fingerprints = sorted(_fingerprint(audit) for audit in audits if len(audit.ratings.table))
    return (
        f"qa-audit:{__version__}|metric:{parameters.metric}|ci:{parameters.ci}"
        f"|resamples:{parameters.resamples}|seed:{parameters.seed}"
        f"|ratings:{digest(fingerprints)[:12]}"
    )


def _score_audit(audit: Audit, parameters: Parameters, fast_seconds: float) -> BenchmarkResult:
    # Each benchmark starts from the same seed, so adding one cannot change another's interval.
    score_ratings = VERDICT.agreement_measure()
    weights = suspects_weights(audit)
    described = [entry for entry in audit.entries if entry.errors]
    result = score_ratings(
        audit.ratings,
        parameters,
        population=audit.population,
        sampled=len(audit.sample.items) if audit.sample else None,
        construction=audit.construction,
        errors=[entry.errors for entry in described],
        favours_suspects=bool(weights),
        error_weights=[weights[entry.item] for entry in described] if weights else (),
        strata=_strata(audit),
        decisions={item: entry.label for item, entry in audit.decisions.items()},
    )
    if weights:
        result = _with_signal_quality(result, audit)
    outstanding = sum(map(len, audit.owed.values()))
    return replace(
        result,
        by_rater=add_gold_and_timing(result.by_rater, audit.entries, audit.gold, fast_seconds),
        outstanding=outstanding,
        impact=_stored_impact(audit),
        unfinished=bool(outstanding) or result.items < (result.sampled or 0),
        language=audit.language,
        family=audit.title or (audit.sample.manifest.parallel_set if audit.sample else None),
        by=parts_of(audit, parameters),
        error_agreement=error_type_agreement(audit.entries, audit.ratings.scale, parameters),
        guidelines=audit.guidelines,
        release=audit.release
        and replace(audit.release, outdated=audit.release.basis != basis_of_copy(audit)),
    )


def _with_signal_quality(result: BenchmarkResult, audit: Audit) -> BenchmarkResult:
    if result.alpha.value is not None:
        note = " ".join(filter(None, [result.alpha.note, _ALPHA_OF_SUSPECTS]))
        result = replace(result, alpha=replace(result.alpha, note=note))
    quality = signal_quality(audit.signal or "", audit.ratings, strata_of(audit))
    return replace(result, suspects=quality)


def _strata(audit: Audit) -> list[tuple[int, set[str]]]:
    strata = strata_of(audit)
    unrated = [name for name, (_, items) in strata.items() if items.isdisjoint(audit.ratings.items)]
    if unrated and audit.entries:
        warn(
            f"The label shares of {audit.ratings.benchmark} leave out these strata, which have no "
            f"ratings yet: {listing(unrated)}."
        )
    return list(strata.values())


def _stored_impact(audit: Audit) -> Impact | None:
    """Compare the models whose results `impact` stored, using the audit's current labels."""
    if audit.model_scores is None:
        return None
    consensus = {item.item: item.consensus for item in audit.rated_items()}
    return impact_of(
        audit.ratings.benchmark,
        audit.model_scores,
        consensus,
        audit.ratings.scale.labels,
        suspects_weights(audit),
        verified_corrections(audit.cases),
    )


def _fingerprint(audit: Audit) -> str:
    """Return a hash of the ratings, and any decisions, gold ratings, model scores and weights."""
    ratings = audit.ratings.digest()
    decisions = sorted((item, entry.label) for item, entry in audit.decisions.items())
    gold = sorted((entry.item, entry.label, known_label) for entry, known_label in audit.gold)
    models = dict(vars(audit.model_scores)) if audit.model_scores else None
    for key in ("rescored", "encoder"):
        if models and not models[key]:
            del models[key]
    if weights := suspects_weights(audit):
        return digest([ratings, decisions, gold, models, weights])
    if decisions or gold or models:
        return digest([ratings, decisions, gold, models])
    return ratings
