"""Keeping what somebody changed in an earlier copy, before `clean` writes the next."""

import shutil
from pathlib import Path

from qa_audit.model.notices import warn
from qa_audit.readers.benchmarks.shards import copy_hash
from qa_audit.workspace.copies import read_copies
from qa_audit.workspace.paths import Workspace


def keep_edited_copy(workspace: Workspace, benchmark: str, target: Path) -> None:
    copies = read_copies(workspace, benchmark)
    if copies is None or not target.exists():
        return
    content_hash = copy_hash(target)
    if content_hash in copies.sha256:
        return
    kept = target.with_name(f"edited-{content_hash[:6]}-{target.name}")
    if target.is_dir():
        shutil.copytree(target, kept, dirs_exist_ok=True)
    else:
        shutil.copyfile(target, kept)
    warn(
        f"{target} was edited after it was written, so it is kept as {kept}. To get those edits "
        "into every new copy, give them to `qa-audit fix --from FILE`."
    )
