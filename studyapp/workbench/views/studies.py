"""The list of studies, and the ways to start one."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from generation.reading.sources import base_name
from studyapp.examples import EXAMPLES, example_files, example_protocol
from studyapp.models import Participant, Study
from studyapp.participation.places import INCLUDED
from studyapp.protocol import parse_protocol
from studyapp.studies import copy_study, create_draft
from studyapp.uploads import missing_paths
from studyapp.workbench.access import (
    Request,
    Role,
    signed_in,
    study_view,
    takes_files,
    visible_studies,
)
from studyapp.workbench.drafts import blank_protocol
from studyapp.workbench.feedback import errors_beside, errors_on_next_page
from studyapp.workbench.forms.base import user_file
from studyapp.workbench.forms.studies import ProtocolUploadForm, TitleForm
from studyapp.workbench.reports import request_poems


@signed_in
def studies(request: Request) -> HttpResponse:
    listed = visible_studies(request.user).defer("frozen_plan", "protocol_table").order_by("-pk")
    finishers = Participant.objects.filter(INCLUDED, Q(status=Participant.Status.FINISHED))
    counts = dict(finishers.filter(study__in=listed).values_list("study").annotate(Count("id")))
    context = {
        "studies": [(study, counts.get(study.pk, 0)) for study in listed],
        "examples": [(name, example_protocol(name).title, text) for name, text in EXAMPLES.items()],
    }
    return render(request, "workbench/studies.html", context)


@signed_in
@require_POST
def start(request: Request) -> HttpResponse:
    name = request.POST.get("example", "")
    with errors_on_next_page(request):
        study = create_draft(example_protocol(name), example_files(name), owner=request.user)
        return _begun(request, study)
    return redirect("studies")


@signed_in
def start_own(request: Request) -> HttpResponse:
    form = TitleForm(request.POST or None)
    if form.is_valid():
        study = create_draft(blank_protocol(form.cleaned_data["title"]), {}, owner=request.user)
        return redirect("overview", study.name)
    return render(request, "workbench/start_own.html", {"form": form})


@signed_in
@takes_files
def start_from_protocol(request: Request) -> HttpResponse:
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ProtocolUploadForm(*posted)
    if form.is_valid():
        with errors_beside(form, "protocol"):
            protocol = parse_protocol(user_file(form.cleaned_data["protocol"]))
            sent = {file.name: file for file in form.cleaned_data["named"]}
            names = [base_name(path) for path in protocol.paths()]
            files = {
                path: [sent[name]]
                for path, name in zip(protocol.paths(), names, strict=True)
                if name in sent and names.count(name) == 1
            }
            study = create_draft(protocol, files, owner=request.user)
            if unused := sent.keys() - {named[0].name for named in files.values()}:
                messages.warning(
                    request,
                    f"No one path in the protocol ends in {', '.join(sorted(unused))}, "
                    "so that was not kept. Add it on the Files page.",
                )
            return _begun(request, study)
    return render(request, "workbench/start_from_protocol.html", {"form": form})


@study_view(post=Role.VIEWER)
def copy(request: Request, study: Study) -> HttpResponse:
    messages.success(request, "This is your copy, with the same design and files.")
    return _begun(request, copy_study(study, request.user))


def _begun(request: Request, study: Study) -> HttpResponse:
    if not missing_paths(study):
        request_poems(study, request.user)
    return redirect("overview", study.name)
