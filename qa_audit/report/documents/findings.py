"""What models can tell, as a page of its own and as sentences for a benchmark's card."""

from collections.abc import Iterator, Sequence

from qa_audit.model.errors import count
from qa_audit.model.measurements import ORDER, STAMPED
from qa_audit.model.outcomes.probes import Findings
from qa_audit.report.documents.pages import Downloads
from qa_audit.report.drawing import Drawing
from qa_audit.report.numbers import COEFFICIENT, PERCENT
from qa_audit.report.tables.probes import findings_tables, small_p
from qa_audit.report.templating import render


def template_values(findings: Findings | None, drawings: Sequence[Drawing]) -> dict[str, object]:
    """Return what findings.html needs."""
    tables = findings_tables(findings) if findings else []
    return {
        "findings": findings,
        "model_tables": {table.name: table for table in tables},
        "model_drawings": {drawing.name: drawing for drawing in drawings},
    }


def findings_page(findings: Findings, drawings: Sequence[Drawing], note: str | None) -> str:
    downloads = Downloads(findings.signature, note)
    return render("models.html", downloads=downloads, **template_values(findings, drawings))


def sentences_about(findings: Findings, benchmark: str) -> Iterator[str]:
    for test in findings.contamination.tests:
        # A stamp is named after its source, but the test is about the public copy.
        if test.name == benchmark or (test.test != ORDER and test.name + STAMPED == benchmark):
            p_value = (
                ""
                if test.p_holm is None
                else f" (p = {small_p(test.p_holm)}, after Holm's correction)"
            )
            yield f"Contamination{p_value}: {test.explanation}"
    for row in findings.parity.languages:
        if row.name == benchmark:
            sentence = (
                f"The tokenizer of {row.model} needs {row.tokenizer_parity:.2f} times the "
                "original's tokens"
            )
            if row.unknown_share:
                sentence += f", of which {PERCENT.number(row.unknown_share)}% are unknown to it"
            if row.compression_parity.value is not None:
                parity = COEFFICIENT.estimate(row.compression_parity)
                sentence += f", and its Compression Parity is {parity}"
            yield f"{sentence}."
    for run in findings.runs.runs:
        if run.name == benchmark:
            score = PERCENT.number(run.score)
            sentence = f"{run.label} scores {score} ({run.metric}) on {count(run.items, 'item')}."
            if run.unreadable:
                sentence += f" On {run.unreadable:,}, its reply was unreadable and counts as wrong."
            yield sentence
    for judged in findings.judges.benchmarks:
        if judged.name == benchmark:
            verdicts = count(judged.items, "model-labelled verdict")
            sentence = f"{judged.model} gave {verdicts}, which are not ratings."
            if judged.compared:
                share = PERCENT.number(judged.agreement.value)
                items = count(judged.compared, "item")
                basis = "weighted for the sample's design" if judged.weighted else "unweighted"
                sentence += f" Their agreement with the speakers is {share}% ({items}, {basis})."
            yield sentence
