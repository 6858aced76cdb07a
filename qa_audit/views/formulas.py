"""Typeset the LaTeX formulas in a text as MathML, which browsers draw without any script."""

import re
from collections.abc import Callable
from html import escape, unescape
from xml.etree.ElementTree import Element

# As in Pandoc, a single $ must touch its formula, so that "$5 and $6" stays text.
_FORMULA = re.compile(
    r"(?<!\\)\$\$(?P<block>.+?)\$\$|\\\[(?P<brackets>.+?)\\\]|\\\((?P<parentheses>.+?)\\\)"
    r"|(?<![\\$])\$(?P<inline>[^\s$](?:[^$]*?[^\s$\\])?)\$(?!\d)"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})",
    re.DOTALL,
)
_COMMAND = re.compile(r"\\[a-zA-Z]|[\^_]\{")
_WORD = re.compile(r"(?<![\\{\w])[^\W\d]{3,}(\s|$)")
_LONGEST_FORMULA = 5000
# A benchmark's text decides what the converter writes, so only these reach a page.
_TAGS = re.compile(
    r"math|m(i|n|o|row|text|space|frac|sqrt|root|style|padded|phantom|enclose|table|tr|td"
    r"|sub|sup|subsup|under|over|underover)"
)
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "largeop"),
    *("linethickness", "mathvariant", "movablelimits", "notation", "stretchy"),
}


def typeset(text: str, plain_html: Callable[[str], str]) -> str | None:
    """Return the text as HTML, or None if it has no formula that can be typeset."""

    def prose_html(start: int, end: int | None) -> str:
        return plain_html(text[start:end].replace("\\$", "$"))

    pieces = []
    position = 0
    for match in _FORMULA.finditer(text):
        is_inline = match["inline"] or match["parentheses"]
        source = is_inline or match["block"] or match["brackets"] or match["environment"]
        if mathml := _mathml(source, "inline" if is_inline else "block"):
            pieces += [prose_html(position, match.start()), mathml]
            position = match.end()
    if pieces:
        return "".join([*pieces, prose_html(position, None)])
    # An answer is often a formula alone, with no signs around it.
    is_bare_formula = _COMMAND.search(text) and not _WORD.search(text) and "$" not in text
    return _mathml(text, "inline") if is_bare_formula else None


def _mathml(source: str, display: str) -> str | None:
    from latex2mathml.converter import convert_to_element

    # The converter would close a brace that the benchmark forgot, and so hide a flaw.
    unescaped = re.sub(r"\\.", "", source)
    if len(source) > _LONGEST_FORMULA or unescaped.count("{") != unescaped.count("}"):
        return None
    try:
        return _element_html(convert_to_element(source, display=display))
    # The converter has many errors of its own, with no common base. The formula is shown as typed.
    except Exception:  # noqa: BLE001
        return None


def _element_html(element: Element) -> str:
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES
    )
    text = unescape(element.text or "").replace("\0", "").encode(errors="replace").decode()
    return f"<{tag}{attributes}>{escape(text)}{''.join(map(_element_html, element))}</{tag}>"
