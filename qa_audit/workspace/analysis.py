"""Stores the results of the last `score` in analysis/results.json."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from qa_audit.model.errors import InputError
from qa_audit.model.notices import note
from qa_audit.model.outcomes.results import Results
from qa_audit.model.parameters import Parameters
from qa_audit.workspace.git_files import conflict_line
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import keep_unknown_keys, read_known_values, read_record
from qa_audit.workspace.storage import write_json
from qa_audit.workspace.validation import InvalidDataError, Rule, validate

_SIGNATURE = re.compile(rb'^  "signature": "(.*)",\r?$', re.MULTILINE)
_PARAMETERS = re.compile(rb'^  "parameters": (\{.*?^  \})', re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class _StoredResults:
    """What is needed to compute the results again. `verify` checks the rest against those."""

    signature: Annotated[str, Rule("the signature of the results", bool)]
    parameters: Parameters
    benchmarks: Annotated[list[Any], Rule("a list of the results of each benchmark", bool)]


@dataclass(frozen=True)
class _StoredPilotResults(_StoredResults):
    """A workspace with pilots may have no other benchmark yet."""

    benchmarks: list[Any]


def results_path(workspace: Workspace) -> Path:
    return workspace.analysis / "results.json"


def write_results(workspace: Workspace, results: Results) -> bool:
    """Store the results. Return False if the same results were stored already."""
    path = results_path(workspace)
    return write_json(path, keep_unknown_keys(path, results.to_dict(), Results))


def stored_results(workspace: Workspace) -> tuple[dict[str, Any], Parameters] | None:
    """Return the stored results as JSON values and the parameters that they were computed with.

    Unknown keys are left out. The result is None if nothing has been scored yet.
    """
    path = results_path(workspace)
    if not path.exists():
        return None
    content = path.read_bytes()
    signatures = _SIGNATURE.findall(content)
    if len(signatures) > 1 or conflict_line(path, content):
        parameters = _parameters_after_merge(path, content)
        note("analysis/results.json is out of date, because git merged two versions of it.")
        signature = signatures[0].decode(errors="replace") if signatures else ""
        return {"signature": signature, "benchmarks": []}, parameters
    values = read_known_values(path, Results)
    has_pilots = isinstance(values, dict) and values.get("pilots")
    return values, read_record(
        path, _StoredPilotResults if has_pilots else _StoredResults
    ).parameters


def _parameters_after_merge(path: Path, content: bytes) -> Parameters:
    """Return the parameters in a file that mixes two results, if both used the same ones."""
    try:
        (block,) = set(_PARAMETERS.findall(content))
        pairs = json.loads(block, object_pairs_hook=list)
        if len(dict(pairs)) == len(pairs):
            return validate(dict(pairs), Parameters)
    except (ValueError, InvalidDataError):
        pass
    raise InputError(
        "The file has a merge conflict: it mixes results that were scored with different flags.",
        place=path,
        fix="Run `qa-audit score` with the flags that you want. It writes the file again.",
    )
