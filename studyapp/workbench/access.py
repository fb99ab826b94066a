"""Who may do what with a study. Every view of a study goes through `study_view`."""

from collections.abc import Callable
from enum import IntEnum
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from studyapp.hosting.middleware import declared_size
from studyapp.models import Researcher, Share, Study

MAX_UPLOAD_BYTES = 100_000_000
UPLOAD_LIMIT = (
    f"One upload can be up to {MAX_UPLOAD_BYTES // 10**6} MB. "
    "Put larger files in a zip, or upload them in parts."
)

View = Callable[..., HttpResponseBase]


class Role(IntEnum):
    VIEWER = 1
    EDITOR = 2
    OWNER = 3


class Request(HttpRequest):
    """A request as a signed-in view gets it."""

    user: Researcher
    role: Role  # in the study that the address names


def visible_studies(researcher: Researcher) -> QuerySet[Study]:
    shared = Share.objects.filter(researcher=researcher).values("study")
    return Study.objects.filter(Q(owner=researcher) | Q(pk__in=shared)).select_related("owner")


def role_in(study: Study, researcher: Researcher) -> Role | None:
    if study.owner_id == researcher.pk:
        return Role.OWNER
    share = study.shares.filter(researcher=researcher).first()
    if share is None:
        return None
    return Role.EDITOR if share.can_edit else Role.VIEWER


def signed_in(view: View) -> View:
    return never_cache(login_required(view))


def study_view(*, get: Role | None = None, post: Role | None = None) -> Callable[[View], View]:
    """Hands the view its study, if the researcher has the role that the request's method needs."""
    needs = {"GET": get, "HEAD": get, "POST": post}

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, name: str, **kwargs: Any) -> HttpResponseBase:
            study = Study.objects.select_related("owner").filter(name=name).first()
            role = role_in(study, request.user) if study else None
            if role is None:
                raise Http404  # Even that a study of this name exists is its owner's business.
            request.role = role
            needed = needs[request.method or ""] or Role.OWNER
            if role < needed:
                who = "its owner" if needed == Role.OWNER else "those who may edit it"
                return refusal(request, 403, "Not allowed", f"This part of a study is for {who}.")
            return view(request, study, **kwargs)

        methods = [method for method, role in needs.items() if role]
        return signed_in(require_http_methods(methods)(guarded))

    return decorate


def takes_files(view: View) -> View:
    """Goes innermost. The forgery check reads the whole body, so it waits for the other checks."""
    protected = csrf_protect(view)

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if declared_size(request.META) > MAX_UPLOAD_BYTES:
            return refusal(request, 413, "That upload is too large", UPLOAD_LIMIT)
        return protected(request, *args, **kwargs)

    return guarded


def refusal(request: HttpRequest, status: int, heading: str, text: str) -> HttpResponse:
    context = {"heading": heading, "text": text}
    return render(request, "workbench/refusal.html", context, status=status)


def study_page(request: Request, study: Study, template: str, **context: Any) -> HttpResponse:
    may_run, is_draft = request.role >= Role.EDITOR, study.state == Study.State.DRAFT
    context |= {
        "study": study,
        "is_draft": is_draft,
        "may_run": may_run,
        "may_edit": may_run and is_draft,
        "is_owner": request.role == Role.OWNER,
    }
    return render(request, f"workbench/{template}.html", context)
