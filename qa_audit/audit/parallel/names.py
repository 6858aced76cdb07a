"""Naming the benchmarks of a parallel set, and finding their languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePosixPath

from qa_audit.audit.drawing.recipes import (
    PILOT_ENDING,
    benchmark_name,
    stored_recipes,
)
from qa_audit.audit.sources import default_name
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.languages import check_language, same_language, script_of
from qa_audit.workspace.config import Config, Recipe


@dataclass(frozen=True)
class ParallelRequest:
    """What was typed about the set as a whole."""

    name: str | None
    configs: Sequence[str]
    languages: Sequence[str]
    original: str | None
    pilot: bool


@dataclass
class Member:
    recipe: Recipe
    # The name of the stored benchmark that was typed, if one was.
    stored_name: str | None = None
    language: str | None = None
    # The part of its file's name that the other members do not have.
    variant: str = ""


def name_variants(members: Sequence[Member], root: Path) -> str:
    """Note what sets each member's source apart from the others. Return what they start with."""
    sources = [(member.recipe.source or "", member.recipe.config) for member in members]
    first = members[0].recipe
    if first.original and not first.original_language:
        sources.append((first.original, first.original_config))
    names = [config or default_name(location, root) for location, config in sources]
    stem = default_name(sources[0][0], root)
    if len(set(names)) < len(set(sources)):
        # The languages are in folders, as in de/test.jsonl.
        names = [str(PurePosixPath(location).parent) for location, _ in sources]
    elif not first.config and len(set(names)) > 1:
        stem = ""
    words = [re.split(r"(?<=[/._-])", name + ".") for name in names]
    start = _common_start(words)
    end = _common_start([parts[len(start) :][::-1] for parts in words])
    for member, parts in zip(members, words, strict=False):
        member.variant = "".join(parts[len(start) : len(parts) - len(end)]).strip("/._-")
        member.variant = member.variant or member.recipe.config or ""
    if not start and len(members) > 1:
        # The original has a name of its own, as in quiz_de, quiz_fi and english.
        start = _common_start(words[: len(members)])
    folder = (root / sources[0][0]).resolve().parent.name
    return stem or "".join(start).strip("._-") or folder or "parallel"


def choose_languages(members: Sequence[Member], typed: Sequence[str]) -> None:
    unknown = [member for member in members if not member.language]
    if typed and len(unknown) < len(members):
        # The column of languages has used them.
        return
    if typed:
        new_members = [member for member in unknown if not member.stored_name]
        named = new_members if len(typed) == len(new_members) else unknown
        if len(typed) not in (1, len(named)):
            raise InputError(
                f"You gave {count(len(typed), 'language')} for {count(len(named), 'source')}.",
                fix="Repeat --language once for each source, in the same order.",
            )
        for position, member in enumerate(named):
            member.language = check_language(typed[position % len(typed)])
        _refuse_swapped_languages(named)
        return
    unknown = [member for member in unknown if not member.stored_name]
    if unknown and all(member.variant and script_of(member.variant) for member in unknown):
        for member in unknown:
            member.language = check_language(member.variant)


def _refuse_swapped_languages(members: Sequence[Member]) -> None:
    """A shell puts the files of a pattern in its own order, which may not be that of the flags."""
    for member in members:
        fits_another = any(same_language(member.variant, other.language) for other in members)
        if member.variant and fits_another and not same_language(member.variant, member.language):
            raise InputError(
                f"This source is named after {member.variant}, but the order of the flags gives "
                f"it the language {member.language}.",
                place=member.recipe.source,
                fix="Give --language in the order of the sources, or leave it out.",
            )


def member_names(
    members: Sequence[Member], request: ParallelRequest, config: Config, root: Path
) -> list[str]:
    def own_part(member: Member) -> str:
        is_distinct = [other.language for other in members].count(member.language) == 1
        part = member.language if member.language and is_distinct else member.variant
        return part.replace("/", "-")

    if request.name:
        if len(members) == 1:
            return [request.name]
        return [f"{request.name}-{own_part(member)}" for member in members]
    stored = stored_recipes(config)
    defaults = [m.stored_name or benchmark_name(m.recipe, stored, root) for m in members]
    names = []
    for member, name in zip(members, defaults, strict=True):
        if not member.stored_name:
            # The name of a dataset on the hub has its configuration already.
            lacks_config = member.recipe.config and name == default_name(
                member.recipe.source or "", root
            )
            if member.recipe.language_column or lacks_config or defaults.count(name) > 1:
                name = f"{name}-{own_part(member)}"
            if request.pilot:
                name += PILOT_ENDING
        names.append(name)
    if len(set(names)) < len(names):
        raise InputError(
            f"Several sources would have the same name: {listing(names)}.",
            fix="Give each its language with --language, and name the set with --name.",
        )
    return names


def _common_start(lists: Sequence[list[str]]) -> list[str]:
    columns = zip(*lists, strict=False)
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
