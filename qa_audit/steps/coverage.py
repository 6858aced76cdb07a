"""`coverage`: count the datasets of each language, how they were made, and how good they are."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from qa_audit.catalogue.build import benchmark_rows, build_coverage, resolve_languages
from qa_audit.catalogue.extracted import Extracted, extracted_rows
from qa_audit.catalogue.languages import downloads
from qa_audit.catalogue.languages.index import language_index
from qa_audit.catalogue.pairs import CONFLICTING
from qa_audit.catalogue.read import read_catalogue
from qa_audit.catalogue.releases import read_releases
from qa_audit.model.errors import InputError, listing
from qa_audit.model.file_options import FileOptions
from qa_audit.model.lacking_flags import PLAIN_TABLE_ADVICE, ROW_FLAGS, without_flags
from qa_audit.model.notices import note, warn
from qa_audit.model.outcomes.coverage import Coverage
from qa_audit.model.python_messages import python_api
from qa_audit.model.releases import ReleaseTable
from qa_audit.stats.probes.transparency import transparency
from qa_audit.workspace.catalogue import Catalogue, read_stored_catalogue, write_catalogue
from qa_audit.workspace.config import read_config
from qa_audit.workspace.editing import record_setting
from qa_audit.workspace.measurements import write_table
from qa_audit.workspace.paths import CONFIG, Workspace


@python_api
def coverage(
    catalogue: str | Path | None = None,
    *,
    language: str | None = None,
    glottolog: str | Path | None = None,
    resource_classes: str | Path | None = None,
    download: bool = False,
    macrolanguages: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    workspace: str | Path | None = None,
    releases: str | Path | None = None,
) -> Coverage:
    """Count the datasets of each language, how they were made, and how good the audited ones are.

    In a workspace, the catalogue is stored, so that `export` can write its tables and figures.

    Args:
        catalogue: A table with the columns benchmark, dataset, language, task and construction.
            Without it, the workspace's benchmarks are counted.
        language: The language of every benchmark of the workspace that does not name one. It is
            saved in qa-audit.toml.
        glottolog: Glottolog's languages.csv, which gives each language's macroarea.
        resource_classes: The lang2tax.txt of Joshi et al. (2020), which gives each language's
            resource class.
        download: Fetch those two files from their publishers, unless the cache has them.
        macrolanguages: Count each language as its macrolanguage, such as arz as ara.
        sheet: The sheet to read, if the catalogue is a workbook.
        encoding: The catalogue's text encoding, such as "cp1252". By default it is detected.
        delimiter: The character between the catalogue's columns. By default it is detected.
        workspace: The workspace's folder. By default it is the nearest folder, from the current
            one upwards, that has a qa-audit.toml. A catalogue can be counted without one.
        releases: A table of what each model's release discloses, for its transparency score.

    Returns:
        The counts, overall and by language, benchmark, family, script, macroarea and class.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.coverage(language="Icelandic")
        >>> [(language.code, language.summary.datasets) for language in result.by_language]
        [('isl', 3)]
    """
    needs_workspace = workspace or language or (catalogue is None and releases is None)
    space = Workspace.open(workspace) if needs_workspace else Workspace.find(None)
    config = read_config(space) if space else None
    if config and language:
        config = replace(config, language=language)

    options = FileOptions(encoding=encoding, delimiter=delimiter, header=True)
    scores = None
    if releases is not None:
        with without_flags(ROW_FLAGS, PLAIN_TABLE_ADVICE):
            table = ReleaseTable(
                read_releases(Path(releases), options, None if catalogue else sheet)
            )
        scores = transparency(table.releases)
        if space:
            with space.locked():
                write_table(space, table)
        if not (catalogue or language or glottolog or resource_classes or download):
            # The catalogue that the workspace has stays as it is.
            no_catalogue = Catalogue(rows=None, tags={}, languages={})
            return replace(build_coverage(no_catalogue, None, None, Extracted()), releases=scores)

    file_rows = None
    if catalogue is not None:
        with without_flags(ROW_FLAGS, PLAIN_TABLE_ADVICE):
            file_rows = read_catalogue(Path(catalogue), options, sheet)
    workspace_rows = benchmark_rows(config) if config else []
    extracted = extracted_rows(space, config) if space and config else Extracted()
    all_rows = (file_rows or []) + workspace_rows + extracted.rows
    if not (all_rows or extracted.unreviewed):
        raise InputError(
            "The workspace has no benchmarks.",
            fix="Name a catalogue file, or add a benchmark with `qa-audit sample FILE`.",
        )

    if language:
        # Checked here, so that an error names the option and not a benchmark.
        language_index().resolve(language, "--language")
    new_catalogue = resolve_languages(
        Catalogue(rows=file_rows, tags={}, languages={}, macrolanguages=macrolanguages), all_rows
    )
    old_catalogue = read_stored_catalogue(space) if space else None
    for published_file, copy in (
        (downloads.GLOTTOLOG, glottolog),
        (downloads.RESOURCE_CLASSES, resource_classes),
    ):
        facts = published_file.load(copy, download)
        if facts is None:
            facts = _stored_facts(old_catalogue, published_file.field)
            _note_missing_facts(new_catalogue, facts, published_file)
        new_catalogue = _with_facts(new_catalogue, published_file.field, facts)

    results = None
    if space and config and config.audited:
        # The statistics are slow to load, and a catalogue alone does not need them.
        from qa_audit.audit.results import current_results

        results, _ = current_results(space, config)
    result = replace(build_coverage(new_catalogue, config, results, extracted), releases=scores)
    _warn_of_macrolanguages(result, new_catalogue)
    _warn_of_conflicts(result)
    if "language" in result.needs_review and file_rows is None:
        warn(
            "Some benchmarks have no language. Give --language, or set `language` in each "
            f"benchmark's `about` table in {CONFIG}."
        )
    if space:
        with space.locked():
            write_catalogue(space, new_catalogue)
            if language:
                record_setting(space, "language", language)
    return result


def _stored_facts(catalogue: Catalogue | None, field: str) -> dict[str, object]:
    """Return one field of each language, as an earlier run of `coverage` stored it."""
    if catalogue is None:
        return {}
    return {code: getattr(language, field) for code, language in catalogue.languages.items()}


def _note_missing_facts(
    catalogue: Catalogue, facts: Mapping[str, object], published_file: downloads.PublishedFile
) -> None:
    if any(facts.get(code) is None for code in catalogue.languages):
        note(
            f"The {published_file.field.replace('_', ' ')} of some languages is unknown. To add "
            f"it, give {published_file.flag} FILE or --download."
        )


def _with_facts(catalogue: Catalogue, field: str, facts: Mapping[str, Any]) -> Catalogue:
    """Return the catalogue with one field of each language set from `facts`."""
    languages = {}
    for code, language in catalogue.languages.items():
        change: dict[str, Any] = {field: facts.get(code)}
        languages[code] = replace(language, **change)
    return replace(catalogue, languages=languages)


def _warn_of_macrolanguages(result: Coverage, catalogue: Catalogue) -> None:
    codes = {language.code for language in result.by_language}
    members = []
    for code in sorted(codes):
        macrolanguage = catalogue.languages[code].macrolanguage
        if macrolanguage in codes:
            members.append(f"{code} in {macrolanguage}")
    if members:
        warn(
            "These languages are counted separately from the macrolanguages that they belong to: "
            f"{listing(members)}. Give --macrolanguages to count them together."
        )


def _warn_of_conflicts(result: Coverage) -> None:
    conflicts = [
        f"the {field} of {pair.dataset} ({pair.language})"
        for pair in result.pairs
        for field, reason in pair.review.items()
        if reason.startswith(CONFLICTING)
    ]
    if conflicts:
        warn(
            "The catalogue's rows disagree about these facts, so they count as unknown: "
            f"{listing(conflicts, 5)}. Correct the rows so that they agree."
        )
