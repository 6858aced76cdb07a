"""`export`: write the tables, the figures, the methods paragraph and the report into analysis/."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_audit.audit.findings import stored_findings
from qa_audit.audit.results import current_results
from qa_audit.catalogue.build import stored_coverage
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.publishing.differences import signed_files, stale_files
from qa_audit.publishing.files import FORMATS, ExportFile
from qa_audit.publishing.outputs import export_files, has_ratings
from qa_audit.publishing.paper import people_of
from qa_audit.publishing.rater_table import people_in, read_rater_table
from qa_audit.report.anonymous import assign_pseudonyms, pseudonyms_by_name
from qa_audit.workspace.analysis import results_path, write_results
from qa_audit.workspace.catalogue import read_stored_catalogue
from qa_audit.workspace.config import read_config
from qa_audit.workspace.contents import RESULTS, Contents
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.rater_facts import write_rater_facts
from qa_audit.workspace.storage import write_bytes

_FORMAT_ALIASES = {"tex": "latex", "md": "markdown"}


@dataclass(frozen=True)
class ExportResult(Record):
    """What `export` wrote."""

    signature: str
    folder: str
    # The paths inside `folder`.
    files: tuple[str, ...]
    # The pseudonym for each rater's name. A name that stands for a person in each of several
    # languages has the language in brackets. No exported file holds this key.
    raters: dict[str, str]


@python_api
def export(
    *,
    formats: str | Sequence[str] = (),
    raters: str | Path | None = None,
    workspace: str | Path | None = None,
) -> ExportResult:
    """Write tables, figures, a methods paragraph, an appendix and a report into analysis/.

    If the ratings have changed since the last `score`, they are scored again with the same
    settings. The raters are anonymous in every exported file.

    Args:
        formats: One or more of latex, markdown, csv, xlsx, pdf, png and html. By default, all.
        raters: A private table of the raters' recruitment, pay, consent and demographics. Only
            its totals are stored, for the appendix of this and later exports.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The files that were written, their signature, and each rater's pseudonym.

    Example:
        >>> import qa_audit
        >>> qa_audit.export(formats="csv").files[:2]
        ('ratings.csv', 'tables/agreement.csv')
    """
    chosen_formats = _check_formats(formats)
    space = Workspace.open(workspace)
    with space.locked():
        config = read_config(space)
        was_scored = results_path(space).exists()
        findings = stored_findings(space, config)
        has_other_work = findings or read_stored_catalogue(space)
        is_audit = config.audited or (config.benchmarks and not has_other_work)
        results, audits = current_results(space, config) if is_audit else (None, [])
        coverage = stored_coverage(space, config, results)
        if results and results.pilots and not (has_ratings(audits) or coverage or findings):
            raise InputError(
                "There is nothing to export yet, because pilots stay out of the paper's results.",
                fix="Run `qa-audit score` to see a pilot's results. Export when the main sample "
                "has ratings.",
            )
        if not has_ratings(audits):
            results = None
        signatures = [record.signature for record in (results, coverage, findings) if record]
        if not signatures:
            raise InputError(
                "There are no ratings to export.",
                fix="Run `qa-audit pull` to fetch ratings from the server, or `qa-audit import` "
                "to read them from a file.",
            )
        if raters is not None:
            people = people_in(audits)
            write_rater_facts(space, read_rater_table(space, Path(raters), people))
        if results and write_results(space, results):
            if was_scored:
                note("The results were out of date, so the ratings were scored again.")
            else:
                note("There were no results yet, so the ratings were scored first.")
        progress("Writing tables and figures")
        files = export_files(space, config, results, audits, coverage, findings, chosen_formats)
        written_names, dropped_names = _write_files(space, files)
        contents = Contents(space)
        stale_names = stale_files(dict(signed_files(space)), signatures)
        if set(chosen_formats) == set(FORMATS):
            # The user is told to delete the stale files, so `verify` must not expect them.
            dropped_names += [*contents.missing_files, *stale_names]
        listed_names = [*written_names, RESULTS] if results else written_names
        contents.record_export(listed_names, dropped_names, signatures[0])
        if stale_names and set(chosen_formats) == set(FORMATS):
            warn(
                f"These files are out of date, and `export` does not write them: "
                f"{listing(stale_names)}. They may be of a benchmark that was renamed or removed. "
                "Delete them, or move them out of analysis/."
            )
        elif stale_names:
            warn(
                f"These files are out of date: {listing(stale_names)}. Run `qa-audit export` "
                "without --format to update them."
            )
    return ExportResult(
        signature=signatures[0],
        folder=str(space.analysis),
        files=tuple(sorted(written_names)),
        raters=pseudonyms_by_name(assign_pseudonyms(results, people_of(audits))) if results else {},
    )


def _check_formats(formats: str | Sequence[str]) -> Sequence[str]:
    """Return the formats under their full names, or every format if none is given."""
    names = [_FORMAT_ALIASES.get(name.lower(), name.lower()) for name in as_tuple(formats)]
    for name in names:
        check_choice("--format", name, FORMATS)
    return names or FORMATS


def _write_files(workspace: Workspace, files: Iterable[ExportFile]) -> tuple[list[str], list[str]]:
    """Write the files, and delete those that do not apply. Return the names of both kinds."""
    written_names = []
    deleted_names = []
    for name, content in files:
        if content is None:
            (workspace.analysis / name).unlink(missing_ok=True)
            deleted_names.append(name)
        else:
            write_bytes(workspace.analysis / name, content)
            written_names.append(name)
    return written_names, deleted_names
