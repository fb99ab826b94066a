"""The limit on a request's size, and the short way to participants' pages."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from csp.utils import build_policy
from django.conf import settings
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import Resolver404, ResolverMatch, get_resolver

from studyapp.hosting.views import too_large

PARTICIPANT_PATHS = ("/p/", "/s/", "/health")  # The check must fail when their pages would.
MAX_PARTICIPANT_BYTES = 1_000_000

Handler = Callable[[HttpRequest], HttpResponseBase]


def declared_size(environ: Mapping[str, Any]) -> int:
    """Django reads no more of a body than this."""
    try:
        return max(0, int(environ.get("CONTENT_LENGTH") or 0))
    except ValueError:
        return 0


class RequestSizeLimit:
    """Refuses by the declared size, before any of the body is read."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.form_limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        participant = request.path_info.startswith(PARTICIPANT_PATHS)
        limit = MAX_PARTICIPANT_BYTES if participant else self.form_limit
        if declared_size(request.META) > limit and (participant or not _takes_files(request)):
            return too_large(limit)
        return self.get_response(request)


class ParticipantShortcut:
    """Calls participants' views directly, with no session, user or forgery cookie.

    The token in the address is what stops forgery there, and cookies may be blocked.
    """

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.call_view = cast(Handler, convert_exception_to_response(_call_view))
        self.headers = {
            "Content-Security-Policy": build_policy(),
            "X-Frame-Options": "DENY",
            "Cache-Control": "no-store",
        }

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith(PARTICIPANT_PATHS):
            request.resolver_match = _match(request)
        if request.resolver_match is None:
            return self.get_response(request)
        response = self.call_view(request)
        for name, value in self.headers.items():
            response.headers.setdefault(name, value)
        return response


def _call_view(request: HttpRequest) -> HttpResponseBase:
    match = request.resolver_match
    assert match is not None
    return match.func(request, *match.args, **match.kwargs)


def _takes_files(request: HttpRequest) -> bool:
    """Such a view has its own limit, and puts off the forgery check, which would read the body."""
    match = _match(request)
    return match is not None and getattr(match.func, "csrf_exempt", False)


def _match(request: HttpRequest) -> ResolverMatch | None:
    try:
        return get_resolver().resolve(request.path_info)
    except Resolver404:
        return None
