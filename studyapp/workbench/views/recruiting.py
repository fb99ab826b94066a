"""The links that bring participants, and the lists by which they are paid."""

import io

import segno
from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from studyapp.hosting.addresses import public_url
from studyapp.models import Study
from studyapp.participation import links, payments
from studyapp.workbench.access import Request, Role, study_page, study_view
from studyapp.workbench.downloads import attachment
from studyapp.workbench.feedback import errors_beside, errors_on_next_page
from studyapp.workbench.forms.base import Form
from userfiles.tables import csv_bytes

REVIEWS_LISTED = 200


class LinksForm(Form):
    count = forms.IntegerField(label="How many more", initial=50)


class BonusForm(Form):
    amount = forms.FloatField(label="Bonus for each")


@study_view(get=Role.EDITOR, post=Role.EDITOR)
def recruiting(request: Request, study: Study) -> HttpResponse:
    form = LinksForm(request.POST or None)
    if form.is_valid():
        with errors_beside(form, "count"):
            made = links.add_single_use_links(study, form.cleaned_data["count"], request.user)
            messages.success(request, f"New links made: {len(made):,}.")
            return redirect("recruiting", study.name)
    base, asked = public_url("/", request).rstrip("/"), study.protocol.recruiting
    to_review = payments.to_review(study)
    return study_page(
        request,
        study,
        "recruiting",
        recruiting=asked,
        link=links.panel_link(study, base),
        pilot_link=base + links.pilot_link(study),
        single_use=study.recruitments.aggregate(made=Count("id"), used=Count("participant")),
        form=form,
        bonus_form=BonusForm(initial={"amount": asked.bonus or None}),
        to_review=to_review[:REVIEWS_LISTED],
        more_to_review=len(to_review[REVIEWS_LISTED:]),
    )


@study_view(get=Role.EDITOR)
def qr_code(request: Request, study: Study) -> HttpResponse:
    image = io.BytesIO()
    code = segno.make(public_url(study.link, request), error="m", micro=False)
    code.save(image, kind="svg", light="white", omitsize=True)
    return HttpResponse(image.getvalue(), "image/svg+xml")


@study_view(get=Role.EDITOR)
def single_use_links(request: Request, study: Study) -> FileResponse:
    base = public_url("/", request).rstrip("/")
    rows = ((base + path, used) for path, used in links.single_use_links(study).items())
    return attachment(f"{study.name}-links.csv", csv_bytes(("link", "used"), rows))


@study_view(get=Role.EDITOR)
def approval_list(request: Request, study: Study) -> FileResponse:
    return attachment(f"{study.name}-approve.txt", payments.approval_list(study))


@study_view(get=Role.EDITOR)
def bonus_file(request: Request, study: Study) -> HttpResponseBase:
    form = BonusForm(request.GET)
    amount = form.cleaned_data["amount"] if form.is_valid() else 0
    with errors_on_next_page(request):
        return attachment(f"{study.name}-bonus.csv", payments.bonus_file(study, amount))
    return redirect("recruiting", study.name)
