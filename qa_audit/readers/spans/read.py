"""Putting files of spans together: which columns or files are annotators, and which are batches."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.model.building.spans import MarkedText
from qa_audit.model.errors import InputError, Suggestion, count, listing, shorten
from qa_audit.model.notices import warn
from qa_audit.readers.files.text import TextFile, require_file, without_gz
from qa_audit.readers.spans.conll import ConllFile
from qa_audit.readers.spans.label_studio import is_export, read_export


@dataclass(frozen=True)
class SpanOptions:
    """The flags of `score` and `import` that apply to spans."""

    tags: Sequence[str] = ()
    raters: Sequence[str] = ()
    # The key of the text in an export from Label Studio.
    item: str | None = None
    per_rater: bool = False
    pool: bool = False
    encoding: str | None = None


def read_spans(paths: Sequence[Path], options: SpanOptions) -> dict[str, list[MarkedText]]:
    """Return the items that somebody marked, for each benchmark by its name."""
    for path in paths:
        require_file(path)
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("A file is given twice.", fix="Give each file once.")
    files = dict(
        zip(
            _names(paths),
            (TextFile.open(p, options.encoding, judged=False) for p in paths),
            strict=True,
        )
    )
    exports = [name for name, file in files.items() if is_export(file)]
    if exports and len(exports) < len(files):
        raise InputError(
            f"{exports[0]} is an export from Label Studio, but some of the files are CoNLL.",
            fix="Give files of one kind, since the two may split the text differently.",
        )
    benchmarks = _read_exports(files, options) if exports else _read_conll(files, options)
    for name, items in benchmarks.items():
        _check_spellings(name, items)
    return {name: [item for item in items if item.spans] for name, items in benchmarks.items()}


def _names(paths: Sequence[Path]) -> list[str]:
    """Name each file by its stem, or else by its folder, or else by its whole path."""
    for names in ([without_gz(path).stem for path in paths], [path.parent.name for path in paths]):
        if len(set(names)) == len(paths) and all(names):
            return names
    return [path.as_posix() for path in paths]


def _common_name(names: Iterable[str]) -> str:
    return listing(names, 3)


def _read_exports(files: dict[str, TextFile], options: SpanOptions) -> dict[str, list[MarkedText]]:
    """Join the tasks of all projects by their text. A repeated text is matched in its order."""
    if options.raters:
        raise InputError("--raters names columns of a CoNLL file.", fix="Leave it out.")
    copies: dict[str, list[MarkedText]] = {}
    for name, file in files.items():
        items = read_export(file, options.tags, options.item)
        if options.per_rater:
            items = _as_one_rater(name, file.path, items)
        for item in items:
            _add_to_copies(copies.setdefault(item.key, []), item)
    items = [
        replace(item, key=f"{key}-{number}")
        for key, each in copies.items()
        for number, item in enumerate(each)
    ]
    if len(files) > 1 and len({rater for item in items for rater in item.spans}) == 1:
        raise InputError(
            "Every annotation in these files is from the same account.",
            fix="If each person used a Label Studio of their own, say so.",
            suggestions=[Suggestion("If each file is one annotator", ["--per-rater"])],
        )
    if len(items) > len(copies):
        warn(
            f"Somebody marked {count(len(items) - len(copies), 'text')} more than once. Each time "
            "counts as an item of its own."
        )
    return {_common_name(files): items}


def _add_to_copies(copies: list[MarkedText], item: MarkedText) -> None:
    for position, copy in enumerate(copies):
        if copy.spans.keys().isdisjoint(item.spans):
            copies[position] = replace(copy, spans={**copy.spans, **item.spans})
            return
    copies.append(item)


def _as_one_rater(name: str, path: Path, items: Sequence[MarkedText]) -> list[MarkedText]:
    if len({rater for item in items for rater in item.spans}) > 1:
        raise InputError(
            "With --per-rater each file is one annotator, but this file has several.",
            place=path,
            fix="Leave out --per-rater.",
        )
    return [replace(item, spans=dict.fromkeys([name], *item.spans.values())) for item in items]


def _read_conll(files: dict[str, TextFile], options: SpanOptions) -> dict[str, list[MarkedText]]:
    if options.item:
        raise InputError("--item does not apply to a CoNLL file.", fix="Leave it out.")
    conll_files = {name: ConllFile(file) for name, file in files.items()}
    columns = {
        name: file.chosen_columns(options.raters, "--raters") or file.annotator_columns()
        for name, file in conll_files.items()
    }
    single = [name for name in files if len(columns[name]) == 1]
    if len(single) < len(files) and (single or options.per_rater):
        several = next(name for name in files if name not in single)
        raise InputError(
            "This file has several columns of tags, so the files are not one for each annotator.",
            place=files[several].path,
            fix="Choose one column with --raters, as in --raters 2, or give this file alone.",
        )
    if single and not (options.pool and not options.per_rater):
        texts = {
            name: file.marked_texts({name: columns[name][0]}, options.tags)
            for name, file in conll_files.items()
        }
        return {_common_name(files): _side_by_side(conll_files, texts)}
    benchmarks = {
        name: file.marked_texts({file.name_of(c): c for c in columns[name]}, options.tags)
        for name, file in conll_files.items()
    }
    if not options.pool:
        return benchmarks
    pooled = [
        replace(i, key=f"{name} {i.key}") for name, items in benchmarks.items() for i in items
    ]
    return {_common_name(files): pooled}


def _side_by_side(
    files: dict[str, ConllFile], texts: dict[str, list[MarkedText]]
) -> list[MarkedText]:
    """Join the annotators' files by the tokens of their sentences."""
    by_text: dict[tuple[str, int], MarkedText] = {}
    holders: Counter[tuple[str, int]] = Counter()
    near_copies: dict[str, tuple[str, str]] = {}
    for name, items in texts.items():
        occurrences: Counter[str] = Counter()
        for item, sentence in zip(items, files[name].sentences, strict=True):
            key = (item.text, occurrences[item.text])
            occurrences[item.text] += 1
            earlier = by_text.setdefault(key, replace(item, key=f"{len(by_text):09}"))
            by_text[key] = replace(earlier, spans={**earlier.spans, **item.spans})
            holders[key] += 1
            other_name, other_text = near_copies.setdefault(
                item.text.replace(" ", ""), (name, item.text)
            )
            if other_name != name and other_text != item.text and holders[key] == 1:
                raise InputError(
                    f"“{shorten(item.text)}” is split into other tokens than in {other_name}.",
                    place=f"{files[name].path}, line {sentence[0].number}",
                    fix="Give the sentence the same tokens in every file.",
                )
    alone = [text for (text, _), files_with_it in holders.items() if files_with_it == 1]
    if len(files) > 1 and len(alone) == len(holders):
        raise InputError(
            "No sentence is in two of the files, so there is nothing to compare.",
            fix="Give the files of annotators who marked the same sentences.",
        )
    if len(files) > 1 and alone:
        warn(
            f"Only one file has {count(len(alone), 'sentence')}, such as “{shorten(alone[0])}”. "
            "Those say nothing about agreement."
        )
    return list(by_text.values())


def _check_spellings(name: str, items: Sequence[MarkedText]) -> None:
    tags = sorted({span.tag for item in items for spans in item.spans.values() for span in spans})
    spellings = Counter(tag.casefold() for tag in tags)
    if twins := [tag for tag in tags if spellings[tag.casefold()] > 1]:
        raise InputError(
            f"The tags {listing(twins)} differ only in letter case, and would count as different.",
            place=name,
            fix="Use one spelling for each tag.",
        )
