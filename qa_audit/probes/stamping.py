"""Making the watermarked versions of STAMP (Rastogi et al. 2025), of which one is published."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.inference.generation.base import MALFORMED, Generator, Reply, Request
from qa_audit.model.errors import InputError, count
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields, digest
from qa_audit.model.notices import note
from qa_audit.probes.chatter import reworded_texts
from qa_audit.probes.subjects import Subject
from qa_audit.probes.versions import PUBLIC, VERSIONS_FILE
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.records import json_lines, read_record, read_record_lines, write_record
from qa_audit.workspace.storage import write_bytes

PROMPT = (
    "Rephrase the text below in its own language. Keep its meaning, its names and its numbers. "
    "Do not answer it. Reply with the rephrased text only.\n\nText: {text}\n\nRephrased text:"
)
CUT_OFF = "with a reply that was cut off"
# transformers multiplies a key by a token's number, and the product must fit in 64 bits.
_LARGEST_KEY = 2**31


@dataclass(frozen=True)
class _Keys:
    # A hash of the texts and the model, which tells another stamp from a run that goes on.
    basis: str
    # The first is the public version's. All are drawn in the same way, so none is special.
    keys: list[int]


@dataclass(frozen=True)
class _Outcome:
    revision: str | None
    gaps: dict[str, int]


@dataclass(frozen=True)
class Stamp:
    path: Path
    # Each row's versions, with the public one first.
    versions: dict[int, list[str]]
    revision: str | None
    gaps: dict[str, int]


def make_stamp(
    workspace: Workspace,
    name: str,
    texts: dict[int, str],
    generator: Generator,
    version_count: int,
    max_tokens: int,
) -> Stamp:
    """Write the versions into the private folder. Versions that exist are never replaced."""
    folder = workspace.private() / "stamps" / folder_name(name)
    path, outcome_path = folder / VERSIONS_FILE, folder / "outcome.json"
    basis = digest([texts, generator.name, generator.can_watermark, version_count])
    keys = _keys_in(folder, basis, version_count, is_finished=path.exists())
    if not path.exists():
        prompts = [PROMPT.format(text=text) for text in texts.values()]
        replies = []
        for number, key in enumerate(keys, 1):
            note(f"Writing version {number} of {version_count}.")
            # An endpoint sees the seed, so it must not be the key.
            seed = int(digest(key)[:7], 16)
            request = Request(max_tokens, seed, key if generator.can_watermark else None)
            answered = generator.replies(prompts, request)
            reworded = reworded_texts([reply.text for reply in answered], list(texts.values()))
            replies.append([replace(r, text=t) for r, t in zip(answered, reworded, strict=True)])
        lines, gaps = _complete_rows(dict(zip(texts, zip(*replies, strict=True), strict=True)))
        write_record(outcome_path, _Outcome(generator.revision, gaps), private=True)
        write_bytes(path, json_lines(lines), private=True)
    outcome = read_record(outcome_path, _Outcome)
    rows = (row for _, row in read_record_lines(path, Fields, versioned=False))
    versions = {row["row"]: [text for key, text in row.items() if key != "row"] for row in rows}
    return Stamp(path, versions, outcome.revision, outcome.gaps)


def _keys_in(folder: Path, basis: str, version_count: int, *, is_finished: bool) -> list[int]:
    path = folder / "keys.json"
    stored = read_record(path, _Keys) if path.exists() else None
    if stored and stored.basis == basis:
        return stored.keys
    if is_finished:
        raise InputError(
            "There are versions under this name, from other texts or settings. If one of them was "
            "published, the test needs the others.",
            place=folder,
            fix="Give the new stamp another --name.",
        )
    keys = secrets.SystemRandom().sample(range(1, _LARGEST_KEY), version_count)
    write_record(path, _Keys(basis, keys), private=True)
    return keys


def _complete_rows(replies: dict[int, Sequence[Reply]]) -> tuple[list[Fields], dict[str, int]]:
    """Leave out an item if any of its versions failed, so that all versions are treated alike."""
    lines = []
    gaps: Counter[str] = Counter()
    for row, versions in replies.items():
        if gap := next(filter(None, map(_gap_of, versions)), None):
            gaps[gap] += 1
            continue
        private = {f"private_{n}": reply.text for n, reply in enumerate(versions[1:], 1)}
        lines.append({"row": row, PUBLIC: versions[0].text, **private})
    if not lines:
        reasons = ", ".join(f"{count(number, 'item')} {gap}" for gap, number in gaps.items())
        raise InputError(
            f"No item could be rephrased in every version: {reasons}.",
            fix="Choose a model that follows instructions, or raise --max-tokens.",
        )
    return lines, dict(gaps)


def _gap_of(reply: Reply) -> str | None:
    if reply.gap:
        return reply.gap
    if reply.is_cut_off:
        return CUT_OFF
    return None if reply.text else MALFORMED


def texts_to_stamp(subject: Subject, column: str) -> dict[int, str]:
    values = {row: fields.get(column) for row, fields in subject.rows.items()}
    if not all(value is None or isinstance(value, str) for value in values.values()) or not any(
        values.values()
    ):
        raise InputError(
            f"{column} is not a column of plain text.",
            place=subject.name,
            fix="Name the column to rephrase with --field.",
        )
    layout = subject.layout
    if column in (layout.answer, *layout.options) or (
        column in layout.context and layout.answer_start
    ):
        raise InputError(
            f"Rephrasing {column} would part the items from their answers.",
            place=subject.name,
            fix="Give --field the column of questions.",
        )
    return {row: text for row, value in values.items() if (text := as_text(value)).strip()}
