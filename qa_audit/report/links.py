"""The page that one annotator is sent."""

from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.report.templating import render


@dataclass(frozen=True, order=True)
class Link:
    review: bool
    name: str
    url: str
    items: int


def links_page(
    rater: str, email: str | None, invite_url: str, links: Sequence[Link], labels: Sequence[str]
) -> str:
    return render(
        "links.html", rater=rater, email=email, invite_url=invite_url, links=links, labels=labels
    )
