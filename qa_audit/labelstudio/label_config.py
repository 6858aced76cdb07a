"""The parts of the labelling screen that all tasks share: its frame and its guidelines."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from markdown_it import MarkdownIt

from qa_audit.model.words import Words

# The name of the tag that shows the item. Each control refers to it with `toName`.
ITEM_TAG = "item"
# Words that are not translated yet keep their own direction.
_RIGHT_TO_LEFT_CSS = """
.qa-screen, .qa-screen :is(.ant-radio-wrapper, .ant-checkbox-wrapper) { direction: rtl; }
.qa-screen :is(.qa-title, h3, h4) { unicode-bidi: plaintext; text-align: right; }
"""


def screen_xml(
    controls: Sequence[Element], item_css: str, words: Words, below_item: Sequence[Element] = ()
) -> str:
    """Return Label Studio's XML for a screen with the item beside a panel of controls."""
    root = Element("View", className="qa-screen")
    screen_css = Path(__file__).with_name("screen.css").read_text("utf-8")
    reminder = words.say(
        "A change counts only when you press Update. After typing a comment, press Add first."
    )
    screen_css = screen_css.replace("REMINDER", _css_text(reminder))
    direction_css = _RIGHT_TO_LEFT_CSS if words.right_to_left else ""
    SubElement(root, "Style").text = screen_css + item_css + direction_css
    item = SubElement(root, "View", className="qa-item")
    SubElement(
        item, "HyperText", name=ITEM_TAG, value="$html", inline="true", selectionEnabled="false"
    )
    item.extend(below_item)
    panel = SubElement(root, "View", className="qa-panel")
    SubElement(panel, "Header", value="$position", size="4")
    panel.extend(controls)
    indent(root)
    return tostring(root, encoding="unicode")


def _css_text(text: str) -> str:
    """Escape whatever could end a string in CSS, or mean something to Label Studio."""
    return "".join(c if c.isalnum() or c in " .," else f"\\{ord(c):06x} " for c in text)


def guidelines_html(markdown: str) -> str:
    """Render the guidelines. HTML in them is shown as text, and no image is fetched."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = parser.parse(markdown)
    for token in tokens:
        if token.nesting == 1 and token.level == 0:
            token.attrSet("dir", "auto")
    return f'<div class="qa-guidelines">{parser.renderer.render(tokens, parser.options, {})}</div>'


def literal_text(text: str) -> str:
    """Replace `$` by its full-width form. In the XML, `$` starts a variable and has no escape."""
    return text.replace("$", "＄")
