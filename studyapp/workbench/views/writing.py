"""Trying a method, and cutting poems from a Markov stream."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode

from studyapp.locking import require_draft
from studyapp.models import Job, Study
from studyapp.protocol.conditions import CURATED
from studyapp.workbench import drafts
from studyapp.workbench.access import Request, Role, study_page, study_view
from studyapp.workbench.feedback import errors_beside, errors_on_next_page
from studyapp.workbench.forms.conditions import SampleForm
from studyapp.workbench.forms.curated import CuratedForm
from studyapp.workbench.jobs import job_for, job_key, named_job, start_job


@study_view(get=Role.EDITOR, post=Role.EDITOR)
def sample(request: Request, study: Study) -> HttpResponse:
    job = named_job(study, Job.Kind.SAMPLE, request.GET.get("job", ""))
    protocol = study.protocol
    tried = job.arguments["protocol"] if job else {}
    (condition,) = tried.get("conditions", [None])
    scratch = SampleForm.scratch_protocol(protocol, condition, tried.get("seed", protocol.seed))
    form = SampleForm(scratch, request.POST or None, drafts.uploaded_paths(study))
    if form.is_valid():
        job = start_job(study, Job.Kind.SAMPLE, request.user, protocol=form.changed.as_written())
        return redirect(f"{reverse('sample', args=[study.name])}?job={job.pk}")
    return study_page(request, study, "sample", form=form, job=job)


@study_view(post=Role.EDITOR)
def adopt_sample(request: Request, study: Study, pk: int) -> HttpResponse:
    job = get_object_or_404(study.jobs, kind=Job.Kind.SAMPLE, pk=pk)
    (tried,) = job.arguments["protocol"]["conditions"]
    del tried["count"]
    with errors_on_next_page(request):
        name = drafts.add_condition(study, tried | {"name": tried["method"]}, request.user)
        messages.success(request, f"Added as the condition “{name}”.")
    return redirect("design", study.name, "conditions")


@study_view(post=Role.EDITOR)
def add_curated_condition(request: Request, study: Study) -> HttpResponse:
    with errors_on_next_page(request):
        drafts.add_condition(study, {"name": CURATED, "method": CURATED}, request.user)
    return redirect("curate", study.name)


@study_view(get=Role.EDITOR, post=Role.EDITOR)
def curate(request: Request, study: Study) -> HttpResponse:
    protocol = study.protocol
    specs = {spec.name: spec for spec in protocol.conditions if spec.method == CURATED}
    if not specs or study.state != Study.State.DRAFT:
        return study_page(request, study, "curate")
    spec = specs.get(request.GET.get("condition", "")) or next(iter(specs.values()))
    asked = request.GET.get("stream", "")
    seed = int(asked) if asked.isdecimal() and len(asked) < 10 else 1
    corpus = protocol.corpus_of(spec)
    uploads = list(study.uploads.filter(path__in=corpus.paths).values_list("path", "sha256"))
    key = job_key(spec.model_dump(), corpus.model_dump(), uploads, protocol.seed, seed)
    stream = job_for(study, Job.Kind.STREAM, key, condition=spec.name, seed=seed)
    form = CuratedForm(stream, corpus.language, request.POST or None)
    if form.is_valid():
        with errors_beside(form):
            require_draft(study)
            text = form.cleaned_data["text"]
            start_job(study, Job.Kind.CURATE, request.user, text=text, **stream.arguments)
            return redirect(
                f"{request.path}?{urlencode({'condition': spec.name, 'stream': str(seed)})}"
            )
    adding = study.jobs.filter(kind=Job.Kind.CURATE).last()
    return study_page(
        request,
        study,
        "curate",
        names=list(specs),
        name=spec.name,
        language=corpus.language,
        seed=seed,
        stream=stream,
        form=form,
        adding=adding,
        poems=study.poems.filter(condition__name=spec.name, struck=False).reverse()[:60],
    )
