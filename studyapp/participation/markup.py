"""Poems and the researcher's Markdown as HTML. Whatever they hold stays text."""

import re
from html import escape
from unicodedata import bidirectional

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# Images would be fetched from another host, and text indented to look tidy in TOML is not code.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["image", "code"])
_STANZA_GAP = re.compile(r"\n\s*\n")


def verse_html(text: str, language: str, *, css_class: str = "poem") -> SafeString:
    """A paragraph for each stanza, and a span for each line so that a long one can hang."""
    stanzas = "\n\n".join(
        "<p><span>" + "</span>\n<span>".join(map(str.rstrip, stanza.splitlines())) + "</span></p>"
        for stanza in _STANZA_GAP.split(escape(text, quote=False).lstrip("\r\n").rstrip())
    )
    # A region, like a space at a line's end, is unseen, but could mark a condition in the source.
    language = re.split("[-_]", language)[0].lower()
    attributes = f'class="{css_class}" lang="{escape(language)}" dir="{direction(text)}"'
    return SafeString(f"<div {attributes}>{stanzas}</div>")


def direction(text: str) -> str:
    """That of most of its opening letters. A browser would go by the first alone."""
    if text.isascii():
        return "ltr"
    classes = list(map(bidirectional, text[:200]))
    return "rtl" if classes.count("R") + classes.count("AL") > classes.count("L") else "ltr"


def markdown_html(text: str) -> SafeString:
    tokens = _MARKDOWN.parse(text)
    # The page has its own first-level heading, and a skipped level misleads a screen reader.
    above: list[str] = []
    for token in tokens:
        if token.type == "heading_open":
            above = [*(tag for tag in above if tag < token.tag), token.tag]
        if token.type in {"heading_open", "heading_close"}:
            token.tag = f"h{min(len(above) + 1, 6)}"
    return SafeString(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
