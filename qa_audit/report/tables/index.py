"""The list of all tables of results."""

from qa_audit.model.outcomes.results import Results
from qa_audit.report.tables import across, agreement, findings, impact, languages, mending, raters
from qa_audit.report.tables.table import Table
from qa_audit.report.wording import shown_names


def all_tables(results: Results) -> list[Table]:
    """Build every table, in reading order. A table that does not apply has no rows."""
    impacts = [benchmark.impact for benchmark in results.benchmarks if benchmark.impact]
    return [
        agreement.agreement_table(results),
        findings.proportions_table(results),
        across.overall_table(results),
        languages.languages_table(results),
        across.parts_table(results),
        across.comparisons_table(results.comparisons, shown_names(results)),
        across.common_flaws_table(results),
        findings.flawed_table(results),
        findings.consensus_table(results),
        findings.worst_items_table(results),
        mending.suspects_table(results),
        mending.release_table(results),
        findings.groups_table(results),
        findings.error_types_table(results),
        agreement.coefficients_table(results),
        agreement.label_alpha_table(results),
        agreement.error_agreement_table(results),
        raters.raters_table(results),
        raters.checks_table(results),
        raters.confusion_table(results),
        agreement.pairs_table(results),
        impact.impact_table(impacts),
        impact.changed_pairs_table(impacts),
    ]
