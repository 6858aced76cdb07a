"""Writes a benchmark's audit as a Markdown section for its dataset card.

A card is meant to be published, so it names no rater and no folder.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from qa_audit.model.catalogue import Judgement
from qa_audit.model.errors import count
from qa_audit.model.items import Manifest
from qa_audit.model.outcomes.checks import ScreeningSummary
from qa_audit.model.outcomes.results import BANDS, BenchmarkResult, Results
from qa_audit.model.parameters import Parameters
from qa_audit.model.scale import Scale
from qa_audit.report.formats.markdown import escape
from qa_audit.report.numbers import COEFFICIENT, PERCENT, WHOLE
from qa_audit.report.tables.impact import describe_comparison
from qa_audit.report.tables.mending import describe_release, describe_signal
from qa_audit.report.wording import (
    describe_conditions,
    describe_labels,
    describe_pooling,
    describe_unfinished,
    interval_name,
    join_words,
    metric_name,
)

_HUB_PREFIX = "hf:"
_SMALL_SAMPLE = 50
_LOWEST_RELIABLE_ALPHA = 0.667


@dataclass(frozen=True)
class CardFacts:
    """Everything that a card says about one benchmark."""

    result: BenchmarkResult
    scale: Scale
    manifest: Manifest | None
    language: str | None
    # How the benchmark was made, its licence and so on, by the catalogue's field names.
    judgements: Mapping[str, Judgement]
    # A hash for each version of the guidelines that raters were shown, oldest first.
    guidelines_sha256: Sequence[str]
    blind: bool
    screening: ScreeningSummary | None
    # What was measured on it with models.
    model_findings: Sequence[str] = ()


def card_text(facts: CardFacts, results: Results) -> str:
    result = facts.result
    blocks = [f"## Quality audit of {escape(result.name)}", escape(_summary(facts))]
    if results.note:
        blocks.append(f"> {escape(results.note)}")
    sections = {
        "Provenance": _bullet_list(_provenance(facts)),
        "Sample": escape(_describe_sample(facts)),
        "Guidelines": escape(_describe_guidelines(facts)),
        "Proportions": f"{_proportions_table(result)}\n\n{escape(_describe_consensus(result))}",
        "Agreement": escape(_describe_agreement(result, results.parameters)),
        "Screening": escape(_describe_screening(facts.screening)),
        "Effect on rankings": escape(_describe_impact(result)),
        "Corrections": escape(describe_release(result.release)) if result.release else "",
        "What models can tell": _bullet_list(facts.model_findings),
        "Limits": _bullet_list(_limits(result)),
    }
    for title, body in sections.items():
        if body:
            blocks += [f"### {title}", body]
    blocks.append(f"Computed with qa-audit: `{results.signature}`")
    return "\n\n".join(blocks) + "\n"


def _bullet_list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)


def _summary(facts: CardFacts) -> str:
    result = facts.result
    sentence = f"{count(result.raters, 'rater')} labelled {count(result.items, 'item')}"
    if facts.scale.ordered:
        best_label = result.labels[-1]
        share = result.proportions[best_label]
        percent = PERCENT.number(share.value)
        if result.suspects:
            sentence += f". We estimate that {percent}% of the whole benchmark is {best_label}"
        else:
            sentence += f", and {percent}% of their labels were {best_label}"
        if share.low is not None:
            sentence += (
                f" (95% interval {PERCENT.number(share.low)} to {PERCENT.number(share.high)})"
            )
    return f"{sentence}."


def _provenance(facts: CardFacts) -> Iterator[str]:
    yield f"Source: {_describe_source(facts.manifest) or 'not recorded'}"
    yield f"Language: {facts.language or 'not recorded'}"
    unknown_fields = []
    for field, judgement in facts.judgements.items():
        field_name = field.replace("_", " ")
        if judgement.value:
            yield f"{field_name.capitalize()}: {_describe_judgement(judgement)}"
        else:
            unknown_fields.append(field_name)
    if unknown_fields:
        yield f"Not recorded: {', '.join(unknown_fields)}"


def _describe_source(manifest: Manifest | None) -> str:
    """Name the hub dataset or the file, without its folder, and say which version was audited."""
    if manifest is None:
        return ""
    location = manifest.source.get("location") or ""
    if location.startswith(_HUB_PREFIX):
        name = location.removeprefix(_HUB_PREFIX)
    else:
        name = PurePosixPath(location).name
    parts = [name] if name else []
    for key in ("config", "split", "sheet", "revision", "sha256", "answers_sha256"):
        if manifest.source.get(key):
            parts.append(f"{key} {manifest.source[key]}")
    return ", ".join(parts)


def _describe_judgement(judgement: Judgement) -> str:
    details = []
    if judgement.evidence:
        details.append(judgement.evidence)
    if judgement.confidence:
        details.append(f"confidence: {judgement.confidence}")
    return f"{judgement.value} ({'; '.join(details)})" if details else f"{judgement.value}"


def _describe_sample(facts: CardFacts) -> str:
    result = facts.result
    manifest = facts.manifest
    of_total = f" of {result.population:,}" if result.population else ""
    if manifest is None or (manifest.rule == "all" and manifest.items != result.population):
        items = count(result.sampled or result.items, "item")
        text = f"The sample has {items}{of_total}, chosen beforehand."
    elif manifest.rule == "all":
        text = f"The sample is the whole benchmark, which has {count(manifest.items, 'item')}."
    else:
        items = count(manifest.items, "item")
        text = f"The sample has {items}{of_total}, drawn at random with the seed {manifest.seed}."
        if manifest.stratify:
            text += f" It is stratified by {manifest.stratify}."
        if result.suspects:
            text += (
                " It favours suspect items, and every share is weighted to undo that. "
                + describe_signal(result.suspects)
            )
    if manifest and manifest.parallel:
        text += " Only items that could be matched across the audited languages were counted."
    if manifest and manifest.original:
        text += " Raters could open each item's original."
    if manifest and manifest.excluded:
        text += " The items of an earlier sample were kept out of the draw."
    if manifest and manifest.where:
        text += f" Only items that meet {describe_conditions(manifest.where)} were counted."
    return f"{text} The raters gave {count(result.ratings, 'rating')}."


def _describe_guidelines(facts: CardFacts) -> str:
    text = f"Each item was labelled {describe_labels(facts.result.labels, facts.scale)}."
    if facts.guidelines_sha256:
        hashes = join_words([sha256[:12] for sha256 in facts.guidelines_sha256], "and then")
        text += f" The SHA-256 of the guidelines that raters were shown starts with {hashes}."
    else:
        text += " The ratings were made outside qa-audit, so their guidelines are not recorded."
    if pooling := describe_pooling(facts.result):
        text += f" {pooling}"
    if facts.blind:
        text += " Raters were not shown the benchmark's name."
    return text


def _proportions_table(result: BenchmarkResult) -> str:
    share_title = "Weighted % of ratings" if result.suspects else "% of ratings"
    lines = [
        f"| Label | {share_title} [95% interval] | Items by consensus |",
        "| :--- | ---: | ---: |",
    ]
    for label, share in result.proportions.items():
        items = result.consensus.counts[label]
        lines.append(f"| {escape(label)} | {PERCENT.estimate(share)} | {items:,} |")
    return "\n".join(lines)


def _describe_consensus(result: BenchmarkResult) -> str:
    consensus = result.consensus
    if consensus.unresolved:
        text = f"There is no consensus on {count(consensus.unresolved, 'item')}."
    else:
        text = "Every item has a consensus."
    if consensus.adjudicated:
        text += f" An adjudicator settled {count(consensus.adjudicated, 'item')}."
    else:
        text += " No item was adjudicated."
    if result.findings and result.population:
        worst_items = f"{WHOLE.estimate(result.findings.worst_items)} {result.labels[0]} items"
        if result.items < result.population:
            worst_items = f"an estimated {worst_items}"
        text += f" By consensus, the whole benchmark has {worst_items}."
    return text


def _describe_agreement(result: BenchmarkResult, parameters: Parameters) -> str:
    alpha = result.alpha
    if alpha.value is None:
        return alpha.note or ""
    return (
        f"Krippendorff's α is {COEFFICIENT.estimate(alpha)} on "
        f"{count(result.pairable_items, 'item')}. The raters' agreement is {alpha.band} on the "
        f"scale of {BANDS}. The estimate uses {metric_name(parameters)}, and its 95% interval "
        f"comes from {interval_name(parameters)}. "
        "Raw agreement, the share of pairs of raters who chose the "
        f"same label, is {PERCENT.number(result.raw_agreement)}%. {alpha.note or ''}"
    )


def _describe_screening(screening: ScreeningSummary | None) -> str:
    if screening is None:
        return "The automatic checks were not run."
    summary = f"Automatic checks flagged {screening.flagged:,} of {count(screening.items, 'item')}"
    counts = [f"{check} {items:,}" for check, items in screening.counts.items() if items]
    if counts:
        summary += f": {', '.join(counts)}"
    caution = "Such checks miss most flaws, and an item that they flag may be correct."
    return " ".join([f"{summary}.", *screening.warnings, caution])


def _describe_impact(result: BenchmarkResult) -> str:
    if result.impact is None:
        return "The effect on models' rankings was not measured."
    impact = result.impact
    return f"{impact.conclusion} {describe_comparison(impact)} {impact.explanation}".strip()


def _limits(result: BenchmarkResult) -> Iterator[str]:
    if result.unfinished:
        yield f"The audit is unfinished: {describe_unfinished(result)}."
    if result.population is None:
        yield "The benchmark's size, and how the items were chosen, are not recorded."
    elif result.population > result.items:
        yield f"Nobody rated the other {count(result.population - result.items, 'item')}."
    if result.items < _SMALL_SAMPLE:
        yield "The sample is small, so the intervals are wide."
    if result.alpha.value is None:
        yield "Agreement between raters could not be measured."
    elif result.alpha.value < _LOWEST_RELIABLE_ALPHA:
        yield (
            f"Alpha is below {_LOWEST_RELIABLE_ALPHA}, the lowest value that Krippendorff accepts "
            "for tentative conclusions."
        )
    yield (
        "The intervals show how the results could vary with another sample of items. They do not "
        "show how they could vary with other raters."
    )
    yield (
        "The audit applies only to this version of the benchmark. It does not show how difficult "
        "the items are, or whether models saw them in training."
    )
