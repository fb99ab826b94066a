"""Cancelling a job, and trying one again."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from studyapp.models import Study
from studyapp.workbench.access import Request, Role, study_view
from studyapp.workbench.feedback import back
from studyapp.workbench.jobs import cancel_job, retry_job


@study_view(post=Role.EDITOR)
def cancel(request: Request, study: Study, pk: int) -> HttpResponse:
    cancel_job(get_object_or_404(study.jobs, pk=pk))
    return back(request, study)


@study_view(post=Role.EDITOR)
def retry(request: Request, study: Study, pk: int) -> HttpResponse:
    retry_job(get_object_or_404(study.jobs, pk=pk))
    return back(request, study)
