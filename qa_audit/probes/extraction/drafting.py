"""Asking a model about a paper, and keeping only what the paper's own words support."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from qa_audit.inference.generation.base import MALFORMED, TOO_LONG, Generator, Request
from qa_audit.model.errors import AuditError, count, listing
from qa_audit.model.facts import FACT_VALUES, LANGUAGE, Fact
from qa_audit.model.fields import as_text, leaves
from qa_audit.model.notices import warn
from qa_audit.model.scale import as_number
from qa_audit.probes.extraction.quotations import Paper

_PROMPT = """This is a part of a paper about a benchmark.

<paper>
{piece}
</paper>

List the datasets that the paper introduces or uses for its benchmark. Reply with JSON only:

{{"datasets": [{{"name": "...", "language": FACT, "construction": FACT, "native_annotators": FACT, \
"culturally_grounded": FACT}}]}}

Each FACT is {{"value": ..., "quotation": "...", "confidence": "high", "medium" or "low"}}. The \
quotation is copied from the paper letter for letter. If this part does not say, the FACT is null.

- language: a list with the English name of each language of the dataset.
- construction: one of {constructions}.
- native_annotators: yes, no or partly. Did native speakers write or check it?
- culturally_grounded: yes, no or partly. Is it about the speakers' own culture?

JSON:"""
# In characters. A piece that is too long for the model is halved.
_PIECE = 40_000
_SHORTEST_PIECE = 1200
_OVERLAP = 300
MAX_TOKENS = 2000
_CONFIDENCES = ("high", "medium", "low")
NOT_GIVEN = "The model gave no value."
NOT_IN_PAPER = "The model's quotation is very short or not in the paper, so its value is void."
NOT_ALLOWED = "The model's value is not one of those allowed."
CONFLICT = "The model gave different values for different parts of the paper."


@dataclass(frozen=True)
class Draft:
    facts: list[Fact]
    # How many pieces of the paper gave no usable reply, by the reason.
    gaps: dict[str, int]


def draft_facts(
    name: str, text: str, datasets: Sequence[str], generator: Generator, max_tokens: int | None
) -> Draft:
    """`datasets` get rows even if the model does not list them."""
    paper = Paper(text)
    entries, gaps = _ask(text, generator, Request(max_tokens or MAX_TOKENS, one_line=False))
    by_dataset: dict[str, list[dict[str, Any]]] = {
        each.casefold(): [{"name": each}] for each in datasets
    }
    invented = []
    for entry in entries:
        dataset = " ".join(as_text(entry.get("name")).split())
        if paper.find(dataset, shortest=2) or dataset.casefold() in by_dataset:
            by_dataset.setdefault(dataset.casefold(), []).append(entry | {"name": dataset})
        else:
            invented.append(dataset or "(no name)")
    if invented:
        warn(
            f"{name}: left out these datasets, which the paper does not name: {listing(invented)}."
        )
    if not by_dataset:
        warn(f"{name}: the model listed no dataset, so there is one row with no values to fill in.")
        by_dataset[name] = [{"name": name}]
    facts = []
    for listings in by_dataset.values():
        dataset = listings[0]["name"]
        place = paper.find(dataset, shortest=2)
        for field in FACT_VALUES:
            blank = Fact(name, dataset, field, passage=paper.around(place or (0, 0)))
            facts.append(_merged([_checked(blank, each.get(field), paper) for each in listings]))
    return Draft(facts, gaps)


def _ask(
    text: str, generator: Generator, request: Request
) -> tuple[list[dict[str, Any]], dict[str, int]]:
    pieces = [text[start : start + _PIECE + _OVERLAP] for start in range(0, len(text), _PIECE)]
    constructions = ", ".join(FACT_VALUES["construction"])
    entries: list[dict[str, Any]] = []
    gaps: Counter[str] = Counter()
    has_reply = False
    while pieces:
        prompts = [_PROMPT.format(piece=piece, constructions=constructions) for piece in pieces]
        halves = []
        for piece, reply in zip(pieces, generator.replies(prompts, request), strict=True):
            listed = _datasets_in(reply.text)
            has_reply |= reply.gap is None
            if reply.gap == TOO_LONG and len(piece) > _SHORTEST_PIECE:
                middle = len(piece) // 2
                halves += [piece[: middle + _OVERLAP // 2], piece[middle - _OVERLAP // 2 :]]
            elif listed is None:
                gaps[reply.gap or MALFORMED] += 1
            else:
                entries += listed
        pieces = halves
    if not has_reply:
        reasons = listing(f"{count(number, 'piece')} {gap}" for gap, number in gaps.items())
        raise AuditError(
            f"The model replied to no part of the paper: {reasons}.",
            fix="Lower --max-tokens, or choose a model with a longer context.",
        )
    return entries, dict(gaps)


def _datasets_in(reply: str) -> list[dict[str, Any]] | None:
    """Return the entries in a reply, which may have words or a fence around its JSON."""
    for value in _json_values(reply):
        listed = value.get("datasets") if isinstance(value, dict) else value
        if isinstance(listed, list) and all(isinstance(entry, dict) for entry in listed):
            return listed
    return None


def _json_values(reply: str) -> Iterator[Any]:
    for start in sorted(at for at in (reply.find("{"), reply.find("[")) if at >= 0):
        try:
            yield json.JSONDecoder().raw_decode(reply, start)[0]
        except (ValueError, RecursionError):
            return


def _checked(blank: Fact, given: Any, paper: Paper) -> Fact:
    value = given.get("value") if isinstance(given, dict) else given
    if isinstance(value, bool):
        value = "yes" if value else "no"
    text = "; ".join(filter(None, (as_text(each).strip() for each in leaves(value))))
    if not text:
        return replace(blank, problem=NOT_GIVEN)
    quotation = given.get("quotation", given.get("quote")) if isinstance(given, dict) else None
    place = paper.find(as_text(quotation))
    if place is None:
        return replace(blank, problem=NOT_IN_PAPER)
    evidence = replace(
        blank, quotation=paper.text[place[0] : place[1]], passage=paper.around(place)
    )
    if blank.field != LANGUAGE:
        text = "-".join(text.lower().replace("_", " ").split())
        if text not in FACT_VALUES[blank.field]:
            return replace(evidence, problem=NOT_ALLOWED)
    return replace(evidence, value=text, confidence=_confidence(as_text(given.get("confidence"))))


def _confidence(given: str) -> str:
    number = as_number(given)
    if number is not None and 0.5 <= number <= 1:
        return "high" if number >= 0.8 else "medium"
    word = given.strip().lower()
    return word if word in _CONFIDENCES else "low"


def _merged(facts: Sequence[Fact]) -> Fact:
    with_value = sorted(
        (f for f in facts if f.value), key=lambda f: _CONFIDENCES.index(f.confidence)
    )
    if not with_value:
        return min(facts, key=lambda fact: fact.problem == NOT_GIVEN)
    if with_value[0].field == LANGUAGE:
        # One part of a paper may name only some of the languages.
        return max(with_value, key=lambda fact: fact.value.count(";"))
    if len({fact.value for fact in with_value}) > 1:
        return replace(with_value[0], value="", confidence="", problem=CONFLICT)
    return with_value[0]
