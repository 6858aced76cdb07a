"""The tables of what models can tell about a benchmark."""

from collections.abc import Callable, Mapping, Sequence

from qa_audit.model.errors import listing
from qa_audit.model.measurements import (
    ORDER,
    REPHRASINGS,
    STAMP,
    STAMP_AS_PUBLISHED,
    RunMeasurement,
)
from qa_audit.model.outcomes.probes import (
    ContaminationResult,
    ContaminationSummary,
    ContaminationTest,
    Correlation,
    Deviation,
    DeviationResult,
    Findings,
    JudgedBenchmark,
    JudgeResult,
    LanguageParity,
    ParityResult,
    RunResult,
)
from qa_audit.model.outcomes.transparency import ReleaseGroup, ScoredRelease, Transparency
from qa_audit.model.releases import DISCLOSURES
from qa_audit.report.numbers import COEFFICIENT, MISSING, PERCENT, WHOLE, NumberFormat
from qa_audit.report.tables.table import (
    Column,
    Row,
    Table,
    estimate_column,
    number_column,
    text_column,
)

_RATIO = NumberFormat(digits=2)
_POINTS = NumberFormat(digits=2, factor=100)
TEST_NAMES = {
    STAMP: "STAMP",
    STAMP_AS_PUBLISHED: "STAMP as published",
    ORDER: "order",
    REPHRASINGS: "rephrasings",
}


def findings_tables(findings: Findings) -> list[Table]:
    """Build every table. One that does not apply has no rows."""
    return [
        *parity_tables(findings.parity),
        *contamination_tables(findings.contamination),
        *run_tables(findings.runs),
        *deviation_tables(findings.deviation),
        *judge_tables(findings.judges),
        *release_tables(findings.transparency or Transparency((), (), None)),
    ]


def small_p(value: float | None) -> str:
    """Write a p-value with two significant digits, since these may be tiny."""
    return MISSING if value is None else f"{value:.2g}" if value > 1e-99 else "<1e-99"


def describe_gaps(gaps: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {reason}" for reason, number in gaps.items())


def _p_column(title: str, key: str, get: Callable[[Row], float | None]) -> Column[Row]:
    return Column(title, lambda row: small_p(get(row)), (key,), lambda row: (get(row),))


def _revisions(
    rows: Sequence[LanguageParity | ContaminationTest | RunMeasurement | JudgedBenchmark],
) -> str:
    versions = dict.fromkeys((row.model, row.revision) for row in rows)
    names = [f"{model} at {_short(revision)}" for model, revision in versions if revision]
    return f" Revisions: {'; '.join(names)}." if names else ""


def _short(revision: str) -> str:
    return revision[:12] if len(revision) == 40 and revision.isalnum() else revision


def parity_tables(result: ParityResult) -> list[Table]:
    # To fit a page, the table leaves one model to the caption, and shows no empty column.
    models = {row.model for row in result.languages}
    has_likelihoods = any(row.compression_parity.value is not None for row in result.languages)
    columns: list[Column[LanguageParity]] = [
        text_column("Model" if len(models) > 1 else None, "model", lambda row: row.model),
        text_column(None, "revision", lambda row: row.revision),
        text_column("Text", "name", lambda row: row.name),
        text_column(None, "language", lambda row: row.language),
        number_column("Items", "items", WHOLE, lambda row: row.items),
        estimate_column(
            "Compression Parity" if has_likelihoods else None,
            "compression_parity",
            COEFFICIENT,
            lambda row: row.compression_parity,
        ),
        number_column(
            "Pooled" if has_likelihoods else None,
            "compression_parity_pooled",
            COEFFICIENT,
            lambda row: row.compression_parity_pooled,
        ),
        number_column(
            "Tokenizer parity", "tokenizer_parity", _RATIO, lambda row: row.tokenizer_parity
        ),
        number_column("Fertility", "fertility", _RATIO, lambda row: row.fertility),
        number_column(
            "Per character", "tokens_per_character", _RATIO, lambda row: row.tokens_per_character
        ),
        number_column("Unknown %", "unknown_share", PERCENT, lambda row: row.unknown_share),
    ]
    caption = "At 1, a language is handled as well as the original."
    if has_likelihoods:
        caption += (
            " Compression Parity, with its 95% interval, is lower if the model reads it less well."
        )
    caption += (
        " Tokenizer parity is higher if it takes more tokens. Fertility is tokens for each word. "
        "Unknown tokens make parity look better."
    )
    if len(models) == 1:
        caption += f" The model is {result.languages[0].model}."
    correlations: list[Column[Correlation]] = [
        text_column("Model", "model", lambda row: row.model),
        text_column("Measure", "measure", lambda row: row.measure.replace("_", " ")),
        text_column("Scores", "scores_of", lambda row: row.scores_of),
        number_column("Languages", "languages", WHOLE, lambda row: row.languages),
        number_column("Pearson", "pearson", _RATIO, lambda row: row.pearson),
        _p_column("p", "p_value", lambda row: row.p_value),
        number_column("Spearman", "spearman", _RATIO, lambda row: row.spearman),
    ]
    about_correlations = (
        "How each measure goes with a model's scores across languages. A few languages give a "
        "large correlation by chance, so read its p-value."
    )
    return [
        Table.build(
            "model-parity",
            "Parity",
            caption + _revisions(result.languages),
            columns,
            result.languages,
        ),
        Table.build(
            "model-correlations",
            "Parity and scores",
            about_correlations,
            correlations,
            result.correlations,
        ),
    ]


def contamination_tables(result: ContaminationResult) -> list[Table]:
    """Return the table of models by languages, and one with a row for each test."""
    tests = {(test.model, test.test, test.name): test for test in result.tests}
    languages = {test.name: test.language for test in result.tests}
    is_unique = all(languages.values()) and len(set(languages.values())) == len(languages)

    def language_column(name: str) -> Column[ContaminationSummary]:
        def p_holm(row: ContaminationSummary) -> float | None:
            test = tests.get((row.model, row.test, name))
            return test.p_holm if test else None

        def show(row: ContaminationSummary) -> str:
            test = tests.get((row.model, row.test, name))
            return small_p(p_holm(row)) + (" *" if test and test.flagged else "")

        title = (languages[name] if is_unique else None) or name
        return Column(title, show, (f"p_holm_{name}",), lambda row: (p_holm(row),))

    grid: list[Column[ContaminationSummary]] = [
        text_column("Model", "model", lambda row: row.model),
        text_column("Test", "test", lambda row: TEST_NAMES[row.test]),
        *map(language_column, languages),
        number_column(
            "Flagged %", "share_flagged", NumberFormat(0, 100), lambda row: row.share_flagged
        ),
        _p_column("Fisher's p", "fisher_p", lambda row: row.fisher_p),
    ]
    caption = (
        "Each cell has the p-value after Holm's correction within its row, and * marks one below "
        "0.05. Fisher's combination assumes independent tests, which parallel languages are not. "
        "A model that is not flagged may still have seen the items."
    )
    details: list[Column[ContaminationTest]] = [
        text_column("Model", "model", lambda row: row.model),
        text_column(None, "revision", lambda row: row.revision),
        text_column("Test", "test", lambda row: TEST_NAMES[row.test]),
        text_column("Benchmark", "name", lambda row: row.name),
        text_column(None, "reference", lambda row: row.reference),
        number_column("Items", "items", WHOLE, lambda row: row.items),
        _p_column("p", "p_value", lambda row: row.p_value),
        _p_column("Holm's p", "p_holm", lambda row: row.p_holm),
        text_column(None, "explanation", lambda row: row.explanation),
    ]
    about_tests = "One-sided tests of whether a model prefers the published form." + _revisions(
        result.tests
    )
    return [
        Table.build("model-contamination", "Contamination", caption, grid, result.summaries),
        Table.build("model-contamination-tests", "Each test", about_tests, details, result.tests),
    ]


def run_tables(result: RunResult) -> list[Table]:
    columns: list[Column[RunMeasurement]] = [
        text_column("Benchmark", "name", lambda row: row.name),
        text_column("Model", "model", lambda row: row.model),
        text_column(None, "revision", lambda row: row.revision),
        Column(
            "Prompting",
            show=lambda row: f"{row.prompting}, {row.shots}-shot",
            keys=("prompting", "shots"),
            values=lambda row: (row.prompting, row.shots),
            numeric=False,
        ),
        text_column("Metric", "metric", lambda row: row.metric),
        number_column("Items", "items", WHOLE, lambda row: row.items),
        number_column("Score", "score", PERCENT, lambda row: row.score),
        number_column("No answer", "unreadable", WHOLE, lambda row: row.unreadable),
        number_column("Gaps", "gaps", WHOLE, lambda row: sum(row.gaps.values())),
    ]
    caption = (
        "Scores are out of 100. A reply with no answer in the form that was asked for is "
        "unreadable, and counts as wrong. A gap is an item with no reply, and is left out."
    )
    return [
        Table.build("model-runs", "Runs", caption + _revisions(result.runs), columns, result.runs)
    ]


def deviation_tables(result: DeviationResult) -> list[Table]:
    def table(kind: str, title: str, rows: Sequence[Deviation]) -> Table:
        columns: list[Column[Deviation]] = [
            text_column(title.capitalize(), kind, lambda row: row.group),
            text_column("Model", "model", lambda row: row.model),
            number_column("Items", "items", WHOLE, lambda row: row.items),
            number_column("Score", "score", PERCENT, lambda row: row.score),
            number_column("Deviation", "deviation", _POINTS, lambda row: row.deviation),
        ]
        caption = (
            f"A model's score in a {title} less the models' mean there, times the {title}'s share "
            "of all items, in points. This is our reading of the formula of Ahuja et al. (2024)."
        )
        if result.left_out:
            caption += f" Left out for missing scores: {listing(result.left_out, 30)}."
        return Table.build(
            f"model-deviation-{kind}", f"Deviation by {title}", caption, columns, rows
        )

    return [
        table("family", "language family", result.by_family),
        table("task", "task", result.by_task),
    ]


def judge_tables(result: JudgeResult) -> list[Table]:
    def count_column(label: str) -> Column[JudgedBenchmark]:
        return number_column(label, f"model_{label}", WHOLE, lambda row: row.counts.get(label))

    labels = dict.fromkeys(label for row in result.benchmarks for label in row.counts)
    columns: list[Column[JudgedBenchmark]] = [
        text_column("Benchmark", "name", lambda row: row.name),
        text_column("Model", "model", lambda row: row.model),
        text_column(None, "revision", lambda row: row.revision),
        *map(count_column, labels),
        number_column("Gaps", "gaps", WHOLE, lambda row: sum(row.gaps.values())),
        number_column("Compared", "compared", WHOLE, lambda row: row.compared),
        estimate_column("Agree %", "agreement", PERCENT, lambda row: row.agreement),
        number_column("κ", "kappa", _RATIO, lambda row: row.kappa),
        number_column("Precision %", "precision", PERCENT, lambda row: row.precision),
        number_column("Recall %", "recall", PERCENT, lambda row: row.recall),
    ]
    caption = (
        "These verdicts are model-labelled, and are not ratings. The last columns compare them "
        "with the speakers' consensus. Precision and recall are for finding an item with any flaw."
    )
    if any(row.weighted for row in result.benchmarks):
        caption += " A sample of suspects is weighted, so that it stands for the whole benchmark."
    return [
        Table.build(
            "model-judge",
            "Model-labelled verdicts",
            caption + _revisions(result.benchmarks),
            columns,
            result.benchmarks,
        )
    ]


def release_tables(result: Transparency) -> list[Table]:
    def point(key: str) -> Column[ScoredRelease]:
        return Column(
            DISCLOSURES[key],
            show=lambda row: "yes" if row.disclosures[key] else "no",
            keys=(key,),
            values=lambda row: (int(row.disclosures[key]),),
        )

    def rate(key: str) -> Column[ReleaseGroup]:
        return number_column(
            f"{DISCLOSURES[key]} %", key, NumberFormat(0, 100), lambda row: row.rates[key]
        )

    models: list[Column[ScoredRelease]] = [
        text_column("Model", "model", lambda row: row.model),
        text_column("Access", "access", lambda row: row.access),
        number_column("Score", "score", WHOLE, lambda row: row.score),
        *map(point, DISCLOSURES),
    ]
    groups: list[Column[ReleaseGroup]] = [
        text_column("Access", "access", lambda row: row.name),
        number_column("Models", "models", WHOLE, lambda row: row.models),
        number_column("Mean score", "mean_score", _RATIO, lambda row: row.mean_score),
        *map(rate, DISCLOSURES),
    ]
    caption = "The share of releases that disclose each thing."
    if result.empty_share is not None:
        share = PERCENT.number(result.empty_share)
        caption += f" In the table of models by benchmarks, {share}% of the cells are empty."
    about_models = (
        "A release earns a point for each thing that it discloses, after Uppadhyay et al."
    )
    return [
        Table.build("releases", "Transparency of releases", about_models, models, result.models),
        Table.build("releases-summary", "Open and closed releases", caption, groups, result.groups),
    ]
