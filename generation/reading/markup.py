"""Poems from XHTML, HTML and TEI."""

import html
import re
from dataclasses import dataclass, field
from typing import TypeAlias

from lxml import etree

from generation.reading.entries import DropLog, OwnPoem, Reason, trim
from generation.reading.sources import base_name
from userfiles.errors import UserError

Element: TypeAlias = etree._Element

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
_SELF_CLOSED = re.compile(r"<(?!br\b|hr\b)([a-z][\w:]*)\b([^<>]*)/>")
_SPACES = re.compile(r"[ \t\n]+")
_HTML = re.compile(r"<(html|!doctype html|br|h[1-6])\b", re.IGNORECASE)
_TEI = re.compile(r"<(\w+:)?(TEI|teiCorpus|lg|l)\b")

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
_STANZAS = {"p", "lg", "blockquote", "pre", "tr", "sp", "ab", "ul", "ol", "stanza"}
_LINES = {"l", "div", "li", "line", "section", "article", "dd", "dt"}
_POEMS = {"poem", "poetry", "verse", "song", "hymn", "sonnet", "ballad", "ode", "elegy", "haiku"}
_LINE_CLASSES = re.compile(r"line|l|i\d+|indent\d+")
# By a tag's name, or a word of its class or type.
_NOT_VERSE = {
    Reason.METADATA: "script style teiheader nav toc front back titlepage figure figcaption fw "
    "frontmatter backmatter colophon imprint pg-boilerplate pgheader del sic abbr reg rdg",
    Reason.NOTE: "note notes footnote footnotes endnote endnotes rearnotes aside sidenote "
    "epigraph argument bridgehead dedication dateline byline signed closer trailer footer cite "
    "transnote bibl subtitle",
    Reason.MARK: "noteref fnanchor pagenum pagebreak linenum lnum num",
    Reason.SPEAKER: "speaker persona-label",
    Reason.DIRECTION: "stage stage-direction castlist",
}
_REASONS = {word: reason for reason, words in _NOT_VERSE.items() for word in words.split()}
# TEI gives two readings side by side, and these are the ones to leave out only there.
_ALTERNATIVES = {"sic", "abbr", "reg"}
GAP = "[…]"


@dataclass
class _Section:
    title: str
    author: str
    marked: bool  # the file says that this is a poem
    parts: list[str] = field(default_factory=list)


def read_markup(name: str, text: str, log: DropLog) -> tuple[list[OwnPoem], bool]:
    """The poems, and True; or, if the file marks none, the text under each heading, and False."""
    root = _parse(name, text)
    walker = _Walker(log, tei=_tag(root) != "html")
    walker.visit(root, in_poem=False)
    sections = [(section, _text(section.parts)) for section in walker.sections]
    marked = any(section.marked and body for section, body in sections)
    poems = []
    for section, body in sections:
        if body and section.marked == marked:
            poems.append(OwnPoem(body, section.title, section.author, source=base_name(name)))
        elif body:
            log.add(Reason.PROSE, body, body.count("\n") + 1)
    return poems, marked


def _parse(name: str, text: str) -> Element:
    text = _DECLARATION.sub("", text)
    parser: etree.XMLParser | etree.HTMLParser
    if _TEI.search(text) or (name.lower().endswith((".xml", ".tei")) and not _HTML.search(text)):
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    else:
        parser = etree.HTMLParser(remove_comments=True)
        text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    try:
        root = etree.fromstring(text, parser)
    except etree.XMLSyntaxError as error:
        raise UserError(
            f"{name}, line {error.lineno}: this is not valid XML ({error.msg}). Mend it there."
        ) from error
    # The HTML parser gives up in silence at its limits.
    for failure in parser.error_log.filter_from_fatals():
        raise UserError(
            f"{name}, line {failure.line}: the page cannot be read ({failure.message.strip()}). "
            "Save it as plain text."
        )
    return etree.Element("html") if root is None else root


class _Walker:
    def __init__(self, log: DropLog, tei: bool) -> None:
        self.log, self.tei = log, tei
        self.author = ""
        self.sections = [_Section("", "", marked=False)]

    def visit(self, element: Element, in_poem: bool, verbatim: bool = False) -> None:
        tag, labels = _tag(element), _labels(element)
        if tag in {"teiheader", "meta"} or (tag == "head" and not self.tei):
            self._read_author(element)
        elif tag in _HEADINGS:
            self._heading(element, in_poem)
        elif reason := self._reason(element, labels):
            self.log.add(reason, _plain(element))
        elif tag in {"br", "lb"}:
            self._write("\n" if tag == "br" or not _within(element, "l") else "")
        elif tag == "hr" and not in_poem:
            self._begin("", marked=False)
        elif tag == "gap":
            self._write(GAP)
        elif not in_poem and self._is_poem(element, labels):
            waiting = self.sections[-1]
            self._begin("" if _text(waiting.parts) else waiting.title, marked=True)
            self._children(element, True, verbatim)
            self._begin("", marked=False)
        else:
            edge = _edge(tag, labels)
            self._write(edge)
            self._children(element, in_poem, verbatim or tag == "pre")
            self._write(edge)

    def _children(self, element: Element, in_poem: bool, verbatim: bool) -> None:
        def write(text: str | None) -> None:
            if text:
                self._write(text.replace(" ", "\0") if verbatim else _SPACES.sub(" ", text))

        write(element.text)
        for child in element:
            if isinstance(child.tag, str):
                self.visit(child, in_poem, verbatim)
            elif child.tag is etree.Entity:
                write(html.unescape(child.text or ""))
            write(child.tail)

    def _is_poem(self, element: Element, labels: set[str]) -> bool:
        """In TEI, the outermost group of lines that is not itself a group of titled poems."""
        if not self.tei:
            return bool(labels & _POEMS) and _tag(element) not in {"p", "span", "body", "html"}
        groups = [child for child in element if _tag(child) in {"l", "lg", "sp"}]
        titled = (
            _labels(child) & (_POEMS - {"verse"}) or any(_tag(each) == "head" for each in child)
            for child in groups
        )
        return bool(groups) and (bool(labels & _POEMS) or not any(titled))

    def _reason(self, element: Element, labels: set[str]) -> Reason | None:
        tag = _tag(element)
        if tag in _ALTERNATIVES and not _within(element, "choice"):
            return None
        if tag == "num" and self.tei:
            return None
        if tag in {"sup", "a"} and re.fullmatch(r"\W*\d+\W*|[*†‡]", _plain(element)):
            return Reason.MARK
        if tag == "td" and "persona" in labels:
            return Reason.SPEAKER
        return next((_REASONS[word] for word in sorted(labels) if word in _REASONS), None)

    def _heading(self, element: Element, in_poem: bool) -> None:
        title = _plain(element)
        self.log.add(Reason.HEADING, title)
        section = self.sections[-1]
        if not in_poem:
            self._begin(title, marked=False)
        elif not "".join(section.parts).strip(" \n\1\2"):
            section.title, section.parts = section.title or title, []
        else:
            self._write("\2")

    def _read_author(self, header: Element) -> None:
        for element in header.iter(etree.Element):
            if _tag(element) == "author":
                self.author = _plain(element)
                return
            if element.get("name", "").lower() in {"author", "dc.creator"}:
                self.author = element.get("content", "")
                return

    def _begin(self, title: str, marked: bool) -> None:
        self.sections.append(_Section(title, self.author, marked))

    def _write(self, text: str) -> None:
        self.sections[-1].parts.append(text)


def _edge(tag: str, labels: set[str]) -> str:
    """What parts an element from its neighbours: \\1 at least a line end, \\2 a blank line."""
    if "stanza" in labels:
        return "\2"
    if tag in _LINES or any(map(_LINE_CLASSES.fullmatch, labels - {tag})):
        return "\1"
    return "\2" if tag in _STANZAS else " " if tag in {"td", "th"} else ""


def _text(parts: list[str]) -> str:
    def gap(run: re.Match[str]) -> str:
        return "\n\n" if "\2" in run[0] or run[0].count("\n") > 1 else "\n"

    text = re.sub(" {2,}", " ", "".join(parts))
    return trim(re.sub(" ?[\n\1\2][ \n\1\2]*", gap, text).strip(" ").replace("\0", " "))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def _labels(element: Element) -> set[str]:
    """Its name, and the words of its class, type and role without their prefixes."""
    labels = {_tag(element)}
    for key, value in element.items():
        if key in {"class", "role"} or key.endswith("type"):
            labels.update(word.rpartition(":")[2].removeprefix("doc-") for word in value.split())
    return {label.lower() for label in labels}


def _plain(element: Element) -> str:
    return " ".join("".join(map(str, element.itertext())).split())


def _within(element: Element, tag: str) -> bool:
    return any(_tag(ancestor) == tag for ancestor in element.iterancestors())
