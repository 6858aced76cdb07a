"""What report.html and coverage.html share: their script, their data and their downloads."""

import base64
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from qa_audit.report.drawing import Drawing
from qa_audit.report.formats.latex import latex_figure
from qa_audit.report.formats.latex_tables import latex_table
from qa_audit.report.formats.spreadsheets import csv_table
from qa_audit.report.tables.table import Table
from qa_audit.report.templating import render


@dataclass(frozen=True)
class Downloads:
    """Makes links that hold their files, so that a page still works if it is sent by itself."""

    signature: str
    note: str | None

    def of_table(self, table: Table) -> list[tuple[str, str, str]]:
        """Return the title, the file name and the URL of each file."""
        latex = latex_table(table, self.signature, self.note)
        return [
            ("LaTeX", f"{table.name}.tex", _text_url("text/x-tex", latex)),
            ("CSV", f"{table.name}.csv", _text_url("text/csv", csv_table(table, self.signature))),
        ]

    def of_figure(self, drawing: Drawing) -> list[tuple[str, str, str]]:
        latex = latex_figure(drawing, self.signature, self.note)
        return [
            ("PDF", f"{drawing.name}.pdf", drawing.url("pdf")),
            ("LaTeX", f"{drawing.name}.tex", _text_url("text/x-tex", latex)),
        ]


def render_page(name: str, downloads: Downloads, **values: object) -> str:
    """Fill the template NAME.html, with page.js and NAME.js as its script."""
    folder = files("qa_audit.report") / "templates"
    script = "".join((folder / f"{each}.js").read_text("utf-8") for each in ("page", name))
    # The page's security policy lets only the script with this hash run.
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render(
        f"{name}.html",
        downloads=downloads,
        script=Markup(script),
        script_hash=script_hash,
        **values,
    )


def json_for_script(values: Iterable[Any]) -> Markup:
    """Write a JSON list for a script element, with a line for each value and no tag inside."""
    lines = (json.dumps(value, ensure_ascii=False, separators=(",", ":")) for value in values)
    return Markup("[\n" + ",\n".join(lines).replace("<", "\\u003c") + "\n]")


def html_for_script(pieces: Iterable[str]) -> Markup:
    """Write a JSON list of our own HTML, in which users' text is escaped already."""
    lines = (json.dumps(piece, ensure_ascii=False) for piece in pieces)
    return Markup("[\n" + ",\n".join(lines).replace("</", "<\\/") + "\n]")


def _text_url(media_type: str, text: str) -> str:
    # Numbers stay readable, so that `verify` can compare them.
    content = quote(text, safe=" ,:;()[]{}=/\\|@!$*+", errors="backslashreplace")
    return f"data:{media_type};charset=utf-8,{content}"
