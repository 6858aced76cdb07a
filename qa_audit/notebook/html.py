"""Shows a result as a short piece of HTML, which a notebook displays. All text is escaped."""

from collections.abc import Sequence
from html import escape

from qa_audit.model.errors import count
from qa_audit.model.outcomes.checks import ScreenResult
from qa_audit.model.outcomes.impact import Impact
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.results import Results
from qa_audit.notebook.frames import tables_of

_MAX_ROWS = 20


def html_of(record: Record) -> str:
    if isinstance(record, ScreenResult):
        heading = f"{record.name}: {record.flagged:,} of {count(record.items, 'item')} flagged."
        findings = [(each.row, each.check, each.detail) for each in record.findings[:_MAX_ROWS]]
        table = _table(("Row", "Check", "Reason"), findings, len(record.findings))
        return _block([heading, *record.warnings], table)
    if tables := tables_of(record):
        main = tables[0]
        table = _table(main.titles, main.shown, len(main.shown))
        return _block(_remarks(record), table, main.caption)
    frame = record.to_frame()
    # Lists and addresses are left to `to_frame`. An address may be a personal link.
    columns = [
        column
        for column in frame.columns
        if not column.startswith("view_")
        and all(isinstance(cell, str | int | float) for cell in frame[column])
        and not any("://" in str(cell) for cell in frame[column])
    ]
    rows = frame[columns].head(_MAX_ROWS).to_numpy().tolist() if columns else []
    return _block([repr(record)], _table(columns, rows, len(frame)))


def _remarks(record: Record) -> list[str]:
    if isinstance(record, Impact):
        return [record.conclusion]
    if isinstance(record, Results):
        explanations = [requirement.explanation for requirement in record.requirements]
        return [*filter(None, [record.note]), *explanations]
    return []


def _table(titles: Sequence[str], rows: Sequence[Sequence[object]], total: int) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    if not rows:
        return ""
    body = "".join(line("td", row) for row in rows[:_MAX_ROWS])
    html = f"<table><thead>{line('th', titles)}</thead><tbody>{body}</tbody></table>"
    if total > _MAX_ROWS:
        html += (
            f"<p>These are the first {_MAX_ROWS} of {total:,} rows. to_frame() has them all.</p>"
        )
    return html


def _block(sentences: Sequence[str], table: str, caption: str = "") -> str:
    above = "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences)
    below = f"<p><small>{escape(caption)}</small></p>" if caption else ""
    # These classes keep Jupyter from reading the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{above}{table}{below}</div>'
