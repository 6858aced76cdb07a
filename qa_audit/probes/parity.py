"""Measuring how well a model, and its tokenizer, handle a translation beside its original."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from qa_audit.audit.parallel.original import original_recipe
from qa_audit.inference.likelihoods import CausalModel
from qa_audit.inference.token_counts import TokenCounter
from qa_audit.model.building.tokens import NO_SPACES
from qa_audit.model.errors import InputError, count
from qa_audit.model.languages import same_language
from qa_audit.model.measurements import ParityMeasurement
from qa_audit.model.notices import note, warn
from qa_audit.probes.alignment import matching_rows
from qa_audit.probes.subjects import Subject, Surroundings, main_field, text_in

_MANY_UNKNOWN = 0.01


@dataclass(frozen=True)
class Translation:
    subject: Subject
    # Each text with its original.
    pairs: list[tuple[str, str]]


def parallel_benchmarks(surroundings: Surroundings) -> list[str]:
    """Return the workspace's benchmarks that have an original, or an English version."""
    config = surroundings.config
    names = [
        name
        for name in (config.main_benchmarks if config else ())
        if config
        and (config.benchmarks[name].recipe.original or _english_member(surroundings, name))
    ]
    if not names:
        raise InputError(
            "There is no parallel benchmark with an original.",
            fix="Name the translated files, and give their original with --original FILE.",
        )
    return names


def _english_member(surroundings: Surroundings, name: str) -> str | None:
    config = surroundings.config
    parallel_set = (
        config.benchmarks[name].recipe.parallel_set
        if config and name in config.benchmarks
        else None
    )
    members = config.parallel_members(parallel_set) if config and parallel_set else []
    english = [
        member
        for member in members
        if any(
            same_language(surroundings.language_of(member), tag) for tag in ("en", "eng", "English")
        )
    ]
    return english[0] if english and name not in english else None


def original_of(surroundings: Surroundings, subject: Subject) -> Subject | None:
    if subject.recipe.original:
        return surroundings.open_recipe(None, original_recipe(subject.recipe))
    english = _english_member(surroundings, subject.name)
    return surroundings.open(english) if english else None


def paired_texts(
    subject: Subject, original: Subject, key: str | None, field: str | None, limit: int | None
) -> Translation:
    own_field, original_field = main_field(subject, field), main_field(original, field)
    rows = matching_rows(subject, original, key or subject.recipe.parallel)
    all_pairs = [
        (text_in(subject.rows[row], own_field), text_in(original.rows[other], original_field))
        for row, other in rows.items()
    ]
    # A paragraph that several questions share would make the interval too narrow.
    pairs = list(dict.fromkeys(pair for pair in all_pairs if all(map(str.strip, pair))))
    if not pairs:
        raise InputError(
            f"No item has text both here and in {original.name}.",
            place=subject.name,
            fix="Check the files, and --parallel and --field if you gave them.",
        )
    if len(pairs) < len(subject.rows):
        note(
            f"{subject.name}: left out {count(len(subject.rows) - len(pairs), 'item')}, as empty, "
            "repeated or without an original."
        )
    note(f"{subject.name}: comparing its {own_field} with the {original_field} of {original.name}.")
    return Translation(subject, pairs[:limit])


def measure_parity(
    translation: Translation, counter: TokenCounter, model: CausalModel | None
) -> ParityMeasurement:
    subject = translation.subject
    texts, originals = (list(side) for side in zip(*translation.pairs, strict=True))
    tokens, original_tokens = counter.count(texts), counter.count(originals)
    if tokens.unknown > _MANY_UNKNOWN * tokens.tokens:
        warn(
            f"{subject.name}: {tokens.unknown / tokens.tokens:.0%} of the tokens are unknown to "
            f"{counter.name}. They hide text, so its parity looks better than it is."
        )
    nlls = [each.nll for each in model.likelihoods([*texts, *originals])] if model else []
    return ParityMeasurement(
        name=subject.name,
        language=subject.language,
        model=counter.name,
        revision=counter.revision,
        source=subject.identity,
        items=len(texts),
        nlls=nlls[: len(texts)],
        original_nlls=nlls[len(texts) :],
        tokens=tokens.tokens,
        original_tokens=original_tokens.tokens,
        unknown_tokens=tokens.unknown,
        characters=sum(map(len, texts)),
        words=sum(len(text.split()) for text in texts) if _has_spaces(texts) else None,
    )


def _has_spaces(texts: Sequence[str]) -> bool:
    text = "".join(texts)
    return len(regex.findall(NO_SPACES, text)) < len(regex.findall(r"[\p{L}\p{M}]", text)) / 2
