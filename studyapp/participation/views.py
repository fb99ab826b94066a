"""Participants' pages. The token in the path is all that names someone, and stops forgery."""

import logging
import re
import time
from collections.abc import Callable
from functools import wraps
from typing import get_args

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.middleware.gzip import GZipMiddleware
from django.utils.translation.trans_real import parse_accept_lang_header

from studyapp.models import Participant, Study
from studyapp.participation import endings, joining, links
from studyapp.participation.answering import answer_step, is_change_of_mind
from studyapp.participation.arrivals import Arrival, Refusal, Refused, read_arrival
from studyapp.participation.booklets import Booklet, booklet_of
from studyapp.participation.fields import read_reply
from studyapp.participation.pages import HEADERS, current_page, render, respond, study_page
from studyapp.participation.places import state_for_arrivals
from studyapp.participation.visits import Visit, find_visit
from studyapp.protocol import Protocol

View = Callable[..., HttpResponse]
COOKIE, COOKIE_SECONDS = "continue", 60 * 24 * 3600
COMPRESS_ABOVE = 4000  # bytes; below it, compressing costs the server more than it saves a phone
LANGUAGES = get_args(Protocol.model_fields["language"].annotation)
STATUS = {Refusal.UNKNOWN_LINK: 404, Refusal.UNFILLED_LINK: 400, Refusal.BUSY: 429}

logger = logging.getLogger(__name__)


def participants_page(view: View) -> View:
    compress = GZipMiddleware(view).process_response

    @wraps(view)
    def guarded(request: HttpRequest, **path: str) -> HttpResponse:
        if request.method not in {"GET", "HEAD", "POST"}:
            return HttpResponseNotAllowed(["GET", "HEAD", "POST"])
        try:
            response = view(request, **path)
        except DatabaseError as error:
            # Later lines of PostgreSQL's messages quote the row.
            logger.error("The database failed a participant: %s", str(error).partition("\n")[0])
            response = _try_again(request, _language(request), 503)
        if len(response.content) > COMPRESS_ABOVE:
            compress(request, response)  # in place
        return response

    return guarded


def for_visit(view: Callable[[HttpRequest, Visit], HttpResponse]) -> View:
    @participants_page
    def found(request: HttpRequest, token: str) -> HttpResponse:
        if (visit := find_visit(token)) is None:
            return unknown(request)
        try:
            return view(request, visit)
        except Refused as refused:
            return _refusal(visit.booklet, refused.reason)

    return found


@participants_page
def unknown(request: HttpRequest) -> HttpResponse:
    return respond(render("refusal", _language(request), reason=Refusal.UNKNOWN_LINK), 404)


@participants_page
def welcome(request: HttpRequest, key: str) -> HttpResponse:
    found = Study.objects.filter(link_key=key).values_list("plan_hash", "state", "simulated")[:1]
    if not found:
        return unknown(request)
    plan_hash, state, simulated = found[0]
    booklet = booklet_of(key, plan_hash)
    try:
        arrival = read_arrival(booklet, request.GET.lists())
        # Another site's form must not give consent for someone.
        posted = request.method == "POST" and request.headers.get("Sec-Fetch-Site") != "cross-site"
        if posted and "decline" not in request.POST:
            return _admit(request, booklet, arrival)
        if token := joining.returning_token(booklet, arrival):
            return _redirect(f"/p/{token}/")
        if posted:
            return _declined(booklet, arrival)
        joining.check_welcome(booklet, arrival, state_for_arrivals(state, simulated))
    except Refused as refused:
        if refused.reason == Refusal.BUSY:
            return _try_again(request, booklet.protocol.language, STATUS[Refusal.BUSY])
        return _refusal(booklet, refused.reason, _earlier_visit(request))
    earlier = _earlier_visit(request) if arrival == Arrival() else None
    ticket = joining.new_ticket()
    return respond(study_page("welcome", booklet, arrival.role, ticket=ticket, earlier=earlier))


@for_visit
def step(request: HttpRequest, visit: Visit) -> HttpResponse:
    if request.method != "POST":
        return respond(current_page(visit, shown_at=str(int(1000 * time.time()))))
    posted = request.POST
    named = _number(posted.get("step", ""))
    if named is None or named >= len(visit.steps) or named > visit.steps_done:
        return respond(current_page(visit))
    reply = read_reply(visit.booklet.fields.get(visit.steps[named][0], []), posted.dict())
    if named == visit.steps_done and visit.status == Participant.Status.STARTED:
        shown_at = _number(posted.get("shown_at", "")) or 0
        if reply.faulty:
            return respond(current_page(visit, reply, shown_at=str(shown_at)))
        if answer_step(visit, reply.values, shown_at / 1000):
            return respond(current_page(visit))
        visit = find_visit(visit.token) or visit  # Another request came first.
    answered = visit.status != Participant.Status.WITHDRAWN and not reply.faulty
    changed = answered and is_change_of_mind(visit, named, reply.values)
    return respond(current_page(visit, first_stands=changed))


@for_visit
def about(request: HttpRequest, visit: Visit) -> HttpResponse:
    return respond(study_page("about", visit.booklet, visit.role))


@for_visit
def withdraw(request: HttpRequest, visit: Visit) -> HttpResponse:
    offered = visit.booklet.protocol.debrief.withdrawal
    if offered and request.method == "POST":
        endings.withdraw(visit)
    elif offered and visit.status != Participant.Status.WITHDRAWN:
        return respond(study_page("withdraw", visit.booklet, visit.role))
    return _redirect(f"/p/{visit.token}/")


def _admit(request: HttpRequest, booklet: Booklet, arrival: Arrival) -> HttpResponse:
    token = joining.join(booklet, arrival, request.POST.get("ticket", ""))
    response = _redirect(f"/p/{token}/")
    if arrival == Arrival():  # Any other link says by itself who has come back.
        response.set_cookie(
            COOKIE,
            token,
            max_age=COOKIE_SECONDS,
            path=request.path,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _earlier_visit(request: HttpRequest) -> dict[str, str] | None:
    token = request.COOKIES.get(COOKIE, "")
    visit = find_visit(token) if re.fullmatch(r"[0-9a-f]{40}", token) else None
    return {"address": f"/p/{token}/", "status": visit.status} if visit else None


def _declined(booklet: Booklet, arrival: Arrival) -> HttpResponse:
    recruiting, back = booklet.protocol.recruiting, endings.WayBack()
    if arrival.role != Participant.Role.PILOT:
        back = endings.WayBack(recruiting.no_consent_code, links.no_consent_address(recruiting))
    return respond(study_page("end", booklet, arrival.role, status="declined", back=back))


def _refusal(
    booklet: Booklet, reason: Refusal, earlier: dict[str, str] | None = None
) -> HttpResponse:
    html = study_page("refusal", booklet, "", reason=reason, earlier=earlier)
    return respond(html, STATUS.get(reason, 200))


def _try_again(request: HttpRequest, language: str, status: int) -> HttpResponse:
    """Made from the request alone, because the database may be out of reach."""
    context = {"posted": request.method == "POST", "kept": request.POST.dict().items()}
    response = respond(render("try_again", language, **context), status)
    response["Retry-After"] = "10"
    return response


def _language(request: HttpRequest) -> str:
    """For when the study's is not known: that of the page which was sent, or the browser's."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    wanted = [request.POST.get("language", ""), *(code[:2] for code, _ in accepted)]
    return next((code for code in wanted if code in LANGUAGES), LANGUAGES[0])


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 16 else None


def _redirect(path: str) -> HttpResponse:
    return HttpResponseRedirect(path, status=303, headers=HEADERS)
