"""Turning the values that a model extracted into catalogue rows, once people have checked them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from qa_audit.model.building import FACTS
from qa_audit.model.catalogue import CatalogueRow, read_judgements, split_languages
from qa_audit.model.errors import InputError, shorten
from qa_audit.model.facts import AMENDED, CONFIRMED, LANGUAGE, UNCHECKED, Fact
from qa_audit.model.log import Entry, current_ratings
from qa_audit.model.outcomes.coverage import UnreviewedValue
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import FACTS_LOG, read_log
from qa_audit.workspace.samples import read_items


@dataclass
class Extracted:
    rows: list[CatalogueRow] = field(default_factory=list)
    unreviewed: list[UnreviewedValue] = field(default_factory=list)


def extracted_rows(workspace: Workspace, config: Config) -> Extracted:
    """A dataset counts once its languages are checked. Its unchecked values count as unknown."""
    extracted = Extracted()
    for name in (name for name, each in config.benchmarks.items() if each.task == FACTS):
        answers: dict[str, list[Entry]] = {}
        for entry in current_ratings(read_log(workspace, name, FACTS_LOG)):
            answers.setdefault(entry.item, []).append(entry)
        cells_by_dataset: dict[tuple[str, str], dict[str, str]] = {}
        for item in read_items(workspace, name):
            fact = Fact(**item.fields)
            value, reason = _checked_value(fact, answers.get(item.item_id, ()))
            if reason:
                extracted.unreviewed.append(
                    UnreviewedValue(
                        name,
                        fact.dataset,
                        fact.field,
                        fact.value or None,
                        fact.quotation or None,
                        fact.confidence or None,
                        reason,
                    )
                )
                continue
            cells = cells_by_dataset.setdefault((fact.benchmark, fact.dataset), {})
            cells[fact.field] = value
            if value and value == fact.value:
                cells[f"{fact.field}_evidence"] = fact.quotation
        for (benchmark, dataset), cells in cells_by_dataset.items():
            place = f"{name}, the dataset {dataset}"
            extracted.rows += [
                CatalogueRow(
                    benchmark, dataset, language, read_judgements(cells, place), place=place
                )
                for language in split_languages(cells.get(LANGUAGE, ""))
            ]
    return extracted


def _checked_value(fact: Fact, answers: Sequence[Entry]) -> tuple[str, str | None]:
    """Return the value that people agree on, or else the reason why there is none yet."""
    if not answers:
        return "", UNCHECKED
    values = set()
    for answer in answers:
        value = {CONFIRMED: fact.value, AMENDED: answer.comment}.get(answer.label or "", "").strip()
        if not value and answer.label in (CONFIRMED, AMENDED):
            return "", f"{answer.label}, but with no value"
        if not value and fact.field == LANGUAGE:
            return "", "the paper names no language"
        typed = answer.comment.strip()
        if typed and typed.casefold() != value.casefold():
            return "", f"{answer.label}, but with {shorten(typed)!r} as the right value"
        try:
            values.add(_standard_value(fact.field, value))
        except InputError as error:
            fix = "Put `;` between languages." if fact.field == LANGUAGE else ""
            return "", f"cannot be read: {error.cause} {fix} {error.fix}".replace("  ", " ")
    if len(values) > 1:
        return "", "the people who checked it disagree"
    (value,) = values
    return (fact.value if answers[0].label == CONFIRMED else value), None


def _standard_value(name: str, value: str) -> str:
    if name != LANGUAGE:
        return read_judgements({name: value}, "")[name].value or ""
    # The list of all languages is slow to load, and is needed only here.
    from qa_audit.catalogue.languages.index import language_index

    codes = {language_index().resolve(each, "").code for each in split_languages(value)}
    return "; ".join(sorted(codes))
