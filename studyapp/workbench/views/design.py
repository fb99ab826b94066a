"""The design, a part at a time. Once the study has opened, the same pages only show it."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from studyapp.locking import editing
from studyapp.models import Study
from studyapp.studies import update_draft
from studyapp.uploads import missing_paths
from studyapp.workbench import drafts
from studyapp.workbench.access import Request, Role, study_page, study_view
from studyapp.workbench.feedback import errors_beside, errors_on_next_page
from studyapp.workbench.forms.conditions import ConditionForm, FactorsForm, source_name
from studyapp.workbench.forms.parts import PARTS
from studyapp.workbench.forms.protocol import DesignForm, ProtocolForm
from studyapp.workbench.reports import request_power


@study_view(get=Role.VIEWER, post=Role.EDITOR)
def design(request: Request, study: Study, part: str) -> HttpResponse:
    if part not in PARTS:
        raise Http404
    if (groups := PARTS[part].groups) is None:
        return _conditions(request, study)
    protocol = study.protocol
    form = ProtocolForm(
        protocol, request.POST or None, groups(protocol, drafts.uploaded_paths(study))
    )
    if _saved(request, study, form):
        if "onward" not in request.POST:
            return redirect("design", study.name, part)
        later = list(PARTS)[list(PARTS).index(part) + 1 :]
        return (
            redirect("design", study.name, later[0]) if later else redirect("overview", study.name)
        )
    shows_power = part == "size" and not missing_paths(study)
    power = request_power(study) if shows_power else None
    return _page(request, study, "design", part, form=form, power=power)


def _conditions(request: Request, study: Study) -> HttpResponse:
    protocol = study.protocol
    stored = study.conditions.annotate(count=Count("poems", filter=Q(poems__struck=False)))
    counts = dict(stored.values_list("name", "count"))
    rows = [(spec, source_name(spec.method), counts[spec.name]) for spec in protocol.conditions]
    return _page(request, study, "conditions", "conditions", rows=rows, factors=protocol.factors)


@study_view(get=Role.VIEWER, post=Role.EDITOR)
def condition(request: Request, study: Study, at: int | None = None) -> HttpResponse:
    protocol = study.protocol
    if at is not None and at >= len(protocol.conditions):
        raise Http404
    spec = None if at is None else protocol.conditions[at]
    place = len(protocol.conditions) if at is None else at
    form = ConditionForm(protocol, request.POST or None, place, drafts.uploaded_paths(study))
    if _saved(request, study, form):
        return redirect("design", study.name, "conditions")
    return _page(request, study, "condition", "conditions", form=form, spec=spec)


@study_view(post=Role.EDITOR)
def remove_condition(request: Request, study: Study) -> HttpResponse:
    with errors_on_next_page(request):
        drafts.remove_condition(study, request.POST.get("condition", ""), request.user)
        messages.success(request, "The condition is removed.")
    return redirect("design", study.name, "conditions")


@study_view(get=Role.VIEWER, post=Role.EDITOR)
def factors(request: Request, study: Study) -> HttpResponse:
    form = FactorsForm(study.protocol, request.POST or None)
    if _saved(request, study, form):
        return redirect("design", study.name, "conditions")
    return _page(request, study, "factors", "conditions", form=form)


def _saved(request: Request, study: Study, form: DesignForm) -> bool:
    if form.is_valid():
        read = study.protocol_table
        with errors_beside(form), editing(study):
            if study.protocol_table == read:
                update_draft(study, form.changed, request.user)
                messages.success(request, "Saved.")
            else:
                form.add_error(None, "Someone else saved at the same moment. Save again.")
    return form.is_valid()


def _page(request: Request, study: Study, template: str, part: str, **context: Any) -> HttpResponse:
    return study_page(request, study, template, parts=PARTS, slug=part, part=PARTS[part], **context)
