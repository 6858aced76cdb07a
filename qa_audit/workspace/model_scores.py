"""Stores the model results that `impact` last used in projects/<benchmark>/model-scores.json."""

import json
from dataclasses import asdict

from qa_audit.model.outcomes.impact import ModelScores
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.records import keep_unknown_keys, read_record
from qa_audit.workspace.storage import encode, write_bytes

MODEL_SCORES = "model-scores.json"


def write_model_scores(workspace: Workspace, benchmark: str, scores: ModelScores) -> None:
    """Store the scores with a line for each item. Indented JSON would take one for each number."""
    path = workspace.projects(benchmark) / MODEL_SCORES
    values = keep_unknown_keys(path, asdict(scores), ModelScores)
    for key in ("rescored", "encoder"):
        if not values[key]:
            del values[key]
    item_lines = ",\n".join(
        f"    {_one_line(item)}: {_one_line(counts)}"
        for item, counts in values.pop("counts").items()
    )
    other_lines = "".join(
        f"  {_one_line(key)}: {_one_line(value)},\n" for key, value in values.items()
    )
    write_bytes(path, encode(f'{{\n{other_lines}  "counts": {{\n{item_lines}\n  }}\n}}\n'))


def read_model_scores(workspace: Workspace, benchmark: str) -> ModelScores | None:
    """Return a benchmark's stored model scores, or None if `impact` has not run on it."""
    path = workspace.projects(benchmark) / MODEL_SCORES
    return read_record(path, ModelScores) if path.exists() else None


def _one_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
