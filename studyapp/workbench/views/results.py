"""The report, and its files."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from studyapp.models import Download, Job, Study
from studyapp.results import data_state
from studyapp.workbench import reports
from studyapp.workbench.access import Request, Role, refusal, study_page, study_view
from studyapp.workbench.downloads import attachment
from studyapp.workbench.forms.studies import ExportForm
from studyapp.workbench.jobs import named_job


@study_view(get=Role.VIEWER)
def results(request: Request, study: Study) -> HttpResponse:
    return _page(request, study, "results")


@study_view(get=Role.VIEWER)
def downloads(request: Request, study: Study) -> HttpResponse:
    return _page(request, study, "downloads")


def _page(request: Request, study: Study, template: str) -> HttpResponse:
    if study.state == Study.State.DRAFT:
        return redirect("overview", study.name)
    # A page that waits names its job. Otherwise each new rating would start the wait again.
    job = named_job(study, Job.Kind.REPORT, request.GET.get("job", ""))
    outdated = job is not None and job.is_done and job.key != data_state(study)
    job = job or reports.request_report(study)
    folders = _by_folder(job.result["files"]) if job.is_done else {}
    return study_page(request, study, template, job=job, outdated=outdated, folders=folders)


@study_view(get=Role.EDITOR, post=Role.EDITOR)
def export(request: Request, study: Study) -> HttpResponse:
    if study.state == Study.State.DRAFT:
        return redirect("overview", study.name)
    job = named_job(study, Job.Kind.EXPORT, request.GET.get("job", ""))
    form = ExportForm(study, request.POST or None)
    form.initial = job.arguments if job else {}
    if form.is_valid():
        job = reports.request_export(study, **form.cleaned_data)
        return redirect(f"{reverse('export', args=[study.name])}?job={job.pk}")
    return study_page(request, study, "export", form=form, job=job)


@study_view(get=Role.VIEWER)
def download(request: Request, study: Study, pk: int, file: str) -> HttpResponseBase:
    made = Download.objects.filter(job__study=study, job=pk, name=file.replace("\0", ""))
    found = made.select_related("job").defer("job__result").first()
    if found is None:
        messages.warning(request, "The results have changed since. Here are today's files.")
        return redirect("downloads", study.name)
    private = found.job.arguments.get("private")
    if private and request.role < Role.EDITOR:
        return refusal(request, 403, "Not allowed", "A private export is for those who may edit.")
    name = PurePosixPath(file)
    if name.suffix == ".zip":
        return attachment(f"{study.name}{'-private' if private else ''}.zip", bytes(found.data))
    return attachment(name.name, bytes(found.data))


def _by_folder(names: Iterable[str]) -> dict[str, dict[str, list[tuple[str, str]]]]:
    """By folder, then by name: each of a file's formats, with its path."""
    folders: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(dict)
    for path in map(PurePosixPath, names):
        folders[path.parent.name].setdefault(path.stem, []).append((path.suffix[1:], str(path)))
    return dict(folders)
