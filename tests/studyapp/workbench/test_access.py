"""Every address of a study, walked by everyone who should be kept out of it."""

import io

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from studyapp.models import Download, Job
from studyapp.workbench import urls
from studyapp.workbench.access import MAX_UPLOAD_BYTES
from studyapp.workbench.accounts import invite
from studyapp.workbench.sharing import share_study
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study
from tests.studyapp.workbench.desk import Desk, address, upload

SECRET = "Zqsecret"
PUBLIC = {"signin", "use_link", "sign_out"}
EDITORS_READ = {
    *("opening", "closing", "translations", "sample", "curate", "participant", "recruiting"),
    *("qr_code", "single_use_links", "approval_list", "bonus_file", "export"),
}
# Enough to succeed at most forms, if they were let through.
FIELDS = {"target": 99, "decision": "exclude", "reason": "x", "count": 1, "role": "edit"}
FIELDS |= {"name": "colleague", "condition": "zqalpha", "path": "zqalpha.csv", "title": "x"}


@pytest.fixture(params=["draft", "open"])
def study(request, owner):
    study = make_study(opening=request.param == "open", title=SECRET)
    if request.param == "open":
        Visitor(study).join().finish()
    job = study.jobs.create(kind=Job.Kind.SAMPLE, key="k", state=Job.State.FAILED)
    Download.objects.create(job=job, name="ratings.csv", data=SECRET.encode())
    share_study(study, invite("colleague"), False, owner)
    return study


def study_addresses(study):
    """Each names something that exists, so that a refusal is never a mere 404."""
    keys = {"strike": study.poems.first().pk, "unshare": study.shares.first().researcher_id}
    values = {"part": "basics", "at": 0, "number": 1, "file": "ratings.csv"}
    for pattern in urls.study_patterns:
        values["pk"] = keys.get(pattern.name, study.jobs.first().pk)
        given = {key: values[key] for key in pattern.pattern.converters}
        yield pattern.name, reverse(pattern.name, kwargs={"name": study.name, **given})


def everything_stored():
    models = apps.get_app_config("studyapp").get_models()
    return {model.__name__: list(model.objects.order_by("pk").values_list()) for model in models}


def post(client, study, path):
    return client.post(path, FIELDS | {"delete-name": study.name, "file": upload("a.csv", "a")})


@pytest.mark.parametrize("who", ["stranger", "participant", "researcher"])
def test_nobody_without_a_share_reads_or_changes_anything(study, who):
    client = Desk(invite("outsider") if who == "researcher" else None).client
    if who == "participant":
        Visitor(make_study() if study.state == "draft" else study, client=client).join()
    before = everything_stored()
    for name, path in study_addresses(study):
        for response in (client.get(path), post(client, study, path)):
            if who == "researcher":
                assert response.status_code in (404, 405), name
            else:
                assert response["Location"].startswith("/signin/"), name
            assert SECRET not in response.content.decode(), name
    assert SECRET not in client.get("/", follow=True).content.decode()
    assert everything_stored() == before


def test_every_other_page_needs_a_sign_in(owner):
    named = [pattern for pattern in urls.urlpatterns if getattr(pattern, "name", None)]
    assert len(named) == len(urls.urlpatterns) - 1  # The one left is the study's.
    for pattern in named:
        if pattern.name not in PUBLIC:
            path = reverse(pattern.name, args=[owner.pk] * len(pattern.pattern.converters))
            for response in (Client().get(path), Client().post(path)):
                assert response["Location"].startswith("/signin/"), pattern.name


def test_a_viewer_reads_but_changes_nothing(study):
    client = Desk(study.shares.get().researcher).client
    before = everything_stored()
    for name, path in study_addresses(study):
        if name != "copy":
            assert post(client, study, path).status_code in (403, 405), name
    assert everything_stored() == before
    statuses = {name: client.get(path).status_code for name, path in study_addresses(study)}
    assert {name for name in statuses if statuses[name] == 403} == EDITORS_READ | {"delete"}


def test_an_editor_neither_shares_nor_deletes(study, owner):
    editor = invite("editor")
    share_study(study, editor, True, owner)
    client, paths = Desk(editor).client, dict(study_addresses(study))
    before = everything_stored()
    for name in ("settings", "unshare", "delete"):
        assert post(client, study, paths[name]).status_code == 403
    assert everything_stored() == before


def test_a_study_of_ones_own_is_no_way_to_anothers_jobs_or_poems(study):
    outsider = invite("outsider")
    own, client = make_study(opening=False, owner=outsider), Desk(outsider).client
    before = everything_stored()
    for name, path in study_addresses(study):
        if name in ("strike", "cancel_job", "retry_job", "adopt_sample"):
            assert client.post(path.replace(study.name, own.name)).status_code == 404, name
    job = study.jobs.first()
    assert client.get(address("download", own, job.pk, "ratings.csv")).status_code == 302
    assert everything_stored() == before


def test_a_form_from_another_site_is_refused_everywhere(study, owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    before = everything_stored()
    others = [(name, reverse(name)) for name in ("start", "start_from_protocol", "account")]
    for name, path in [*study_addresses(study), *others]:
        assert post(client, study, path).status_code in (403, 405), name
    assert everything_stored() == before


class Unread(io.RawIOBase):
    def read(self, size=-1):
        raise AssertionError("The body was read.")


@pytest.mark.parametrize("view", ["upload_corpus", "upload_poems", "upload_named", "translations"])
def test_an_upload_past_the_limit_is_refused_before_it_is_read(draft, owner, view):
    def send(client, size):
        client.cookies["versejury_csrf"] = "a" * 32
        return client.request(
            REQUEST_METHOD="POST",
            PATH_INFO=address(view, draft),
            CONTENT_TYPE="multipart/form-data; boundary=x",
            CONTENT_LENGTH=str(size),
            **{"wsgi.input": Unread()},
        )

    client = Client(enforce_csrf_checks=True)
    assert send(client, MAX_UPLOAD_BYTES).status_code == 302
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    response = send(client, MAX_UPLOAD_BYTES + 1)
    assert response.status_code == 413
    assert "up to 100 MB" in response.content.decode()


def test_sharing_is_given_changed_taken_back_and_logged(desk, draft):
    colleague = Desk(invite("colleague"))
    assert (
        "Did you mean 'colleague'"
        in (desk.visit("settings", draft).press("Share", {"name": "coleague"}).errors["name"])
    )
    desk.press("Share", {"name": "Colleague"})
    assert "View only" in colleague.visit("overview", draft).text
    desk.press("Share", {"name": "colleague", "role": "edit"})
    colleague.visit("design", draft, "basics").press("Save", {"title": "Theirs"})
    desk.press("Stop sharing with colleague")
    assert colleague.visit("overview", draft).response.status_code == 404
    log = desk.visit("log", draft).text
    assert "colleague changed the design · title" in log
    assert "researcher shared the study · with colleague, to edit" in log
    assert "researcher stopped sharing the study" in log


def test_deleting_asks_for_the_name(desk, study):
    desk.visit("delete", study).press("Delete it for good", {"delete-name": "yes"})
    assert "nothing was deleted" in desk.errors["delete-name"]
    desk.press("Delete it for good", {"delete-name": study.name})
    assert {model for model, rows in everything_stored().items() if rows} == {"Researcher"}


def test_a_button_never_leads_to_another_site(desk, draft):
    response = desk.client.post(address("make_poems", draft), {"next": "//example.org/"})
    assert response["Location"] == address("overview", draft)
