"""The health check, and pages for errors, which must work when the database does not."""

import logging

from django.core.exceptions import DisallowedHost
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from studyapp.models import Study

logger = logging.getLogger(__name__)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        Study.objects.exists()
    except Error as error:
        logger.error("The database does not answer: %s", error)
        return HttpResponse("the database does not answer\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse("User-agent: *\nDisallow: /\n", "text/plain")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _page(
            400,
            "This site does not answer to that address",
            "If you run it, set VERSEJURY_PUBLIC_URL to the address in your browser, "
            "up to the first single slash, and start the server again.",
        )
    return _page(
        400, "That request could not be read", "Nothing was changed. Go back and try again."
    )


def too_large(limit: int) -> HttpResponse:
    return _page(
        413,
        "That is too much to send at once",
        f"The limit is {limit / 1e6:g} MB, and nothing was changed. Go back and shorten the text.",
    )


def server_error(request: HttpRequest) -> HttpResponse:
    return _page(
        500,
        "Something went wrong on our side",
        "Everything that you finished before this is saved. Wait a moment, then reload this page.",
    )


def _page(status: int, heading: str, text: str) -> HttpResponse:
    page = render_to_string("hosting/error.html", {"heading": heading, "text": text})
    return HttpResponse(page, status=status)
