"""Telling whether a labelled item has changed."""

from qa_audit.labelstudio.item_text import judged_words

BLOCK = '<div class="qa-block"><div class="qa-text">a &lt; b</div></div>'


def test_markup_legends_and_folded_columns_are_not_part_of_an_item():
    html = (
        '<div class="qa-block new">a <mark>&#60;</mark><br>b</div>'
        '<section class="qa-legend"><div><b>PER</b>: a person</div></section>'
        f"<details><summary>Any heading</summary>{BLOCK}</details>"
    )
    assert judged_words(html) == judged_words(BLOCK) == ["a", "<", "b"]


def test_a_folded_context_and_text_after_a_legend_are_part_of_an_item():
    html = (
        '<section class="qa-legend">key</section>'
        '<div class="qa-block">start<details><summary>Whole</summary>end</details></div>'
    )
    assert judged_words(html) == ["start", "end"]
