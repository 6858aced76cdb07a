"""Writes tables as LaTeX floats. The only package that they need is booktabs."""

import re
from collections.abc import Iterator, Sequence

from qa_audit.report.formats.latex import breakable, escape, loose_paragraphs
from qa_audit.report.formats.latex_layout import (
    GAP,
    PAGE,
    Layout,
    lay_out,
    split_estimate,
    split_title,
    text_width,
)
from qa_audit.report.tables.table import Table

Rows = Sequence[Sequence[str]]

# The lines of \footnotesize that the shortest common page holds, less the header and the rules.
_LINES_PER_FLOAT = 40
# What a caption has beyond this many characters is set as a paragraph after the table.
_LONGEST_CAPTION = 900
# LaTeX can hold back only so many floats.
_FLOATS_BETWEEN_PAGE_BREAKS = 12
_STACK_MACRO = r"\def\stack#1#2{\begin{tabular}[t]{@{}r@{}}#1\\#2\end{tabular}}"
# With graphicx, a table that is still too wide is made smaller. Without it, it stays as it is.
_SHRINK = (
    r"\providecommand{\resizebox}[3]{#3}"
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
)


def latex_table(table: Table, signature: str, note: str | None) -> str:
    """Write the table as one float, or as several if it would run off the page."""
    caption, rest = _split_caption(f"{table.caption} {note or ''}")
    lines = [f"% {signature}", r"% Needs \usepackage{booktabs}."]
    part_number = 0
    for layout in lay_out(table):
        for rows in _pages(table, layout, "" if part_number else caption):
            part_number += 1
            if part_number % _FLOATS_BETWEEN_PAGE_BREAKS == 0:
                lines.append(r"\clearpage")
            label = f"tab:audit-{table.name}"
            if part_number > 1:
                caption, label = f"{table.title}, continued.", f"{label}-{part_number}"
            lines += _float_lines(table, layout, rows, caption, label)
    if rest:
        start = rf"\paragraph{{On Table~\ref{{tab:audit-{table.name}}}.}}"
        lines.append(loose_paragraphs(f"{start} {breakable(rest)}"))
    return "\n".join(lines) + "\n"


def _split_caption(caption: str) -> tuple[str, str]:
    if len(caption) <= _LONGEST_CAPTION:
        return caption, ""
    end = caption.rfind(". ", 0, _LONGEST_CAPTION) + 1 or _LONGEST_CAPTION
    return f"{caption[:end]} The notes go on in the text.", caption[end:]


def _pages(table: Table, layout: Layout, first_caption: str) -> Iterator[Rows]:
    """Yield the rows of each float."""
    # A caption's lines hold about 40 characters in a column, and are taller than the table's.
    characters_per_line = 32 if layout.is_narrow else 52
    room = _LINES_PER_FLOAT - len(first_caption) // characters_per_line
    rows: list[Sequence[str]] = []
    for row in table.shown:
        if rows and layout.lines_of(row) > room:
            yield rows
            rows, room = [], _LINES_PER_FLOAT
        rows.append(row)
        room -= layout.lines_of(row)
    yield rows


def _float_lines(table: Table, layout: Layout, rows: Rows, caption: str, label: str) -> list[str]:
    environment = "table" if layout.is_narrow else "table*"
    specification = "".join(_column_type(table, layout, index) for index in layout.columns)
    # \raggedright in a last column would take over `\\`.
    row_end = r" \tabularnewline" if layout.columns[-1] in layout.narrow_widths else r" \\"
    header = " & ".join(_header(table, layout, index) for index in layout.columns)
    body = [" & ".join(_cell(table, layout, i, row[i]) for i in layout.columns) for row in rows]
    return [
        rf"\begin{{{environment}}}[tp]",
        rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2}em}}",
        *([_STACK_MACRO] if layout.is_stacked else []),
        _SHRINK,
        rf"\begin{{tabular}}{{@{{}}{specification}@{{}}}}",
        r"\toprule",
        header + row_end,
        r"\midrule",
        *(line + row_end for line in body),
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{breakable(caption)}}}",
        rf"\label{{{label}}}",
        rf"\end{{{environment}}}",
    ]


def _column_type(table: Table, layout: Layout, index: int) -> str:
    if index not in layout.narrow_widths:
        return "r" if table.numeric[index] else "l"
    narrow, wide = (f"{each[index]:.1f}em" for each in (layout.narrow_widths, layout.wide_widths))
    if not layout.is_narrow or layout.wide_widths[index] <= layout.narrow_widths[index]:
        return f"p{{{narrow}}}"
    return rf"p{{\ifdim\linewidth<{PAGE}em {narrow}\else {wide}\fi}}"


def _header(table: Table, layout: Layout, index: int) -> str:
    lines = split_title(table, index) if layout.is_stacked and table.numeric[index] else None
    if lines:
        return rf"\stack{{{escape(lines[0])}}}{{{escape(lines[1])}}}"
    return _text(layout, index, table.titles[index])


def _cell(table: Table, layout: Layout, index: int, text: str) -> str:
    if not table.numeric[index]:
        return _text(layout, index, text)
    if layout.is_stacked and (estimate := split_estimate(text)):
        return rf"\stack{{{_number(estimate[0])}}}{{\scriptsize{_number(estimate[1])}}}"
    return _number(text)


def _text(layout: Layout, index: int, text: str) -> str:
    width = layout.narrow_widths.get(index)
    if width is None or text_width(text) <= width - 0.5:
        return escape(text)
    widest_letters = max(text_width(word) / len(word) for word in text.split())
    return rf"\raggedright {breakable(text, int((width - 1) / max(0.56, widest_letters)))}"


def _number(text: str) -> str:
    with_minus_signs = re.sub(r"-(?=\d)", "−", text)
    # A number never starts a row, so its brackets need no braces around them.
    return escape(with_minus_signs).replace("{[}", "[").replace("{]}", "]")
