"""`verify`: check that the stored samples and ratings give what analysis/ holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qa_audit.audit.findings import stored_findings
from qa_audit.audit.load import Audit
from qa_audit.audit.results import current_results
from qa_audit.audit.source_check import check_sources
from qa_audit.catalogue.build import stored_coverage
from qa_audit.model.errors import InputError
from qa_audit.model.notices import note
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.results import Results
from qa_audit.model.parameters import Parameters
from qa_audit.model.python_messages import python_api
from qa_audit.publishing.differences import (
    first_file_mismatch,
    json_mismatches,
    release_of,
    signed_files,
    stale_files,
    without_release,
)
from qa_audit.publishing.files import FORMATS
from qa_audit.publishing.outputs import export_files
from qa_audit.publishing.paper import FIGURE_FILES
from qa_audit.workspace.analysis import results_path, stored_results
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.contents import CONTENTS, Contents
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import log_path

# The `place` of a changed source starts with this, and a deleted file is `stored` as this.
SOURCE_OF = "the source of "
DELETED = "absent"


@dataclass(frozen=True)
class Difference:
    """A place where a file in analysis/ differs from what was computed again."""

    file: str
    place: str
    stored: str
    computed: str


@dataclass(frozen=True)
class VerifyResult(Record):
    """Whether analysis/ is up to date, which files were checked, and where they differ."""

    ok: bool
    signature: str
    files: tuple[str, ...]
    differences: tuple[Difference, ...]
    # The benchmarks' sources that were checked.
    sources: tuple[str, ...] = ()


@python_api
def verify(*, sources: bool = False, workspace: str | Path | None = None) -> VerifyResult:
    """Compute the results again, and compare them with results.json and the exported files.

    Nothing is written. Figures, and files that another release of qa-audit exported, are checked
    by their signatures only.

    Args:
        sources: Also check that each benchmark's source is still what was sampled. This works
            before there are any ratings, too.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        Whether everything matches (`ok`), the files that were checked, and the differences.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.verify()
        >>> result.ok, result.differences
        (True, ())
    """
    space = Workspace.open(workspace)
    config = read_config(space)
    if not sources:
        return _verify_analysis(space, config)
    checked = check_sources(space, config)
    is_rated = any(log_path(space, name).exists() for name in config.benchmarks)
    needs_results = not checked or (is_rated and not any(each.change for each in checked))
    if needs_results or results_path(space).exists() or Contents(space).missing_files:
        result = _verify_analysis(space, config)
    else:
        note("There are no results yet, so only the sources are checked.")
        result = VerifyResult(ok=True, signature="", files=(), differences=())
    changes = tuple(
        Difference(each.location, f"{SOURCE_OF}{each.benchmark}", "what was sampled", each.change)
        for each in checked
        if each.change
    )
    return replace(
        result,
        ok=result.ok and not changes,
        differences=changes + result.differences,
        sources=tuple(dict.fromkeys(each.location for each in checked)),
    )


def _verify_analysis(space: Workspace, config: Config) -> VerifyResult:
    stored = stored_results(space)
    is_audit = stored or config.audited or (config.benchmarks and not any(signed_files(space)))
    results, audits = current_results(space, config) if is_audit else (None, [])
    verification = _compare_files(space, config, stored, results, audits)
    if verification.ok or not (results and any(row.release for row in results.benchmarks)):
        return verification
    # A file from before `clean` does not describe the copy, but nothing in it is wrong.
    without_copies = tuple(replace(row, release=None) for row in results.benchmarks)
    earlier = _compare_files(
        space, config, stored, replace(results, benchmarks=without_copies), audits
    )
    wrong_files = {difference.file for difference in earlier.differences}
    differences = tuple(each for each in verification.differences if each.file in wrong_files)
    if not differences:
        note("Some files do not describe the cleaned copy yet. `qa-audit export` adds that.")
    return replace(verification, ok=not differences, differences=differences)


def _compare_files(
    space: Workspace,
    config: Config,
    stored: tuple[dict[str, Any], Parameters] | None,
    results: Results | None,
    audits: Sequence[Audit],
) -> VerifyResult:
    coverage = stored_coverage(space, config, results)
    findings = stored_findings(space, config)
    signature_by_file = dict(signed_files(space))
    contents = Contents(space)
    missing_names = contents.missing_files
    differences = [Difference(name, "the file", DELETED, "present") for name in missing_names]
    if not stored and not ((coverage or findings) and signature_by_file):
        if differences:
            return VerifyResult(ok=False, signature="", files=(), differences=tuple(differences))
        raise InputError(
            "There are no results to verify.",
            place=results_path(space),
            fix="Run `qa-audit score` first.",
        )

    signatures = [results.signature] if stored and results else []
    signatures += [record.signature for record in (coverage, findings) if record]
    stored_signatures = [str(stored[0]["signature"])] if stored else signature_by_file.values()
    same_release = set(map(release_of, stored_signatures)) == {release_of(signatures[0])}

    checked_names = {CONTENTS} if (space.analysis / CONTENTS).is_file() else set()
    if stored and results:
        checked_names.add("results.json")
        differences += _results_differences(stored[0], results.to_dict(), same_release)
    figure_names = {
        name
        for name in (*FIGURE_FILES, *signature_by_file)
        if name.startswith("figures/") and (space.analysis / name).is_file()
    }
    wrong_signatures = _signature_differences(signature_by_file, figure_names, signatures)
    differences += wrong_signatures

    if same_release:
        checked_names |= figure_names
        stale_names = {difference.file for difference in wrong_signatures}
        for name in sorted(figure_names.intersection(contents.edited_files) - stale_names):
            differences.append(Difference(name, "content", "a changed figure", "the exported one"))
        # Only a card is written without the list.
        is_exported = any(
            not name.startswith("cards/") for name in signature_by_file.keys() - stale_names
        )
        if is_exported and CONTENTS not in checked_names:
            differences.append(Difference(CONTENTS, "the file", DELETED, "present"))
        files = export_files(
            space, config, results, audits, coverage, findings, FORMATS, for_comparison=True
        )
        for name, content in files:
            path = space.analysis / name
            if path.is_file() and name not in stale_names:
                checked_names.add(name)
                if mismatch := first_file_mismatch(path, content):
                    differences.append(Difference(name, *mismatch))
    else:
        note(
            "Another release of qa-audit wrote these files, so only the signatures of the "
            "exported files are checked, and not their content."
        )
    return VerifyResult(
        ok=not differences,
        signature=signatures[0],
        files=tuple(sorted(checked_names)),
        differences=tuple(differences),
    )


def _results_differences(
    stored: dict[str, Any], computed: dict[str, Any], same_release: bool
) -> Iterator[Difference]:
    for mismatch in json_mismatches(stored, computed):
        yield Difference("results.json", *mismatch)
    # An earlier release may have written fewer keys. If this one wrote the file, none may be
    # missing, and comparing the other way round finds those that are.
    if same_release:
        for place, computed_value, stored_value in json_mismatches(computed, stored):
            if stored_value == "null" and computed_value != "null":
                yield Difference("results.json", place, "nothing", computed_value)


def _signature_differences(
    signature_by_file: Mapping[str, str], figure_names: set[str], signatures: Sequence[str]
) -> list[Difference]:
    """List the files whose signature is out of date, and the figures that have none."""
    wrong_signatures = stale_files(signature_by_file, signatures)
    for name in sorted(figure_names - signature_by_file.keys()):
        wrong_signatures[name] = "none"
    differences = []
    for name, signature in wrong_signatures.items():
        kind = f"|{signature.partition(':')[0]}:"
        expected = next((each for each in signatures if kind in each), signatures[0])
        differences.append(Difference(name, "signature", signature, without_release(expected)))
    return differences
