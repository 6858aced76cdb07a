"""Gathers what `impact` needs from an audit: each item's ids, content and consensus label."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from qa_audit.audit.item_view import usable_view_spec
from qa_audit.audit.load import Audit
from qa_audit.audit.weights import suspects_weights
from qa_audit.model.corrections import Proposal, verified_corrections
from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import as_text
from qa_audit.model.items import Item
from qa_audit.model.notices import note
from qa_audit.model.ratings import KEY_JOINT, Ratings
from qa_audit.model.scale import Scale, normalise_label
from qa_audit.model.view import ViewSpec
from qa_audit.rankings.match_items import ItemKey
from qa_audit.rankings.questions import Questions, content_parts
from qa_audit.readers.runs.column_names import is_content, is_id
from qa_audit.readers.runs.run import POSITION, Run
from qa_audit.stats.findings import NO_MAJORITY, majority_labels
from qa_audit.views.parts import parts_of
from qa_audit.workspace.config import Config

# MMLU-Redux's column, which holds `ok` or the kind of flaw.
_FLAW_KIND_COLUMN = "error_type"


@dataclass(frozen=True)
class AuditVerdicts:
    """An audit's items, in the form in which they are joined to models' results."""

    name: str
    scale: Scale
    # What identifies each sampled item, rated or not. Empty if the labels are in the results.
    item_keys: dict[str, ItemKey]
    # The label of each rated item, or None if the item is unresolved.
    consensus: dict[str, str | None]
    # The sampled items with their right answers, in the order of `item_keys`.
    questions: Questions | None = None
    # The number of items that the sample was drawn from, if it is known.
    population: int | None = None
    # Of a sample of suspects: how many of the benchmark's items each rated item stands for.
    weights: dict[str, float] = field(default_factory=dict)
    corrections: dict[str, Proposal] = field(default_factory=dict)


def verdicts_from_audit(audit: Audit, config: Config) -> AuditVerdicts:
    """Return the verdicts of a benchmark in the workspace."""
    name = audit.ratings.benchmark
    consensus = {item.item: item.consensus for item in audit.rated_items()}
    if audit.sample is None:
        item_keys = {item_id: ItemKey({"item": item_id}, None) for item_id in consensus}
        return AuditVerdicts(name, audit.ratings.scale, item_keys, consensus)
    layout = usable_view_spec(config, audit.sample)
    item_keys = {item.item_id: item_key(item, layout) for item in audit.sample.items}
    rows = [item.fields for item in audit.sample.items]
    questions = Questions(rows, layout, audit.sample.manifest.class_names)
    population = audit.sample.manifest.population
    return AuditVerdicts(
        name,
        audit.ratings.scale,
        item_keys,
        consensus,
        questions,
        population,
        weights=suspects_weights(audit),
        corrections=verified_corrections(audit.cases),
    )


def item_key(item: Item, layout: ViewSpec) -> ItemKey:
    ids = {name: as_text(value) for name, value in item.fields.items() if is_id(name)}
    ids |= {"item_id": item.item_id, "row": str(item.row)}
    return ItemKey(ids, parts_of(item.fields, layout))


def verdicts_from_ratings(ratings: Ratings) -> AuditVerdicts:
    """Return the verdicts in a file of ratings. An item's label is that of the majority."""
    items = list(ratings.items)
    consensus = {
        item: None if label == NO_MAJORITY else ratings.scale.labels[label]
        for item, label in zip(items, majority_labels(ratings.counts()), strict=True)
    }
    rows = ratings.item_rows()
    if rows.keys() >= set(items):
        # Unrated rows are kept too, because a join by position must count them.
        items = list(rows)
    contents = [
        {column: cell for column, cell in rows.get(item, {}).items() if is_content(column)}
        for item in items
    ]
    id_name = " + ".join(ratings.item_columns) or POSITION
    item_keys = {
        item: ItemKey({id_name: item.replace(KEY_JOINT, " / ")}, parts)
        for item, parts in zip(items, content_parts(contents), strict=True)
    }
    return AuditVerdicts(ratings.benchmark, ratings.scale, item_keys, consensus)


def verdicts_from_results(
    name: str, run: Run, scale: Scale, label_map: Mapping[str, str]
) -> AuditVerdicts:
    """Return the verdicts in a column of the results. An item's key is its position there.

    `label_map` translates the column's words into labels. Its key `*` stands for all other words.
    """
    translations = {normalise_label(word): scale.match(label) for word, label in label_map.items()}
    words = dict.fromkeys(item.verdict for item in run.items if item.verdict)
    labels = {word: translations.get(normalise_label(word)) or scale.match(word) for word in words}
    unknown_words = [word for word, label in labels.items() if label is None]
    fallback_label = translations.get("*")
    names_flaws = run.verdict_column == _FLAW_KIND_COLUMN and scale.labels[-1] in labels.values()
    if not fallback_label and names_flaws:
        fallback_label = scale.labels[0]
    if unknown_words and fallback_label is None:
        raise InputError(
            f"The column {run.verdict_column} has words that are not labels: "
            f"{listing(unknown_words)}. The labels are {listing(scale.labels)}.",
            place=run.place,
            fix="Translate each word with --map WORD=LABEL, or all of them at once with --map "
            f"'*={scale.labels[0]}'.",
        )
    message = f"The audit's labels are read from the column {run.verdict_column}."
    if unknown_words:
        message += (
            f" These words count as {fallback_label}: {listing(unknown_words)}. To change that, "
            "give --map WORD=LABEL."
        )
    note(message)
    consensus = {
        str(position): labels[item.verdict] or fallback_label
        for position, item in enumerate(run.items)
        if item.verdict
    }
    return AuditVerdicts(name, scale, {}, consensus)
