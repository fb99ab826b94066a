"""Sharing, the log, the protocol as a file, and deleting."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from studyapp.models import Researcher, Study
from studyapp.preregistration import preregistration
from studyapp.studies import delete_study, obstacles
from studyapp.workbench.access import Request, Role, study_page, study_view
from studyapp.workbench.accounts import find_researcher
from studyapp.workbench.downloads import PROTOCOL_FILE, attachment, protocol_with_files, zipped
from studyapp.workbench.feedback import errors_beside
from studyapp.workbench.forms.studies import DeleteForm, ShareForm
from studyapp.workbench.sharing import share_study, stop_sharing

EVENTS_ON_A_PAGE = 50


@study_view(get=Role.VIEWER, post=Role.OWNER)
def settings(request: Request, study: Study) -> HttpResponse:
    form = ShareForm(request.POST or None)
    if form.is_valid():
        with errors_beside(form, "name"):
            researcher = find_researcher(form.cleaned_data["name"])
            share_study(study, researcher, form.cleaned_data["role"] == "edit", request.user)
            return redirect("settings", study.name)
    shares = study.shares.select_related("researcher").order_by("researcher__username")
    return study_page(request, study, "settings", form=form, shares=shares)


@study_view(post=Role.OWNER)
def unshare(request: Request, study: Study, pk: int) -> HttpResponse:
    stop_sharing(study, get_object_or_404(Researcher, pk=pk), request.user)
    return redirect("settings", study.name)


@study_view(get=Role.VIEWER)
def log(request: Request, study: Study) -> HttpResponse:
    events = study.events.select_related("researcher").reverse()
    page = Paginator(events, EVENTS_ON_A_PAGE).get_page(request.GET.get("page"))
    return study_page(request, study, "log", page=page)


@study_view(get=Role.OWNER, post=Role.OWNER)
def delete(request: Request, study: Study) -> HttpResponse:
    form = DeleteForm(study, request.POST or None)
    if form.is_valid():
        with errors_beside(form):
            delete_study(study)
            messages.success(request, f"“{study.title}” is deleted.")
            return redirect("studies")
    return study_page(request, study, "delete", form=form)


@study_view(get=Role.VIEWER)
def protocol_file(request: Request, study: Study) -> FileResponse:
    return attachment(PROTOCOL_FILE, study.protocol.to_toml())


@study_view(get=Role.VIEWER)
def protocol_folder(request: Request, study: Study) -> FileResponse:
    return attachment(f"{study.name}-protocol.zip", zipped(protocol_with_files(study)))


@study_view(get=Role.VIEWER)
def plan(request: Request, study: Study) -> HttpResponseBase:
    if study.state == Study.State.DRAFT and (reasons := obstacles(study)):
        messages.error(request, f"The plan is not complete yet. {' '.join(reasons)}")
        return redirect("overview", study.name)
    return attachment(f"{study.name}-preregistration.md", preregistration(study))
