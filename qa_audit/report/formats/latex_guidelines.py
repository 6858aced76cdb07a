"""Turns the guidelines' Markdown into LaTeX that needs no package. All their text stays text."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from qa_audit.report.formats.latex import breakable

_STYLES = {"strong": "textbf", "em": "emph"}
_LISTS = {"bullet_list": "itemize", "ordered_list": "enumerate"}
# LaTeX refuses a list inside more lists than this.
_DEEPEST_LIST = 3


def latex_of_markdown(text: str) -> str:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return _blocks(SyntaxTreeNode(parser.parse(text)), depth=0)


def _blocks(parent: SyntaxTreeNode, depth: int) -> str:
    return "\n\n".join(filter(None, (_block(node, depth) for node in parent.children)))


def _block(node: SyntaxTreeNode, depth: int) -> str:
    if node.type == "heading":
        return rf"\medskip\noindent\textbf{{{_inline(node)}}}\nopagebreak"
    if node.type == "paragraph":
        return _inline(node)
    if node.type in _LISTS:
        return _list(_LISTS[node.type], [_blocks(item, depth + 1) for item in node.children], depth)
    if node.type == "table":
        return _list("itemize", _table_rows(node), depth)
    if node.type in ("fence", "code_block"):
        lines = (rf"\texttt{{{breakable(line)}}}" for line in node.content.splitlines())
        return "\n\n".join(lines)
    return _blocks(node, depth)


def _list(environment: str, items: list[str], depth: int) -> str:
    if depth > _DEEPEST_LIST or not items:
        return "\n\n".join(items)
    lines = (rf"\item{{}} {item}" for item in items)
    return "\n".join([rf"\begin{{{environment}}}", *lines, rf"\end{{{environment}}}"])


def _table_rows(table: SyntaxTreeNode) -> list[str]:
    """Write each row as a line with its headers, since that can wrap and go on to the next page."""
    all_rows = (row for part in table.children for row in part.children)
    header, *rows = ([_inline(cell) for cell in row.children] for row in all_rows)
    return [
        r"\newline{}".join(
            rf"\textsl{{{title}:}} {cell}" if title else cell
            for title, cell in zip(header, row, strict=False)
            if cell
        )
        for row in rows
    ]


def _inline(node: SyntaxTreeNode) -> str:
    inner = "".join(map(_inline, node.children))
    if node.type == "text":
        before = " " if node.content[:1].isspace() else ""
        after = " " if node.content[-1:].isspace() else ""
        return f"{before}{breakable(node.content)}{after}"
    if node.type == "code_inline":
        return rf"\texttt{{{breakable(node.content)}}}"
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type in _STYLES:
        return rf"\{_STYLES[node.type]}{{{inner}}}"
    if node.type == "link" and node.markup != "autolink":
        return f"{inner} ({breakable(str(node.attrs['href']))})"
    return inner
