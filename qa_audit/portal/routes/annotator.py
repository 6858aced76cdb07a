"""All that an annotator can reach. Each view checks that the object is the annotator's own."""

from django.urls import path, re_path
from django.views.generic import RedirectView
from users.views import logout

from .. import media, pages, reading, writing
from .public import ways_in

urlpatterns = [
    *ways_in,
    re_path(r"^logout/?$", logout),
    path("", pages.home, name="main"),
    re_path(r"^projects/?$", RedirectView.as_view(url="/")),
    path("projects/<int:project_id>/data", pages.screen),
    path("projects/<int:project_id>/data/", pages.screen),
    path("projects/<int:project_id>/answers", pages.answers),
    path("projects/<int:project_id>/guidelines", pages.guidelines),
    re_path(rf"^qa-audit/media/{media.NAME}$", media.for_annotator),
    path("api/current-user/whoami", reading.whoami),
    path("api/projects/<int:project_id>/", reading.project),
    path("api/projects/<int:project_id>/guidelines-seen", writing.guidelines_seen),
    path("api/dm/actions/", reading.next_task),
    path("api/tasks/", reading.task_list),
    path("api/tasks/<int:pk>/", reading.task),
    path("api/tasks/<int:pk>/annotations/", writing.NewAnswer.as_view()),
    path("api/tasks/<int:pk>/drafts", writing.Draft.as_view()),
    path("api/annotations/<int:pk>/", writing.ChangedAnswer.as_view()),
    re_path("", pages.refuse),
]
handler403 = pages.refuse
