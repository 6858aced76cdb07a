"""Computing every result from the measurements that models left in a workspace."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TypeVar

from qa_audit.audit.load import stored_audit
from qa_audit.audit.weights import suspects_weights
from qa_audit.model.items import digest
from qa_audit.model.measurements import (
    ContaminationMeasurement,
    JudgeMeasurement,
    Measurement,
    ParityMeasurement,
    RunMeasurement,
    ScoreCell,
    ScoreTable,
)
from qa_audit.model.notices import silenced, warn
from qa_audit.model.outcomes.probes import (
    Findings,
    JudgedBenchmark,
    JudgeResult,
    ParityResult,
    RunResult,
)
from qa_audit.model.releases import ReleaseTable
from qa_audit.model.version import __version__
from qa_audit.workspace.config import Config
from qa_audit.workspace.measurements import has_measurements, read_measurements, read_table
from qa_audit.workspace.model_scores import read_model_scores
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import stored_source

M = TypeVar("M", bound=Measurement)
UNKNOWN_FAMILY = "unknown"


def stored_findings(workspace: Workspace, config: Config) -> Findings | None:
    if not has_measurements(workspace):
        return None
    # A workspace without measurements does not wait for these to load.
    from qa_audit.stats.probes.contamination import contamination_result
    from qa_audit.stats.probes.deviation import deviations
    from qa_audit.stats.probes.transparency import transparency

    runs = current_measurements(workspace, RunMeasurement)
    parity = current_measurements(workspace, ParityMeasurement)
    tests = current_measurements(workspace, ContaminationMeasurement)
    verdicts = current_measurements(workspace, JudgeMeasurement)
    scores = read_table(workspace, ScoreTable)
    releases = read_table(workspace, ReleaseTable)
    findings = Findings(
        parity=parity_result(workspace, config, parity),
        contamination=contamination_result(sorted(tests, key=lambda each: (each.model, each.test))),
        runs=RunResult(tuple(runs)),
        deviation=deviations(scores.cells if scores else cells_of(runs)),
        judges=JudgeResult(tuple(compare_verdicts(workspace, config, each) for each in verdicts)),
        transparency=transparency(releases.releases) if releases else None,
        signature="",
    )
    inputs = [
        asdict(each) for each in (*runs, *parity, *tests, *verdicts, scores, releases) if each
    ]
    # These two also depend on the ratings and on what `impact` stored. Their last digits may
    # depend on the processor.
    inputs += [
        {"kappa": each.kappa and round(each.kappa, 6), "items": each.compared}
        for each in findings.judges.benchmarks
    ]
    inputs += [{"r": round(each.pearson, 6)} for each in findings.parity.correlations]
    return replace(findings, signature=f"qa-audit:{__version__}|models:{digest(inputs)[:12]}")


def current_measurements(workspace: Workspace, shape: type[M]) -> list[M]:
    """Leave out what was measured on other content than a sample of the same name has."""
    current = []
    for measured in read_measurements(workspace, shape):
        sampled = stored_source(workspace, measured.name)
        shared_keys = (sampled.keys() & measured.source.keys()) - {"location"}
        if all(sampled[key] == measured.source[key] for key in shared_keys):
            current.append(measured)
        else:
            warn(
                f"A result of {measured.model} on {measured.name} is left out, since it was "
                "measured on another version than the sample is from."
            )
    return current


def cells_of(runs: Sequence[RunMeasurement]) -> list[ScoreCell]:
    return [
        ScoreCell(
            run.label, run.name, "", run.family or UNKNOWN_FAMILY, run.task, run.items, run.score
        )
        for run in runs
    ]


def parity_result(
    workspace: Workspace | None, config: Config | None, measurements: Sequence[ParityMeasurement]
) -> ParityResult:
    from qa_audit.stats.probes.parity import correlations, language_parity

    rows = sorted(map(language_parity, measurements), key=lambda row: row.model)
    if not (workspace and config and rows):
        return ParityResult(tuple(rows), stored=workspace is not None)
    return ParityResult(tuple(rows), tuple(correlations(rows, _scores(workspace, config))))


def _scores(workspace: Workspace, config: Config) -> dict[str, dict[str, float]]:
    """Return each model's scores by benchmark. Only those of one metric and one set compare."""

    def title(model: str, metric: str, name: str) -> str:
        parallel_set = (
            config.benchmarks[name].recipe.parallel_set if name in config.benchmarks else None
        )
        return f"{model}: {metric}" + (f" on {parallel_set}" if parallel_set else "")

    scores: dict[str, dict[str, float]] = {}
    for name in config.main_benchmarks:
        if stored := read_model_scores(workspace, name):
            for model, score in zip(stored.models, stored.whole, strict=True):
                scores.setdefault(title(model, stored.measure, name), {})[name] = score
    with silenced():
        runs = current_measurements(workspace, RunMeasurement)
    # `impact` has a run's score on the metric's own scale, so the two are never mixed.
    own_scores: dict[str, dict[str, float]] = {}
    for run in runs:
        own_scores.setdefault(title(run.label, run.metric, run.name), {})[run.name] = run.score
    return scores | own_scores


def compare_verdicts(
    workspace: Workspace, config: Config, measured: JudgeMeasurement
) -> JudgedBenchmark:
    from qa_audit.stats.probes.judge import judged_benchmark

    consensus: dict[int, str] = {}
    weights: dict[int, float] = {}
    if measured.name in config.audited:
        with silenced():
            audit = stored_audit(workspace, config, measured.name, config.scale)
        weight_of = suspects_weights(audit)
        for item in audit.rated_items():
            if item.row is not None and item.consensus:
                consensus[item.row] = item.consensus
                weights[item.row] = weight_of.get(item.item, 1.0)
    return judged_benchmark(measured, config.scale.labels, consensus, weights)
