"""The items' pictures and sounds. `push` uploads them, and only their annotators can get them."""

import base64
import hashlib
import os
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_safe
from ranged_fileresponse import RangedFileResponse
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request as ApiRequest
from rest_framework.response import Response
from rest_framework.views import APIView
from tasks.models import Task

from .visitor import Request

# A file's name is the hash of its content, and then its MIME type with a dot for the slash.
NAME = r"(?P<name>[0-9a-f]{64}\.(?:image|audio)\.[a-z0-9]{3,4})"


def _folder() -> Path:
    return Path(settings.BASE_DATA_DIR, "qa-audit-media")


class MediaAPI(APIView):
    """Only the coordinator's routes lead here."""

    permission_classes = (IsAuthenticated,)
    schema = None

    def get(self, request: ApiRequest) -> Response:
        """The names of the files that the server has."""
        return Response([path.name for path in _folder().glob("*.*.*")])

    def put(self, request: ApiRequest, name: str) -> Response:
        content = base64.b64decode(request.data["content"])
        if hashlib.sha256(content).hexdigest() != name.partition(".")[0]:
            raise ValidationError("The file does not have the hash that it is named after.")
        _folder().mkdir(exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=_folder())
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        Path(draft).replace(_folder() / name)
        return Response({"name": name})


@require_safe
def for_annotator(request: Request, name: str) -> HttpResponse:
    """A file that is in none of the annotator's items is refused like one that does not exist."""
    projects = [grant.project_id for grant in request.visitor.grants()]
    # An item's own text cannot hold this, because its quotation marks are escaped.
    source = f'src="/qa-audit/media/{name}"'
    pages = Task.objects.filter(project__in=projects, data__html__icontains=name)
    if not any(source in html for html in pages.values_list("data__html", flat=True)):
        raise PermissionDenied
    return for_coordinator(request, name)


@require_safe
def for_coordinator(request: Request, name: str) -> HttpResponse:
    path = _folder() / name
    if not path.is_file():
        raise Http404
    mime_type = name.partition(".")[2].replace(".", "/")
    # Safari plays a sound only from a server that can send a part of it.
    response: HttpResponse = RangedFileResponse(request, path.open("rb"), content_type=mime_type)
    response["Cache-Control"] = "private, max-age=3600"
    response["X-Content-Type-Options"] = "nosniff"
    return response
