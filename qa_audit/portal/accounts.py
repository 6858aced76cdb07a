"""Accounts and the ways in: the coordinator's login, personal links, and the invitation."""

import os
import time
from typing import Any

import sesame.utils
from core.middleware import enforce_csrf_checks
from django.contrib import auth
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from organizations.models import Organization
from rest_framework.authtoken.models import Token
from users.forms import UserSignupForm
from users.models import User
from users.views import user_signup

from .models import Annotator
from .rendering import page
from .visitor import LINK_IN_SESSION, Request


def ensure_coordinator() -> None:
    """Make the coordinator's account and the organisation, unless an earlier start did."""
    email, password, token = (
        os.environ[f"LABEL_STUDIO_{name}"] for name in ("USERNAME", "PASSWORD", "USER_TOKEN")
    )
    user = User.objects.filter(email=email).first()
    if user is None:
        user = User.objects.create_superuser(email, password)
        Token.objects.filter(user=user).update(key=token)
    if not Organization.objects.exists():
        Organization.create_organization(
            created_by=user, title="Label Studio", legacy_api_tokens_enabled=True
        )
    _join_organisation(user)


def account_for(email: str) -> Any:
    """The account with this email. A new one has no password, so only a link opens it."""
    user = User.objects.filter(email__iexact=email).first()
    if user is None:
        user = User.objects.create_user(email, None, username=email.partition("@")[0])
        _join_organisation(user)
    return user


def _join_organisation(user: Any) -> None:
    organisation = Organization.objects.first()
    organisation.add_user(user)
    user.active_organization = organisation
    user.save(update_fields=["active_organization"])


def link_path(annotator: Annotator) -> str:
    """The annotator's link. If the last one no longer works, a new one is made."""
    scope = str(annotator.link_id)
    if not sesame.utils.get_user(annotator.link_key, scope=scope, update_last_login=False):
        annotator.link_key = sesame.utils.get_token(annotator.user, scope=scope)
        annotator.save(update_fields=["link_key"])
    # The secret is in the query, since Django logs the paths of failed requests.
    return f"/link/{annotator.pk}/?key={annotator.link_key}"


@require_safe
@never_cache
def follow_link(request: Request, annotator_id: int) -> HttpResponse:
    annotator = Annotator.objects.filter(pk=annotator_id).first()
    key = request.GET.get("key", "")
    user = annotator and sesame.utils.get_user(key, scope=str(annotator.link_id))
    if annotator is None or user is None:
        grant = annotator.grants.first() if annotator else None
        return page("portal/broken_link.html", status=403, words=grant.words if grant else {})
    _sign_in(request, user)
    request.session[LINK_IN_SESSION] = str(annotator.link_id)
    # The redirect takes the secret out of the address bar.
    return HttpResponseRedirect("/")


@enforce_csrf_checks  # type: ignore[untyped-decorator]
def sign_up(request: Request) -> HttpResponse:
    """Label Studio's sign-up, which also accepts an account that `push` made and nobody has used.

    Once its link has been opened, an account can no longer be taken with the invitation.
    """
    email = request.POST.get("email", "").strip()
    unused = User.objects.filter(email__iexact=email, last_login=None, is_superuser=False).first()
    invited = constant_time_compare(
        request.GET.get("token", ""), Organization.objects.first().token
    )
    if not invited or unused is None or unused.has_usable_password():
        response: HttpResponse = user_signup(request)
        return response
    form = UserSignupForm(request.POST)
    # The form's complaint that the email is taken does not apply.
    form.errors.pop("email", None)
    if form.errors:
        return page("users/new-ui/user_signup.html", request, user_form=form)
    unused.set_password(form.cleaned_data["password"])
    unused.save(update_fields=["password"])
    _sign_in(request, unused)
    return HttpResponseRedirect("/")


def _sign_in(request: Request, user: Any) -> None:
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    # Label Studio ends any session that lacks this.
    request.session["last_login"] = time.time()
