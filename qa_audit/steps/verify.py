"""`verify`: recompute analysis/ from the stored samples and ratings. It writes nothing."""

from dataclasses import dataclass
from pathlib import Path

from qa_audit.model.errors import InputError
from qa_audit.model.notices import note
from qa_audit.model.record import Record
from qa_audit.steps.cataloguing import stored_coverage
from qa_audit.steps.comparing import file_difference, record_differences, signed_files, unversioned
from qa_audit.steps.outputs import outputs
from qa_audit.steps.publication import FIGURES, FORMATS
from qa_audit.steps.scoring import score_workspace
from qa_audit.workspace.analysis import results_path, stored_results
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace


@dataclass(frozen=True)
class Difference:
    file: str
    place: str
    stored: str
    computed: str


@dataclass(frozen=True)
class Verified(Record):
    ok: bool
    signature: str
    files: tuple[str, ...]
    differences: tuple[Difference, ...]


def verify(*, workspace: str | Path | None = None) -> Verified:
    """Compare results.json, and whatever was exported, with a fresh computation."""
    space = Workspace.open(workspace)
    config, stored = read_config(space), stored_results(space)
    if stored is None:
        raise InputError(
            "There are no results to verify.",
            place=results_path(space),
            fix="Run `qa-audit score`.",
        )
    record, parameters = stored
    results, audits = score_workspace(space, config, parameters)
    differences = [
        Difference("results.json", *d) for d in record_differences(record, results.to_dict())
    ]
    signed, wanted = dict(signed_files(space)), unversioned(results.signature)
    faulty = {name: own for name, own in signed.items() if own != wanted}
    figures = {name for name in FIGURES if (space.analysis / name).is_file()}
    faulty |= dict.fromkeys(sorted(figures - signed.keys()), "none")
    differences += [Difference(name, "signature", own, wanted) for name, own in faulty.items()]
    checked = {"results.json", *figures}
    if str(record["signature"]).partition("|")[0] != results.signature.partition("|")[0]:
        note("Another release wrote these files, so the exports are checked by signature only.")
        return Verified(not differences, results.signature, ("results.json",), tuple(differences))
    # A later release may add keys, but this one wrote them all.
    lost = record_differences(results.to_dict(), record)
    differences += [
        Difference("results.json", at, "nothing", own)
        for at, own, old in lost
        if old == "null" and own != "null"
    ]
    coverage = stored_coverage(space, config, results)
    for name, content in outputs(space, config, (results, audits), coverage, FORMATS, draw=False):
        path = space.analysis / name
        if path.is_file() and name not in faulty:
            checked.add(name)
            found = file_difference(path, content) if content else ("the file", "present", "absent")
            differences += [Difference(name, *found)] if found else []
    return Verified(not differences, results.signature, tuple(sorted(checked)), tuple(differences))
