"""Writes a report of each pilot for the coordinator, outside the files for a paper."""

from dataclasses import replace

from qa_audit.audit.load import stored_audit
from qa_audit.audit.results import results_of, scale_for
from qa_audit.model.errors import listing
from qa_audit.model.notices import note
from qa_audit.model.outcomes.results import Results
from qa_audit.publishing.paper import Publication
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import PRIVATE, Workspace, path_named_after
from qa_audit.workspace.storage import encode, write_bytes


def write_pilot_reports(workspace: Workspace, config: Config, results: Results) -> None:
    """Write a page with each pilot's disputed items and comments, to revise the guidelines by."""
    parameters = replace(results.parameters, overall=False)
    file_names = []
    for pilot in results.pilots:
        if pilot.items:
            audits = [stored_audit(workspace, config, pilot.name, scale_for(config, parameters))]
            remark = "This is a pilot. It stays out of the paper's results."
            own_results = results_of(audits, parameters, remark, config.fast_seconds)
            page = Publication(own_results, audits, config, workspace).report_page(drawings=())
            path = path_named_after(workspace.private() / "pilots", pilot.name, ".html")
            write_bytes(path, encode(page), private=True)
            file_names.append(path.name)
    if file_names:
        note(
            f"The pilots' disputed items and comments are in {PRIVATE}/pilots/: "
            f"{listing(file_names)}."
        )
