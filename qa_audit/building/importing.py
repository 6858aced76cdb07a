"""Adding spans that were marked elsewhere to a benchmark that is being built."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.building.draft_set import DraftSet, read_draft_set
from qa_audit.model.building import SPANS
from qa_audit.model.building.questions import DECLINED, GIVEN
from qa_audit.model.building.spans import MarkedText, Span
from qa_audit.model.errors import InputError, count, listing, shorten
from qa_audit.model.items import digest
from qa_audit.model.log import IMPORT_ORIGIN, RATED, Entry, current_ratings, time_after
from qa_audit.model.notices import warn
from qa_audit.readers.spans.read import SpanOptions, read_spans
from qa_audit.tasks.spans import MARKING
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import append_log
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class ImportedSpans:
    name: str
    items: int
    raters: int
    answers: int
    added: int
    revised: int


def import_spans(
    workspace: Workspace, name: str | None, paths: Sequence[Path], options: SpanOptions
) -> ImportedSpans:
    with workspace.locked():
        config = read_config(workspace)
        draft = read_draft_set(workspace, config, _benchmark_for_spans(config, name))
        benchmarks = read_spans(paths, replace(options, tags=draft.settings.tags))
        items = _matched(draft, [item for each in benchmarks.values() for item in each])
        log = draft.logs[MARKING]
        current = {(entry.item, entry.rater): entry for entry in current_ratings(log)}
        names = _rater_names(
            Roster(workspace), items, has_pulled=any(not e.was_imported for e in log)
        )
        at = time_after(entry.at for entry in log)
        entries = [
            Entry(
                item=item.key,
                rater=names[rater],
                label=GIVEN if spans else DECLINED,
                status=RATED,
                origin=IMPORT_ORIGIN + names[rater],
                at=at,
                spans=tuple(sorted(spans)),
            )
            for item in items
            for rater, spans in item.spans.items()
        ]
        added = [entry for entry in entries if (entry.item, entry.rater) not in current]
        revised = [e for e in entries if current.get((e.item, e.rater), e).spans != e.spans]
        append_log(workspace, draft.name, added + revised, MARKING.log_file)
    return ImportedSpans(draft.name, len(items), len(names), len(entries), len(added), len(revised))


def _benchmark_for_spans(config: Config, name: str | None) -> str:
    names = [each for each, task in config.being_built.items() if task == SPANS]
    if name in names or (name is None and len(names) == 1):
        return name or names[0]
    if names:
        raise InputError(
            f"The benchmarks with the task spans are {listing(names)}.",
            fix="Choose one of them with --name.",
        )
    raise InputError(
        "The workspace has no benchmark with the task spans, to which these could be added.",
        fix="Run `qa-audit sample FILE --task spans --tags A,B --all` on the texts first.",
    )


def _rater_names(
    roster: Roster, items: Sequence[MarkedText], *, has_pulled: bool
) -> dict[str, str]:
    """Return the name to store for each annotator. An email address never reaches the log."""
    raters = sorted({rater for item in items for rater in item.spans})
    if has_pulled and any(rater.startswith("user-") for rater in raters):
        raise InputError(
            "The export names its annotators only by number. They may be people whose work was "
            "pulled already, and who would then agree with themselves.",
            fix="Use `qa-audit pull` for this workspace's own projects. For another server's, "
            "give a file for each annotator, named after them, with --per-rater.",
        )
    names = {
        rater: roster.name_of(rater) or f"user-{digest([roster.workspace_id, rater])[:6]}"
        for rater in raters
        if "@" in rater
    }
    return {rater: names.get(rater, rater) for rater in raters}


def _matched(draft: DraftSet, items: Sequence[MarkedText]) -> list[MarkedText]:
    """Return the sampled items with the files' spans. Texts match if they differ only in spaces."""
    sampled: dict[str, list[MarkedText]] = {}
    for item in sorted(draft.sample.items, key=lambda item: item.row):
        text = draft.texts[item.item_id]
        sampled.setdefault("".join(text.text.split()), []).append(text)
    in_files: dict[str, list[MarkedText]] = {}
    for marked in items:
        in_files.setdefault("".join(marked.text.split()), []).append(marked)
    matched: list[MarkedText] = []
    for letters in sampled.keys() & in_files.keys():
        targets, copies = sampled[letters], in_files[letters]
        are_alike = all(copy.spans == copies[0].spans for copy in copies)
        if len(copies) > len(targets) and not are_alike:
            raise InputError(
                f"The files have “{shorten(copies[0].text)}” {len(copies)} times with different "
                f"spans, but the sample has it {count(len(targets), 'time')}.",
                fix="Remove the extra copies from the files, or sample every text with --all.",
            )
        matched += map(_moved, copies, targets)
    if not matched:
        raise InputError(
            f"None of the texts in the files is in the sample of {draft.name}.",
            fix="Check that these are the right files.",
        )
    if len(matched) < len(items):
        lacking = [copies[0].text for key, copies in in_files.items() if key not in sampled]
        example = f", such as “{shorten(lacking[0])}”" if lacking else ""
        warn(f"Left out {count(len(items) - len(matched), 'text')} that the sample lacks{example}.")
    return sorted(matched, key=lambda item: item.key)


def _moved(marked: MarkedText, target: MarkedText) -> MarkedText:
    """Carry spans over to the same text with other spaces."""
    old_offsets, new_offsets = (
        [offset for offset, character in enumerate(each.text) if not character.isspace()]
        for each in (marked, target)
    )
    new_offset = dict(zip(old_offsets, new_offsets, strict=True))

    def move(span: Span) -> Span:
        start, end = new_offset[span.start], new_offset[span.end - 1] + 1
        return Span(start, end, span.tag, target.text[start:end])

    return replace(
        target, spans={r: frozenset(map(move, spans)) for r, spans in marked.spans.items()}
    )
