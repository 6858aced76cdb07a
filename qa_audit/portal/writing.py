"""What an annotator may change: their own answers and drafts.

Label Studio's own views store the answers, so that its counters and exports stay right.
"""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.views.decorators.http import require_POST
from rest_framework.parsers import JSONParser
from rest_framework.response import Response
from tasks.api import AnnotationAPI, AnnotationDraftListAPI, AnnotationsListAPI
from tasks.models import Annotation, AnnotationDraft, Task

from .free_answers import fault_of
from .models import Grant
from .practice import is_finished
from .visitor import Request

_ANSWER_FIELDS = {"result", "lead_time", "started_at", "draft_id", "unique_id"}


class NewAnswer(AnnotationsListAPI):
    """An answer or a skip. A skip is a record of its own, and never replaces an answer."""

    http_method_names = ("post",)
    parser_classes = (JSONParser,)

    def post(self, request: Any, pk: int) -> Response:
        grant = request.visitor.grant_for_task(pk)
        _allow_only(request, grant, {*_ANSWER_FIELDS, "was_cancelled"})
        if is_finished(grant):
            # The last answer may be sent twice if the connection failed, and that is no fault.
            return Response({"detail": "The practice is finished."}, status=409)
        if not request.data.get("was_cancelled") and (refusal := _refusal(request, grant, pk)):
            return refusal
        response = super().post(request, pk=pk)
        if not response.data["was_cancelled"]:
            _delete_drafts(grant, pk)
        return response


class ChangedAnswer(AnnotationAPI):
    http_method_names = ("patch",)
    parser_classes = (JSONParser,)

    def patch(self, request: Any, pk: int) -> Response:
        answer = Annotation.objects.filter(pk=pk).values("task", "project", "completed_by").first()
        grant = request.visitor.grant_for(answer and answer["project"])
        if answer["completed_by"] not in grant.annotator.account_ids:
            raise PermissionDenied
        _allow_only(request, grant, _ANSWER_FIELDS)
        # Without a new result, this would adopt and reveal a label that someone else wrote over it.
        # And practice answers are final once the right ones can be seen.
        if "result" not in request.data or is_finished(grant):
            raise PermissionDenied
        if refusal := _refusal(request, grant, answer["task"]):
            return refusal
        response = super().patch(request, pk=pk)
        _delete_drafts(grant, answer["task"])
        return response


class Draft(AnnotationDraftListAPI):
    """An annotator has one draft on a task. Saving replaces it."""

    http_method_names = ("post", "delete")
    parser_classes = (JSONParser,)

    def post(self, request: Any, pk: int) -> Response:
        grant = request.visitor.grant_for_task(pk)
        _allow_only(request, grant, _ANSWER_FIELDS)
        with transaction.atomic():
            _delete_drafts(grant, pk)
            return super().post(request, pk=pk)

    def delete(self, request: Any, pk: int) -> Response:
        _delete_drafts(request.visitor.grant_for_task(pk), pk)
        return Response(status=204)


@require_POST
def guidelines_seen(request: Request, project_id: int) -> HttpResponse:
    request.visitor.grant_for(project_id).mark_guidelines_seen()
    return HttpResponse(status=204)


def _refusal(request: Any, grant: Grant, task_id: int) -> Response | None:
    """Tell the annotator at once if marked spans or typed text would not be counted."""
    if grant.labels:
        return None
    data = Task.objects.values_list("data", flat=True).get(pk=task_id)
    fault = fault_of(request.data.get("result"), data)
    if fault is None:
        return None
    advice = grant.words.get("phrases", {}).get(fault.advice, fault.advice)
    return Response({"detail": advice}, status=400)


def _allow_only(request: Any, grant: Grant, fields: set[str]) -> None:
    """Label Studio would let a request name another author, task or project."""
    if not isinstance(request.data, dict) or request.query_params.keys() - {"project"}:
        raise PermissionDenied
    # Label Studio's own screen sends these with every answer.
    harmless = {
        "project": (grant.project_id, str(grant.project_id)),
        "parent_prediction": (None,),
        "parent_annotation": (None,),
    }
    for name, value in request.data.items():
        if name not in fields and value not in harmless.get(name, ()):
            raise PermissionDenied


def _delete_drafts(grant: Grant, task_id: int) -> None:
    # One by one, since only then does Label Studio update its counters.
    for draft in AnnotationDraft.objects.filter(task=task_id, user__in=grant.annotator.account_ids):
        draft.delete()
