"""A study's poems: making, reviewing, striking, translating and auditing them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from studyapp.locking import require_draft
from studyapp.models import Job, Study
from studyapp.poems import poems_are_current
from studyapp.translations import add_translations, draft_csv
from studyapp.uploads import missing_paths
from studyapp.workbench import reports
from studyapp.workbench.access import Request, Role, study_page, study_view, takes_files
from studyapp.workbench.downloads import attachment
from studyapp.workbench.drafts import turn_on_normalise
from studyapp.workbench.feedback import back, errors_beside, errors_on_next_page
from studyapp.workbench.forms.base import user_file
from studyapp.workbench.forms.studies import FileForm
from studyapp.workbench.jobs import start_job

POEMS_ON_A_PAGE = 48


@study_view(get=Role.VIEWER)
def poems(request: Request, study: Study) -> HttpResponse:
    live = Count("poems", filter=Q(poems__struck=False))
    conditions = list(study.conditions.annotate(count=live).order_by("position"))
    asked = request.GET.get("condition")
    chosen = next((c for c in conditions if c.name == asked), conditions[0])
    page = Paginator(chosen.poems.all(), POEMS_ON_A_PAGE).get_page(request.GET.get("page"))
    strikes = study.jobs.filter(kind=Job.Kind.STRIKE)
    by_poem = {job.arguments["poem"]: job for job in strikes}
    job = reports.poems_job(study)
    return study_page(
        request,
        study,
        "poems",
        conditions=conditions,
        chosen=chosen,
        page=page,
        poems=[(poem, by_poem.get(poem.pk)) for poem in page],
        struck=study.poems.filter(struck=True).count(),
        current=poems_are_current(study),
        missing=missing_paths(study),
        poems_job=job,
        waiting=any(one and one.is_unfinished for one in (job, *strikes)),
    )


@study_view(post=Role.EDITOR)
def make(request: Request, study: Study) -> HttpResponse:
    with errors_on_next_page(request):
        require_draft(study)
        reports.request_poems(study, request.user)
    return back(request, study)


@study_view(post=Role.EDITOR)
def strike(request: Request, study: Study, pk: int) -> HttpResponse:
    poem = get_object_or_404(study.poems, pk=pk)
    with errors_on_next_page(request):
        require_draft(study)
        start_job(study, Job.Kind.STRIKE, request.user, poem=poem.pk)
    return back(request, study)


@study_view(get=Role.VIEWER)
def audit(request: Request, study: Study) -> HttpResponse:
    job, current = reports.poems_job(study), poems_are_current(study)
    found = reports.request_audit(study) if current and not job else None
    return study_page(
        request,
        study,
        "audit",
        audit=found,
        current=current,
        missing=missing_paths(study),
        poems_job=job,
        normalised=study.protocol.normalise,
        waiting=any(one and one.is_unfinished for one in (job, found)),
    )


@study_view(post=Role.EDITOR)
def normalise(request: Request, study: Study) -> HttpResponse:
    with errors_on_next_page(request):
        turn_on_normalise(study, request.user)
        reports.request_poems(study, request.user)
    return redirect("audit", study.name)


@study_view(get=Role.VIEWER)
def poems_csv(request: Request, study: Study) -> FileResponse:
    return attachment(f"{study.name}-poems.csv", draft_csv(study))


@study_view(get=Role.EDITOR, post=Role.EDITOR)
@takes_files
def translations(request: Request, study: Study) -> HttpResponse:
    form = FileForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        with errors_beside(form, "file"):
            count = add_translations(study, user_file(form.cleaned_data["file"]), request.user)
            messages.success(request, f"Translations added: {count:,}.")
            return redirect("poems", study.name)
    return study_page(request, study, "translations", form=form)
