"""A study's first page, and the steps of its life."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect

from studyapp.hosting.addresses import public_url
from studyapp.models import Study
from studyapp.participation import links
from studyapp.participation.exclusions import counts_by_rule, describe_rules
from studyapp.participation.progress import study_progress
from studyapp.poems import poems_are_current
from studyapp.protocol.conditions import CURATED
from studyapp.studies import close_study, obstacles, open_study, pause_study, raise_target
from studyapp.uploads import missing_paths
from studyapp.workbench import reports
from studyapp.workbench.access import Request, Role, study_page, study_view
from studyapp.workbench.feedback import errors_beside, errors_on_next_page
from studyapp.workbench.forms.studies import TargetForm


@study_view(get=Role.VIEWER, post=Role.EDITOR)
def overview(request: Request, study: Study) -> HttpResponse:
    if study.state == Study.State.DRAFT:
        return _draft(request, study)
    form = TargetForm(request.POST or None)
    if form.is_valid():
        with errors_beside(form, "target"):
            raise_target(study, form.cleaned_data["target"], request.user)
            messages.success(request, f"The target is now {study.target:,}.")
            return redirect("overview", study.name)
    protocol, excluded = study.protocol, counts_by_rule(study)
    return study_page(
        request,
        study,
        "running",
        progress=study_progress(study),
        flags=[(phrase, excluded[rule]) for rule, phrase in describe_rules(protocol).items()],
        route=protocol.recruiting.route,
        link=links.panel_link(study, public_url("/", request)),
        form=form,
    )


def _draft(request: Request, study: Study) -> HttpResponse:
    protocol, job, current = study.protocol, reports.poems_job(study), poems_are_current(study)
    working, missing = bool(job and job.is_unfinished), missing_paths(study)
    reasons = obstacles(study) if current else []
    power = None if working or missing else reports.request_power(study)
    audit = reports.request_audit(study) if current and not working else None
    conditions = study.conditions.annotate(count=Count("poems", filter=Q(poems__struck=False)))
    return study_page(
        request,
        study,
        "draft",
        protocol=protocol,
        conditions=conditions.order_by("position"),
        curated=any(spec.method == CURATED for spec in protocol.conditions),
        missing=missing,
        poems_job=job,
        current=current,
        obstacles=reasons,
        ready=current and not reasons,
        power=power,
        audit=audit,
        waiting=any(one and one.is_unfinished for one in (job, power, audit)),
    )


@study_view(get=Role.EDITOR, post=Role.EDITOR)
def opening(request: Request, study: Study) -> HttpResponse:
    if request.method == "POST":
        with errors_on_next_page(request):
            open_study(study, request.user)
            messages.success(request, "The study is open.")
    elif study.state == Study.State.DRAFT and not obstacles(study):
        return study_page(request, study, "opening", protocol=study.protocol)
    return redirect("overview", study.name)


@study_view(post=Role.EDITOR)
def pause(request: Request, study: Study) -> HttpResponse:
    with errors_on_next_page(request):
        pause_study(study, request.user)
        messages.success(request, "The study is paused. Those who have started can finish.")
    return redirect("overview", study.name)


@study_view(get=Role.EDITOR, post=Role.EDITOR)
def closing(request: Request, study: Study) -> HttpResponse:
    if request.method == "POST":
        with errors_on_next_page(request):
            close_study(study, request.user)
            messages.success(request, "The study is closed.")
            return redirect("results", study.name)
    elif study.state in (Study.State.OPEN, Study.State.PAUSED):
        return study_page(request, study, "closing", progress=study_progress(study))
    return redirect("overview", study.name)


@study_view(get=Role.VIEWER)
def preview(request: Request, study: Study) -> HttpResponse:
    if study.state == Study.State.DRAFT and (reasons := obstacles(study)):
        messages.error(request, f"The study cannot be previewed yet. {' '.join(reasons)}")
        return redirect("overview", study.name)
    return redirect(links.preview_link(study))
