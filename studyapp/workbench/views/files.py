"""A study's corpora and files of poems, with what was read from them."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Min, Sum
from django.http import HttpResponse
from django.shortcuts import redirect

from studyapp.models import Study
from studyapp.protocol import Protocol
from studyapp.uploads import missing_paths, store_upload
from studyapp.workbench import drafts
from studyapp.workbench.access import Request, Role, study_page, study_view, takes_files
from studyapp.workbench.feedback import errors_beside, errors_on_next_page
from studyapp.workbench.forms.base import user_file
from studyapp.workbench.forms.studies import CorpusUploadForm, FileForm, PoemsUploadForm
from studyapp.workbench.reports import request_reading


@study_view(get=Role.VIEWER)
def files(request: Request, study: Study) -> HttpResponse:
    return _page(request, study)


@study_view(post=Role.EDITOR)
@takes_files
def upload_corpus(request: Request, study: Study) -> HttpResponse:
    form = CorpusUploadForm(request.POST, request.FILES)
    if form.is_valid():
        sent = form.cleaned_data
        with errors_beside(form, "uploads"):
            drafts.add_to_corpus(
                study, sent["uploads"], sent["books"], sent["language"], request.user
            )
            messages.success(request, "Added to the corpus.")
            return redirect("files", study.name)
    return _page(request, study, corpus_form=form)


@study_view(post=Role.EDITOR)
@takes_files
def upload_poems(request: Request, study: Study) -> HttpResponse:
    form = PoemsUploadForm(request.POST, request.FILES)
    if form.is_valid():
        sent = form.cleaned_data
        with errors_beside(form, "uploads"):
            name = drafts.add_own_poems(study, sent["uploads"], sent["name"], request.user)
            messages.success(request, f"These poems are the condition “{name}”.")
            return redirect("files", study.name)
    return _page(request, study, poems_form=form)


@study_view(post=Role.EDITOR)
@takes_files
def upload_named(request: Request, study: Study) -> HttpResponse:
    """For a path that the protocol names. It only labels the upload, and is never opened."""
    form, path = FileForm(request.POST, request.FILES), request.POST.get("path", "")
    if not form.is_valid():
        messages.error(request, "Choose a file that is not empty.")
    elif path in study.protocol.paths():
        with errors_on_next_page(request):
            store_upload(study, user_file(form.cleaned_data["file"]), request.user, path)
    return redirect("files", study.name)


@study_view(post=Role.EDITOR)
def remove(request: Request, study: Study) -> HttpResponse:
    with errors_on_next_page(request):
        drafts.remove_file(study, request.POST.get("path", "").replace("\0", ""), request.user)
    return redirect("files", study.name)


def _page(request: Request, study: Study, **sent: Any) -> HttpResponse:
    protocol, missing = study.protocol, missing_paths(study)
    sizes = study.uploads.values("path").annotate(size=Sum("size"), count=Count("id"), at=Min("id"))
    stored = {row["path"]: row for row in sizes.order_by("at")}
    rows = [
        {"path": path, "uses": _uses(protocol, path), **stored.get(path, {})}
        for path in dict.fromkeys([*stored, *protocol.paths()])
        if path not in missing
    ]
    forms = {
        "corpus_form": CorpusUploadForm(initial={"language": protocol.corpus.language}),
        "poems_form": PoemsUploadForm(),
    }
    return study_page(
        request,
        study,
        "files",
        rows=rows,
        missing=[(path, _uses(protocol, path)) for path in missing],
        reading=request_reading(study) if rows and protocol.paths() else None,
        starter=not protocol.corpus.paths,
        **forms | sent,
    )


def _uses(protocol: Protocol, path: str) -> list[str]:
    uses = ["the study's corpus"] * (path in protocol.corpus.paths)
    for condition in protocol.conditions:
        if path in condition.poems:
            uses.append(f"the poems of {condition.name}")
        if condition.corpus and path in condition.corpus.paths:
            uses.append(f"the corpus of {condition.name}")
    return uses
