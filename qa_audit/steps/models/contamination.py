"""`model contamination`: test whether a model was trained on a benchmark."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from qa_audit.inference.likelihoods import CausalModel
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError
from qa_audit.model.measurements import ContaminationMeasurement
from qa_audit.model.outcomes.probes import ContaminationResult
from qa_audit.model.parameters import DEFAULT_SEED, check_seed
from qa_audit.model.python_messages import python_api
from qa_audit.probes.order_test import OrderTest
from qa_audit.probes.subjects import Surroundings, check_limit, require_distinct_names
from qa_audit.probes.versions import VersionTable
from qa_audit.stats.probes.contamination import contamination_result
from qa_audit.workspace.measurements import write_measurement

Paths = str | Path | Sequence[str | Path]
_UNNAMED_MODEL = "the model"


@python_api
def model_contamination(
    sources: Paths = (),
    *,
    models: str | Sequence[str] = (),
    versions: Paths = (),
    perplexities: Paths = (),
    public: str | None = None,
    reference: str | None = None,
    paper: bool = False,
    field: str | None = None,
    shards: int | None = None,
    shuffles: int = 10,
    limit: int | None = None,
    seed: int | None = None,
    workspace: str | Path | None = None,
) -> ContaminationResult:
    """Test whether models prefer a benchmark's published form to forms that they cannot have seen.

    Args:
        sources: Published files or benchmarks, for the order test. If nothing else is given to
            test, all the workspace's benchmarks.
        models: Causal language models, as ids on the hub or folders. With `perplexities`, only a
            name for the model that they are from.
        versions: Tables with a column for each version of the items, for STAMP. With `reference`,
            tables of the original and its rephrasings.
        perplexities: Such tables with each version's perplexity in place of its text.
        public: The column that was published. By default, the one called `public`.
        reference: A model that cannot have seen the items, whose preference is subtracted.
        paper: Use STAMP's statistic as it was published, which gives more false alarms.
        field: For the order test, the only column to use. By default, the whole item.
        shards: For the order test, into how many parts the file is cut. By default up to 50.
        shuffles: For the order test, how often each part is shuffled.
        limit: Use only the first items.
        seed: The seed of the shuffles. By default, the workspace's.
        workspace: The workspace's folder. If there is one, the results are stored for `export`.

    Returns:
        Each test with its p-value and a sentence on what it shows, and a summary for each model.

    Example:
        >>> import qa_audit
        >>> from pathlib import Path
        >>> rows = "".join(f"{10 + n % 3},{12 + n % 4},{13 - n % 2}\\n" for n in range(20))
        >>> _ = Path("perplexities.csv").write_text("public,second,third\\n" + rows)
        >>> qa_audit.model_contamination(perplexities="perplexities.csv").tests[0].flagged
        True
    """
    check_limit(limit)
    surroundings = Surroundings.find(workspace)
    if seed is None:
        seed = surroundings.config.seed if surroundings.config else DEFAULT_SEED
    model_ids = as_tuple(models)
    text_tables = [VersionTable.read(Path(path), public, limit) for path in as_tuple(versions)]
    number_tables = [
        VersionTable.read(Path(path), public, limit) for path in as_tuple(perplexities)
    ]
    require_distinct_names([table.name for table in (*text_tables, *number_tables)])
    has_tables = bool(text_tables or number_tables)
    subjects = surroundings.open_all(as_tuple(sources)) if sources or not has_tables else []
    order_tests = [
        OrderTest.of(s.first(limit), field, shards, shuffles, check_seed(seed)) for s in subjects
    ]
    _check_flags(
        model_ids, text_tables, number_tables, reference, paper=paper, has_sources=bool(subjects)
    )
    if (public or paper) and not has_tables:
        raise InputError(
            "--public and --paper apply to a table of versions.", fix="Add --versions."
        )

    measurements: list[ContaminationMeasurement] = []
    for table in number_tables:
        name = model_ids[0] if model_ids else _UNNAMED_MODEL
        language = surroundings.language_of(table.name)
        values = table.stored_log_perplexities()
        measurements.append(table.measurement((name, None), language, values, as_published=paper))
    if not number_tables:
        causal_models = [CausalModel(model_id) for model_id in model_ids]
        reference_model = CausalModel(reference) if reference else None
        require_distinct_names([each.name for each in (*causal_models, reference_model) if each])
        while causal_models:
            # Each model is let go before the next is loaded.
            model = causal_models.pop(0)
            measurements += [test.measure(model) for test in order_tests]
            measurements += [
                table.measurement(
                    (model.name, model.revision),
                    surroundings.language_of(table.name),
                    table.log_perplexities(model),
                    as_published=paper,
                    reference=reference_model,
                )
                for table in text_tables
            ]
    if space := surroundings.workspace:
        with space.locked():
            for measured in measurements:
                write_measurement(space, measured)
    return replace(contamination_result(measurements), stored=space is not None)


def _check_flags(
    model_ids: Sequence[str],
    text_tables: Sequence[VersionTable],
    number_tables: Sequence[VersionTable],
    reference: str | None,
    *,
    paper: bool,
    has_sources: bool,
) -> None:
    if number_tables and (text_tables or has_sources or reference or len(model_ids) > 1):
        raise InputError(
            "--perplexities holds one model's finished numbers, so it cannot test anything else.",
            fix="Give it alone, with at most one --model as its name.",
        )
    if not (number_tables or model_ids):
        raise InputError("There is no model to test.", fix="Name one with --model ID.")
    if reference and (paper or not text_tables):
        raise InputError(
            "--reference applies only to a table of rephrasings, and not with --paper.",
            fix="Give it with --versions FILE, or leave it out.",
        )
    for table in text_tables:
        table.check_holds_texts()
    for table in (*text_tables, *number_tables):
        if table.compares_original and not reference:
            raise InputError(
                "This compares an original with its rephrasings. By itself that raises false "
                "alarms, since models prefer some wordings that they never saw.",
                place=table.name,
                fix="Give the texts as --versions, and add --reference with a model that cannot "
                "have seen them. STAMP needs three versions or more that were all made alike.",
            )
