"""Where a page shows the mistakes that the plain functions refuse."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest
from django.utils.text import capfirst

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


def sentence(message: str) -> str:
    """Messages are written to follow a colon. One that starts with a name keeps its spelling."""
    first_word = message.partition(" ")[0]
    return capfirst(message) if first_word.isalpha() else message
