"""An annotator's pages: home, the labelling screen, earlier answers and the guidelines."""

from typing import Any
from xml.etree.ElementTree import fromstring

import lxml.html
from core.feature_flags import all_flags
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils.text import Truncator
from django.views.decorators.http import require_safe
from tasks.models import Task

from .free_answers import read_answer, values_in
from .models import Grant
from .practice import Outcome, is_finished, outcome_of
from .progress import VERDICT, progress_of
from .rendering import page
from .visitor import Request

_EXCERPT_LENGTH = 160


@require_safe
def home(request: Request) -> HttpResponse:
    all_projects = [progress_of(grant) for grant in request.visitor.grants()]
    outcomes = [(each.grant, outcome) for each in all_projects if (outcome := outcome_of(each))]
    projects = [each for each in all_projects if each.total and not outcome_of(each)]
    unfinished = [project for project in projects if project.waiting]
    # Go on with what was begun, and leave for last a project in which only skipped items remain.
    unfinished.sort(key=lambda project: (project.waiting == project.skipped, not project.done))
    only_skips_left = all(project.waiting == project.skipped for project in unfinished)
    done = sum(project.done for project in projects)
    return page(
        "portal/home.html",
        words=next((project.grant.words for project in (*unfinished, *all_projects)), {}),
        name=next((annotator.name for annotator in request.visitor.annotators), None),
        user_id=request.user.pk,
        projects=projects,
        outcomes=outcomes,
        next_project=unfinished[0] if unfinished else None,
        done=done,
        total=sum(project.total for project in projects),
        has_begun=bool(done) or only_skips_left,
        only_skips_left=only_skips_left,
    )


@require_safe
def screen(request: Request, project_id: int) -> HttpResponse:
    grant = request.visitor.grant_for(project_id)
    if is_finished(grant):
        return HttpResponseRedirect(f"/projects/{project_id}/answers")
    # The editor reads these as `window.APP_SETTINGS`, as on Label Studio's own pages.
    editor_settings = {
        "user": {"id": request.user.pk},
        "feature_flags": all_flags(request.user),
        "feature_flags_default_value": True,
    }
    return page(
        "portal/screen.html",
        words=grant.words,
        grant=grant,
        user_id=request.user.pk,
        editor=editor_settings,
    )


@require_safe
def guidelines(request: Request, project_id: int) -> HttpResponse:
    grant = request.visitor.grant_for(project_id)
    grant.mark_guidelines_seen()
    return page("portal/guidelines.html", words=grant.words, grant=grant)


@require_safe
def answers(request: Request, project_id: int) -> HttpResponse:
    progress = progress_of(request.visitor.grant_for(project_id))
    data = dict(Task.objects.filter(project=project_id).values_list("id", "data"))
    if outcome := outcome_of(progress):
        return _right_answers(progress.grant, outcome, data)
    rows = []
    for task in (*progress.skipped, *reversed(progress.answered)):
        result = task.answer["result"] if task.answer else []
        shown = data[task.id]
        verdict = "".join(values_in(result, "choices", VERDICT))
        if task.answer and "rule" in shown:
            verdict = _summary(result, shown)
        excerpt = _excerpt(shown.get("html", "")) or shown.get("text", "")
        rows.append(
            {
                "task": task,
                "position": shown.get("position", ""),
                "excerpt": Truncator(excerpt).chars(_EXCERPT_LENGTH),
                "verdict": verdict,
                "comment": "\n".join(values_in(result, "text", "comment")),
            }
        )
    return page("portal/answers.html", words=progress.grant.words, progress=progress, rows=rows)


def _right_answers(grant: Grant, outcome: Outcome, data: dict[int, Any]) -> HttpResponse:
    return page(
        "portal/right_answers.html",
        words=grant.words,
        outcome=outcome,
        rows=[(answer, data[answer.task.id]) for answer in outcome.answers],
        item_css=fromstring(grant.project.label_config).findtext("Style", ""),
    )


def _excerpt(html: str) -> str:
    """The text under judgement, by which the annotator recognises the item."""
    item = lxml.html.fragment_fromstring(html, create_parent=True)
    for original in item.find_class("qa-original"):
        original.drop_tree()
    blocks = item.find_class("qa-main") or [item]
    texts = [text.text_content() for block in blocks for text in block.find_class("qa-text")]
    return " · ".join(texts)


def _summary(result: Any, data: dict[str, Any]) -> str:
    """What was marked or typed, or a dash if the annotator said that there is nothing."""
    answer = read_answer(data["rule"], result, data)
    texts = [*(span[3] for span in answer.spans), *(text for _, text in answer.texts)]
    return Truncator(" · ".join(texts)).chars(_EXCERPT_LENGTH) or "–"


def refuse(request: Request, exception: Exception | None = None) -> HttpResponse:
    """The answer to everything that is not the annotator's own."""
    if request.path.startswith("/api/") or request.method not in ("GET", "HEAD"):
        return JsonResponse({"detail": "This is not part of your work."}, status=403)
    return page(
        "portal/not_yours.html",
        status=403,
        words=next((grant.words for grant in request.visitor.grants()), {}),
    )


def ask_to_sign_in(request: Request) -> HttpResponse:
    """The answer to a stranger, whatever was asked for."""
    if request.path.startswith("/api/") or request.method not in ("GET", "HEAD"):
        return JsonResponse({"detail": "You are not signed in."}, status=401)
    return redirect_to_login(request.path)
