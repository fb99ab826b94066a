"""Participants' pages as responses. A poem reaches them only as a `Reading`."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from studyapp.models import Participant, Trial
from studyapp.participation import endings
from studyapp.participation.arrivals import Refusal, Refused
from studyapp.participation.booklets import Booklet
from studyapp.participation.fields import MAX_TEXT, Field, Reply
from studyapp.participation.markup import direction, verse_html
from studyapp.participation.steps import ANALYSED, INSTRUCTIONS, QUESTIONS
from studyapp.participation.visits import Reading, Visit, reading

Kind = Trial.Kind
HEADERS = {"Referrer-Policy": "no-referrer"}  # The address holds the token.
_GAP = "\0"  # No protocol can hold one.
_NOTHING = Reply({}, [])


def respond(html: str, status: int = 200) -> HttpResponse:
    return HttpResponse(html, status=status, headers=HEADERS)


def render(name: str, language: str, **context: Any) -> str:
    with translation.override(language):
        return render_to_string(f"participation/{name}.html", {"language": language, **context})


def study_page(name: str, booklet: Booklet, role: str, **context: Any) -> str:
    protocol = booklet.protocol
    service = endings.SERVICES.get(protocol.recruiting.route, "")
    known = {"booklet": booklet, "protocol": protocol, "role": role, "service": service}
    return render(name, protocol.language, **known, **context)


def current_page(
    visit: Visit, reply: Reply = _NOTHING, *, shown_at: str = "", first_stands: bool = False
) -> str:
    """`reply` is an incomplete one to show again. `first_stands` answers a change of mind."""
    if visit.status != Participant.Status.STARTED:
        return _last_page(visit, first_stands)
    booklet, step = visit.booklet, visit.steps_done
    kind, *details = visit.steps[step]
    gaps: dict[str, str] = {"step": str(step), "shown_at": shown_at}
    if kind not in (QUESTIONS, INSTRUCTIONS):
        gaps |= _counter(visit) | _verse(booklet, kind, details)
    earlier = [earlier for earlier, *_ in visit.steps[:step] if earlier in ANALYSED]
    variant = {
        "kind": kind,
        "asked_score": details[0] if kind == Kind.CHECK else None,
        "new_question": kind in ANALYSED and bool(earlier) and earlier[-1] != kind,
        "first_stands": first_stands,
    }
    if reply.faulty:
        return _form_page(visit, reply, gaps, variant)
    # A template takes longer than all the rest of a request, so each variant is rendered once,
    # with gaps for what differs between participants.
    key = (visit.role, *variant.values())
    if key not in booklet.blanks:
        marks = {name: f"{_GAP}{name}{_GAP}" for name in gaps}
        booklet.blanks[key] = _form_page(visit, reply, marks, variant).split(_GAP)
    pieces = booklet.blanks[key].copy()
    pieces[1::2] = [gaps[name] for name in pieces[1::2]]
    return "".join(pieces)


def _form_page(visit: Visit, reply: Reply, gaps: dict[str, str], variant: dict[str, Any]) -> str:
    booklet, kind = visit.booklet, variant["kind"]
    asked = booklet.fields.get(kind, [])
    with translation.override(booklet.protocol.language):
        if kind == Kind.CHECK:
            asked, gaps = _check(booklet, asked, variant["asked_score"], gaps)
    rows = [(field, reply.values.get(field.name), field.name in reply.faulty) for field in asked]
    name = kind if kind in (QUESTIONS, INSTRUCTIONS) else "trial"
    context = {"rows": rows, "faulty": reply.faulty, "max_text": MAX_TEXT, **gaps, **variant}
    return study_page(name, booklet, visit.role, **context)


def _check(
    booklet: Booklet, asked: list[Field], score: int, gaps: dict[str, str]
) -> tuple[list[Field], dict[str, str]]:
    """Panels accept a check only if the question itself says what to choose."""
    order = _("To show that you are reading, choose %(score)s.") % {"score": score}
    lines = [
        _("No poem stands upon this page:"),
        _("it only checks that you are reading."),
        _("For every question below, choose %(score)s.") % {"score": score},
    ]
    verse = verse_html("\n".join(lines), booklet.protocol.language, css_class="verse")
    asked = [replace(f, question=order) if f.widget == "scale" else f for f in asked]
    return asked, gaps | {"poem": verse}


def _counter(visit: Visit) -> dict[str, str]:
    """Practice is counted apart. Checks are counted in, or the count would give them away."""
    kinds = [step[0] for step in visit.steps]
    practice = kinds.count(Kind.PRACTICE)
    start = kinds.count(QUESTIONS) + kinds.count(INSTRUCTIONS)
    if kinds[visit.steps_done] == Kind.PRACTICE:
        done, total = visit.steps_done - start, practice
    else:
        done, total = visit.steps_done - start - practice, len(kinds) - start - practice
    return {"done": str(done), "number": str(done + 1), "total": str(total)}


def _verse(booklet: Booklet, kind: str, details: list[int]) -> dict[str, str]:
    protocol = booklet.protocol
    if kind == Kind.CHECK:
        return {}
    if kind != Kind.PRACTICE:
        poems = [reading(booklet, poem) for poem in details]
    elif details[0] < len(protocol.instructions.practice):
        poems = [Reading(protocol.instructions.practice[details[0]], protocol.language, "")]
    else:
        raise Refused(Refusal.OUTDATED_PREVIEW)
    shown: dict[str, str] = {
        gap: verse_html(poem.text, poem.language)
        for gap, poem in zip(("poem", "second_poem"), poems, strict=False)
    }
    # One prompt stands above a pair only if it is that of both.
    prompts = {poem.prompt for poem in poems}
    return shown | {"prompt": _prompt_html(prompts.pop() if len(prompts) == 1 else "")}


def _prompt_html(prompt: str) -> SafeString:
    if not prompt:
        return SafeString("")
    return format_html('<p class="prompt" dir="{}">{}</p>', direction(prompt), prompt)


def _last_page(visit: Visit, first_stands: bool) -> str:
    with translation.override(visit.booklet.protocol.language):
        authors = [
            (verse_html(poem.text, poem.language, css_class="verse"), credit)
            for poem, credit in endings.revealed_authors(visit)
        ]
    context = {"status": visit.status, "authors": authors, "first_stands": first_stands}
    return study_page("end", visit.booklet, visit.role, back=endings.way_back(visit), **context)
