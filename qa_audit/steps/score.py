"""`score`: agreement and label proportions, for the workspace or for files."""

from collections.abc import Sequence
from pathlib import Path

from qa_audit.model.errors import InputError
from qa_audit.model.items import digest
from qa_audit.model.results import DEFAULT_RESAMPLES, DEFAULT_SEED, Parameters, Results
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.model.version import __version__
from qa_audit.readers.labels import ReadOptions
from qa_audit.readers.ratings import read_ratings
from qa_audit.stats.benchmark import score_benchmark
from qa_audit.steps.arguments import several
from qa_audit.steps.stored_ratings import Audit, stored_audits
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import write_json


def score(
    files: str | Path | Sequence[str | Path] = (),
    *,
    workspace: str | Path | None = None,
    labels: Sequence[str] = (),
    metric: str | None = None,
    ci: str | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    layout: str | None = None,
    item: str | Sequence[str] = (),
    rater: str | None = None,
    value: str | None = None,
    raters: Sequence[str] = (),
) -> Results:
    """Score the workspace and write analysis/results.json, or score files and write nothing."""
    paths = [Path(file) for file in several(files)]
    space = Workspace.find(workspace) if paths and not workspace else Workspace.open(workspace)
    config = read_config(space) if space else None
    scale = Scale(several(labels)) if labels else None
    parameters = Parameters(
        metric or "ordinal",
        ci or "bootstrap",
        DEFAULT_RESAMPLES if resamples is None else resamples,
        seed if seed is not None else config.seed if config else DEFAULT_SEED,
    )
    columns = ReadOptions(
        layout=layout, item=several(item), rater=rater, value=value, raters=several(raters)
    )
    if paths or space is None or config is None:
        known = (config.scale, DEFAULT_SCALE) if config else (DEFAULT_SCALE,)
        options = columns.on(scale, known, needs_order=parameters.metric != "nominal")
        return results_of([Audit(ratings) for ratings in read_ratings(paths, options)], parameters)
    if columns != ReadOptions():
        raise InputError("Flags that name columns or a layout need a file.", fix="Name the file.")
    with space.locked():
        results = results_of(stored_audits(space, config, scale or config.scale), parameters)
        write_json(space.analysis / "results.json", results.to_dict())
    return results


def results_of(audits: Sequence[Audit], parameters: Parameters) -> Results:
    benchmarks = tuple(
        score_benchmark(
            audit.ratings,
            parameters,
            population=audit.sample.manifest.population if audit.sample else None,
            sampled=len(audit.sample.items) if audit.sample else None,
        )
        for audit in audits
    )
    ratings = digest(sorted(audit.ratings.digest() for audit in audits))[:12]
    signature = (
        f"qa-audit:{__version__}|metric:{parameters.metric}|ci:{parameters.ci}"
        f"|resamples:{parameters.resamples}|seed:{parameters.seed}|ratings:{ratings}"
    )
    return Results(signature, parameters, benchmarks)
