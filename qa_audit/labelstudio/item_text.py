"""The text of an item as an annotator read it, for telling whether the item has changed."""

from html.parser import HTMLParser

_NOT_JUDGED = {
    "qa-legend",
    "qa-title",
    "qa-aside",
    "qa-badge",
    "qa-original",
    "qa-typeset",
    "qa-fault",
}


def judged_words(html: str) -> list[str]:
    """Return the words of an item in order, without its folded columns and its original.

    Our own words, such as titles, are left out too, because they may be translated later.
    A long context that is folded inside a block is part of the item, so its words are included.
    """
    parser = _WordCollector()
    parser.feed(html)
    parser.close()
    return parser.words


class _WordCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        # For each open element: its tag, and whether its text is left out.
        self._open_elements: list[tuple[str, bool]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = (dict(attrs).get("class") or "").split()
        if "qa-badge" in classes:
            self.handle_data("✓")
        is_ours = tag == "summary" or not _NOT_JUDGED.isdisjoint(classes)
        is_in_block = any(open_tag == "div" for open_tag, _ in self._open_elements)
        is_folded_columns = tag == "details" and not is_in_block
        self._open_elements.append((tag, is_ours or is_folded_columns))

    def handle_endtag(self, tag: str) -> None:
        # This also closes any elements inside it that have no end tag, such as <br>.
        while self._open_elements:
            open_tag, _ = self._open_elements.pop()
            if open_tag == tag:
                break

    def handle_data(self, data: str) -> None:
        if not any(is_left_out for _, is_left_out in self._open_elements):
            self.words.extend(data.split())
