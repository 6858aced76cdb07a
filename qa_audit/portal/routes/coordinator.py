"""The coordinator has all of Label Studio, and the API that `push` uses."""

from core.urls import urlpatterns as label_studio_routes
from django.urls import path, re_path

from .. import accounts, media, team

urlpatterns = [
    path("link/<int:annotator_id>/", accounts.follow_link),
    path("api/qa-audit/teams/<str:workspace>/", team.TeamAPI.as_view()),
    path("api/qa-audit/media/", media.MediaAPI.as_view(http_method_names=["get"])),
    re_path(
        rf"^api/qa-audit/media/{media.NAME}$", media.MediaAPI.as_view(http_method_names=["put"])
    ),
    re_path(rf"^qa-audit/media/{media.NAME}$", media.for_coordinator),
    *label_studio_routes,
]
