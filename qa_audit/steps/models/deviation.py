"""`model deviation`: where each model is stronger or weaker than the others."""

from pathlib import Path

from qa_audit.audit.findings import UNKNOWN_FAMILY, cells_of, current_measurements
from qa_audit.catalogue.languages.index import language_index
from qa_audit.model.errors import InputError, listing
from qa_audit.model.lacking_flags import PLAIN_TABLE_ADVICE, ROW_FLAGS, without_flags
from qa_audit.model.measurements import MANY_UNREADABLE, RunMeasurement, ScoreTable
from qa_audit.model.notices import note, warn
from qa_audit.model.outcomes.probes import DeviationResult
from qa_audit.model.python_messages import python_api
from qa_audit.readers.score_cells import read_score_cells
from qa_audit.stats.probes.deviation import deviations
from qa_audit.workspace.measurements import table_path, write_table
from qa_audit.workspace.paths import Workspace


@python_api
def model_deviation(
    scores: str | Path | None = None, *, workspace: str | Path | None = None
) -> DeviationResult:
    """Give each model's deviation from the models' mean, by language family and by task.

    Args:
        scores: A table with the columns model, language, task, score and items. By default, the
            scores of the workspace's runs. The exports use whichever was given last.
        workspace: The workspace's folder. A table can be used without one.

    Returns:
        Each model's score and deviation in each group.

    Example:
        >>> import qa_audit
        >>> from pathlib import Path
        >>> _ = Path("scores.csv").write_text(
        ...     "model,language,task,score,items\\n"
        ...     "a,is,qa,0.6,100\\nb,is,qa,0.4,100\\na,fi,qa,0.5,300\\nb,fi,qa,0.5,300\\n"
        ... )
        >>> first = qa_audit.model_deviation("scores.csv").by_family[0]
        >>> first.model, first.group, round(first.deviation, 3)
        ('a', 'Indo-European', 0.025)
    """
    space = Workspace.open(workspace) if workspace or scores is None else Workspace.find(None)
    if scores is not None:
        with without_flags(
            (*ROW_FLAGS, "--encoding", "--delimiter", "--sheet"), PLAIN_TABLE_ADVICE
        ):
            cells = read_score_cells(Path(scores), _family_of)
    else:
        assert space is not None
        runs = current_measurements(space, RunMeasurement)
        cells = cells_of(runs)
        doubtful = [run for run in runs if run.unreadable > run.items * MANY_UNREADABLE]
        if doubtful:
            names = listing(f"{run.label} on {run.name}" for run in doubtful)
            warn(f"Over {MANY_UNREADABLE:.0%} of these replies were unreadable: {names}.")
    result = deviations(cells)
    if not result.by_task:
        raise InputError(
            "The deviation needs two models or more, and a benchmark that all have a score on.",
            fix="Run `qa-audit model run` with each model, or name a table of scores.",
        )
    if result.left_out:
        warn(f"Left out, so that all have the same benchmarks: {listing(result.left_out, 30)}.")
    if scores is None and any(row.group == UNKNOWN_FAMILY for row in result.by_family):
        note("A run has a family only if its benchmark had a language when it was run.")
    if space:
        with space.locked():
            if scores is None:
                table_path(space, ScoreTable).unlink(missing_ok=True)
            else:
                write_table(space, ScoreTable(cells))
    return result


def _family_of(language: str, place: str) -> str:
    index = language_index()
    return index.languages[index.resolve(language, place).code].family or UNKNOWN_FAMILY
