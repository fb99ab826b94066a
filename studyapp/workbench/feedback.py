"""What a researcher sees after an action: where its mistakes show, and which page follows."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import capfirst

from studyapp.models import Study
from userfiles.errors import UserError


@contextmanager
def errors_beside(form: BaseForm, field: str | None = None) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        form.add_error(field, sentence(str(error)))


@contextmanager
def errors_on_next_page(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, sentence(str(error)))


def back(request: HttpRequest, study: Study) -> HttpResponse:
    """To the page that a button was pressed on."""
    address = request.POST.get("next", "")
    if address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None):
        return HttpResponseRedirect(address)
    return redirect("overview", study.name)


def sentence(message: str) -> str:
    """Messages are written to follow a colon. One that starts with a name keeps its spelling."""
    first_word = message.partition(" ")[0]
    return capfirst(message) if first_word.isalpha() else message
