"""What the workbench's templates need beyond Django's own tags."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from studyapp.workbench import access, feedback

register = template.Library()
register.filter("sentence", feedback.sentence)


@register.simple_tag(takes_context=True)
def tab(
    context: template.Context, label: str, view: str, *args: Any, under: str = ""
) -> SafeString:
    """A link to a page of the study. It is marked on that page, and on those `under` a path."""
    name = context["study"].name
    address, here = reverse(view, args=[name, *args]), context["request"].path
    below = here.removeprefix(reverse("overview", args=[name])).partition("/")[0]
    current = "page" if here == address else "true" if below in under.split() else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, current, label)


@register.simple_tag
def upload_limit() -> dict[str, Any]:
    return {"bytes": access.MAX_UPLOAD_BYTES, "text": access.UPLOAD_LIMIT}


@register.filter
def percent(share: float) -> str:
    """Rounded down, so that a power of 0.797 does not pass for 80%."""
    return f"{int(100 * share + 1e-9)}%"


@register.filter
def is_local(address: str) -> bool:
    return urlsplit(address).hostname in {"localhost", "127.0.0.1", "::1"}


@register.filter
def phrases(rules: str, described: Mapping[str, str]) -> str:
    return "; ".join(described.get(rule, rule) for rule in rules.split())


@register.filter
def verse(text: str) -> SafeString:
    return marked_verse([(text, None)])


@register.filter
def marked_verse(pieces: Iterable[tuple[str, str | None]]) -> SafeString:
    """An element for each line, so that a long one hangs. A piece with a source is marked."""
    lines = [SafeString()]
    for text, source in pieces:
        for at, part in enumerate(text.split("\n")):
            if at:
                lines.append(SafeString())
            if source is None or not part:
                lines[-1] += escape(part)
            else:
                lines[-1] += format_html('<mark title="From {}">{}</mark>', source, part)
    return format_html_join("", "<div>{}</div>", ((line,) for line in lines))
