"""Pages for a request that cannot be served."""

from django.http import HttpRequest, HttpResponse

from studyapp.workbench.access import refusal


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(
        request,
        404,
        "There is nothing here",
        "Check the address. If it leads to a study, that may have been deleted, "
        "or not shared with you.",
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(
        request,
        403,
        "That form has expired",
        "Nothing was changed. Go back, reload the page and send it again. "
        "Signing in needs cookies, so check that your browser allows them.",
    )
