"""The page of links that the coordinator sends to one annotator."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from qa_audit.campaign.qualification.messages import Feedback
from qa_audit.model.words import Words
from qa_audit.report.templating import render
from qa_audit.views.html import item_css, item_html


@dataclass(frozen=True, order=True)
class ProjectLink:
    review: bool
    name: str
    url: str
    items: int


def links_page(
    rater: str,
    email: str | None,
    personal_link: str | None,
    projects: Sequence[ProjectLink],
    words: Words,
    feedback: Sequence[Feedback],
) -> str:
    """Return the page's HTML. Without a personal link, it lists projects and explains the login."""
    marks = [
        (
            each.summary,
            [(Markup(item_html(view, words)), mark, why) for view, mark, why in each.answers],
        )
        for each in feedback
    ]
    return render(
        "links.html",
        rater=rater,
        email=email,
        personal_link=personal_link,
        projects=projects,
        feedback=marks,
        item_css=Markup(item_css()),
        say=words.say,
        language=words.html_language,
        direction=words.direction,
    )
