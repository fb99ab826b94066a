"""Who took part, and the review of exclusions."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from studyapp.models import Participant, Study
from studyapp.participation.exclusions import describe_rules, find_participant, overrule
from studyapp.participation.places import INCLUDED, RECORDED, idle_before
from studyapp.workbench.access import Request, Role, study_page, study_view
from studyapp.workbench.feedback import errors_beside, errors_on_next_page
from studyapp.workbench.forms.studies import OverruleForm

PARTICIPANTS_ON_A_PAGE = 50
FINISHED = Q(status=Participant.Status.FINISHED)
FILTERS = {
    "all": Q(role=Participant.Role.REAL),
    "included": FINISHED & INCLUDED,
    "excluded": FINISHED & ~INCLUDED,
    "unfinished": Q(status=Participant.Status.STARTED),
    "overruled": RECORDED & Q(overruled__isnull=False),
}


@study_view(get=Role.VIEWER)
def participants(request: Request, study: Study) -> HttpResponse:
    if (name := request.GET.get("find", "").replace("\0", "")) and request.role >= Role.EDITOR:
        with errors_on_next_page(request):
            return redirect("participant", study.name, find_participant(study, name).number)
    protocol, real = study.protocol, study.participants.filter(FILTERS["all"])
    shown = request.GET.get("show", "") if request.GET.get("show") in FILTERS else "all"
    people = real.filter(FILTERS[shown]).order_by("number")
    counts = real.aggregate(**{f"n_{key}": Count("id", filter=q) for key, q in FILTERS.items()})
    return study_page(
        request,
        study,
        "participants",
        counts=dict(zip(FILTERS, counts.values(), strict=True)),
        shown=shown,
        page=Paginator(people, PARTICIPANTS_ON_A_PAGE).get_page(request.GET.get("page")),
        rules=describe_rules(protocol),
        idle_before=idle_before(protocol),
    )


@study_view(get=Role.EDITOR, post=Role.EDITOR)
def participant(request: Request, study: Study, number: int) -> HttpResponse:
    """Scores are shown without their poems, so that a decision cannot favour a condition."""
    person = get_object_or_404(study.participants, FILTERS["all"], number=number)
    form = OverruleForm(request.POST or None)
    if form.is_valid():
        with errors_beside(form, "reason"):
            include = form.DECISIONS[form.cleaned_data["decision"]]
            overrule(person, include, form.cleaned_data["reason"], request.user)
            messages.success(request, "Your decision is saved and logged.")
            return redirect("participant", study.name, number)
    protocol = study.protocol
    criteria = [criterion.name for criterion in protocol.criteria]
    trials = []
    for trial in person.trials.order_by("step").prefetch_related("ratings"):
        scores = {rating.criterion: rating.score for rating in trial.ratings.all()}
        trials.append((trial, [scores.get(name, "") for name in criteria]))
    return study_page(
        request,
        study,
        "participant",
        person=person,
        criteria=criteria,
        trials=trials,
        form=form,
        rules=describe_rules(protocol),
        idle_before=idle_before(protocol),
    )
