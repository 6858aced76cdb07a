"""The signed-in annotator behind a request, and the objects that are theirs."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from tasks.models import Task

from .models import Annotator, Grant
from .practice import is_open

LINK_IN_SESSION = "qa_audit_link"


@dataclass(frozen=True)
class Visitor:
    # One after a personal link. After a password, one for each workspace that knows the account.
    annotators: list[Annotator]

    def grants(self, **conditions: object) -> list[Grant]:
        """The projects that are open to the annotator now."""
        grants = Grant.objects.filter(annotator__in=self.annotators, **conditions)
        ordered = grants.select_related("annotator").order_by("review", "title", "project")
        return [grant for grant in ordered if is_open(grant)]

    def grant_for(self, project_id: object) -> Grant:
        """A project that does not exist is refused like one that is someone else's."""
        digits = str(project_id)
        if digits.isascii() and digits.isdecimal() and len(digits) < 10:
            for grant in self.grants(project=int(digits)):
                return grant
        raise PermissionDenied

    def grant_for_task(self, task_id: int) -> Grant:
        """The project comes from the task itself, never from what the request says."""
        return self.grant_for(
            Task.objects.filter(pk=task_id).values_list("project", flat=True).first()
        )


class Request(HttpRequest):
    """For type checking: a request that has passed the guard."""

    user: Any
    visitor: Visitor
    urlconf: str
