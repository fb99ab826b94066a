"""The pages of a study, for the tests and the benchmark that visit them all."""

from django.urls import reverse

from studyapp.workbench.forms.parts import PARTS

ALWAYS = ["overview", "files", "poems", "audit", "sample", "log", "settings", "delete"]
DRAFT = ["opening", "curate", "translations", "new_condition", "factors"]
RUNNING = ["results", "downloads", "export", "participants", "recruiting", "closing"]


def draft_pages(study):
    return _paths(study, *([view] for view in DRAFT))


def running_pages(study):
    return _paths(study, *([view] for view in RUNNING), ["participant", 1])


def _paths(study, *more):
    views = [*([view] for view in ALWAYS), *(["design", part] for part in PARTS), *more]
    named = (reverse(view, args=[study.name, *rest]) for view, *rest in [*views, ["condition", 0]])
    return ["/", *named]
