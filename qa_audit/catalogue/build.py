"""Builds the coverage record from a catalogue and a workspace's audits."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from qa_audit.catalogue.audits import attach_audits
from qa_audit.catalogue.counts import count_coverage
from qa_audit.catalogue.extracted import Extracted, extracted_rows
from qa_audit.catalogue.languages.index import language_index
from qa_audit.catalogue.pairs import merge_rows
from qa_audit.model.catalogue import (
    CatalogueRow,
    Language,
    read_judgements,
    split_languages,
    split_names,
)
from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import digest
from qa_audit.model.outcomes.coverage import Coverage, Pair
from qa_audit.model.outcomes.results import Results
from qa_audit.model.scale import DEFAULT_SCALE
from qa_audit.model.version import __version__
from qa_audit.workspace.catalogue import Catalogue, read_stored_catalogue
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG, Workspace


def benchmark_rows(config: Config, *names: str) -> list[CatalogueRow]:
    """Return catalogue rows for the named benchmarks of a workspace, or for all but pilots."""
    return [
        row for name in names or config.main_benchmarks for row in _rows_of_benchmark(config, name)
    ]


def resolve_languages(catalogue: Catalogue, rows: Sequence[CatalogueRow]) -> Catalogue:
    """Return the catalogue with the languages of `rows` looked up and added.

    The list of all languages is slow to load, so it is loaded only if a row has a new language.
    """
    tags = dict(catalogue.tags)
    languages = dict(catalogue.languages)
    errors: dict[str, InputError] = {}
    for row in rows:
        if not row.language or row.language in tags or row.language in errors:
            continue
        index = language_index()
        try:
            code, script = index.resolve(row.language, row.place)
        except InputError as error:
            errors[row.language] = error
            continue
        if catalogue.macrolanguages:
            code = index.languages[code].macrolanguage or code
        tags[row.language] = (code, script)
        languages.setdefault(code, index.languages[code])
    if errors:
        raise _combine_errors(errors)
    return replace(catalogue, tags=tags, languages=languages)


def stored_coverage(
    workspace: Workspace, config: Config, results: Results | None
) -> Coverage | None:
    """Return the coverage of the catalogue that `coverage` last stored.

    If it has not run, the workspace's benchmarks are the catalogue. The result is then None unless
    the workspace or an `about` table gives a language.
    """
    catalogue = read_stored_catalogue(workspace)
    workspace_rows = benchmark_rows(config)
    if catalogue is None:
        described = (config.benchmarks[name].about for name in config.main_benchmarks)
        if not any(about.get("language", config.language) for about in described):
            return None
        catalogue = Catalogue(rows=None, tags={}, languages={})
    extracted = extracted_rows(workspace, config)
    catalogue = resolve_languages(catalogue, [*workspace_rows, *extracted.rows])
    return build_coverage(catalogue, config, results, extracted)


def build_coverage(
    catalogue: Catalogue, config: Config | None, results: Results | None, extracted: Extracted
) -> Coverage:
    """Count a catalogue whose languages have been resolved, with the audits in `results`."""
    workspace_rows = benchmark_rows(config) if config else []
    rows = [*(catalogue.rows or workspace_rows), *extracted.rows]
    pairs = merge_rows(rows, catalogue.tags, catalogue.languages)
    scale = config.scale if config else DEFAULT_SCALE
    # A scale without an order has no best label, so its audits say nothing about quality.
    if results and scale.ordered:
        audit_languages = {
            row.audit: catalogue.tags[row.language][0]
            for row in workspace_rows
            if row.audit and row.language
        }
        pairs = attach_audits(pairs, rows, results, audit_languages)
    codes = sorted({pair.language for pair in pairs if pair.language})
    languages = {code: catalogue.languages[code] for code in codes}
    coverage = count_coverage(
        pairs,
        languages,
        best_label=scale.labels[-1],
        note=config.note if config else None,
        signature=_signature(pairs, languages, results),
    )
    return replace(coverage, unreviewed=tuple(extracted.unreviewed))


def _rows_of_benchmark(config: Config, name: str) -> list[CatalogueRow]:
    """Return a row for each suite and each language in a benchmark's `about` table.

    The catalogue calls a suite of datasets a benchmark. Unless the table says otherwise, the
    workspace's benchmark is one dataset, in a suite of the same name.
    """
    benchmark = config.benchmarks[name]
    about = benchmark.about
    place = f"{CONFIG}, [benchmarks.{name}.about]"
    judgements = read_judgements({"construction": benchmark.construction or "", **about}, place)
    suites = split_names(about.get("benchmark", "")) or [name]
    languages = split_languages(about.get("language") or config.language_of(name) or "") or [""]
    # An audit of several languages together does not describe any one of them.
    audit = name if len(languages) == 1 else None
    return [
        CatalogueRow(
            benchmark=suite,
            dataset=about.get("dataset", name),
            language=language,
            judgements=judgements,
            audit=audit,
            place=place,
        )
        for suite in suites
        for language in languages
    ]


def _combine_errors(errors: Mapping[str, InputError]) -> InputError:
    """Return the error of the first language, and name the others, so one run shows them all."""
    first_language, *other_languages = errors
    error = errors[first_language]
    if not other_languages:
        return error
    fix = f"{error.fix} These languages also need correcting: {listing(other_languages, 40)}."
    return InputError(error.cause, place=error.place, fix=fix)


def _signature(
    pairs: Sequence[Pair], languages: Mapping[str, Language], results: Results | None
) -> str:
    """Return the line that identifies the catalogue, and the ratings if any audit is counted."""
    pair_values = [asdict(replace(pair, ok=None)) for pair in pairs]
    language_values = [asdict(language) for language in languages.values()]
    signature = f"qa-audit:{__version__}|catalogue:{digest([pair_values, language_values])[:12]}"
    if results and any(pair.ok for pair in pairs):
        ratings_part = results.signature.rpartition("|")[2]
        return f"{signature}|{ratings_part}"
    return signature
