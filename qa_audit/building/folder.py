"""The folder that `build` writes: the splits' files, and a card with their items and tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from qa_audit.building.formats import FORMATS, BuildFormat
from qa_audit.building.splits import TEST, VALIDATION, Finished, paragraph_count
from qa_audit.model.building.tokens import tokenise
from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import note
from qa_audit.model.version import __version__
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import write_bytes

CARD = "README.md"
_OUR_CARD = "<!-- Written by qa-audit build, which replaces this file. -->"
_ENDINGS = {".jsonl", *(each.ending for each in FORMATS.values() if each.ending)}
_DATA_FILES = [split + ending for split in (VALIDATION, TEST) for ending in sorted(_ENDINGS)]


@dataclass(frozen=True)
class SplitSize:
    name: str
    items: int
    paragraphs: int
    # The tokens of the items' texts and questions, as the CoNLL file would have them.
    tokens: int
    # The marked entities, or the answers.
    spans: int

    @classmethod
    def of(cls, name: str, items: Sequence[Finished]) -> "SplitSize":
        questions = [item.question for item in items if item.question]
        tokens = sum(len(tokenise(item.text.text, item.text.tokens, item.spans)) for item in items)
        tokens += sum(len(tokenise(question.text)) for question in questions)
        spans = sum(len(item.spans) for item in items) + sum(bool(q.answer) for q in questions)
        return cls(name, len(items), paragraph_count(items), tokens, spans)


def card_text(build_format: BuildFormat, sizes: Sequence[SplitSize], description: str) -> str:
    """Return a dataset card, whose header tells `datasets` what to load."""
    data_files = [{"split": size.name, "path": f"{size.name}.jsonl"} for size in sizes]
    header = {
        "configs": [{"config_name": "default", "data_files": data_files}],
        "dataset_info": {"features": build_format.features},
    }
    lines = [
        f"---\n{yaml.safe_dump(header, sort_keys=False)}---",
        _OUR_CARD,
        "",
        f"{description} Built with qa-audit {__version__}.",
        "",
        "| Split | Items | Paragraphs | Tokens | Spans |",
        "|---|---:|---:|---:|---:|",
        *(
            f"| {s.name} | {s.items:,} | {s.paragraphs:,} | {s.tokens:,} | {s.spans:,} |"
            for s in sizes
        ),
    ]
    return "\n".join(lines) + "\n"


def write_folder(
    workspace: Workspace, config: Config, folder: Path, files: Mapping[str, bytes]
) -> None:
    """Write the files, and delete those of an earlier build that this one lacks."""
    if folder.is_file():
        raise InputError(
            "This is a file, but `build` writes a folder.",
            place=folder,
            fix="Give another --output.",
        )
    existing = [name for name in (CARD, *_DATA_FILES) if (folder / name).exists()]
    card = folder / CARD
    if existing and not (card.is_file() and _OUR_CARD.encode() in card.read_bytes()):
        raise InputError(
            f"This folder has {listing(existing)}, which `build` did not write.",
            place=folder,
            fix="Give another --output.",
        )
    changes = any(
        files.get(name) != (folder / name).read_bytes() for name in existing if name != CARD
    )
    audits = [
        name
        for name, settings in config.benchmarks.items()
        if (workspace.root / (settings.recipe.source or "")).resolve()
        in (folder, *(folder / file for file in existing))
    ]
    if changes and audits:
        raise InputError(
            f"This is the source of {listing(audits)}, and the new build would differ from it.",
            place=folder,
            fix="Give the new build another --output.",
        )
    # The card is first, so that a folder that is half written is known to be ours.
    for name in sorted(files, key=lambda name: name != CARD):
        write_bytes(folder / name, files[name])
    if outdated := sorted(set(existing) - files.keys()):
        note(f"Deleted {listing(outdated)} of the earlier build. To keep two, give --output.")
    for name in outdated:
        (folder / name).unlink()
