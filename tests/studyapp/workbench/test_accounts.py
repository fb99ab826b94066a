from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.utils import timezone

from studyapp.cli import main
from studyapp.models import Researcher, SignInLink
from studyapp.workbench.accounts import first_signin_link, invite, signin_link
from tests.studyapp.workbench.desk import Desk

PASSWORD = "nine bean rows there"
NEW = {"new_password1": PASSWORD, "new_password2": PASSWORD}


@pytest.fixture(autouse=True)
def quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def settled(owner):
    owner.set_password(PASSWORD)
    owner.save()
    return owner


def sign_in(name, password):
    return Desk().get("/").press("Sign in", {"username": name, "password": password})


def test_a_link_outlasts_a_scanner_and_works_once(owner, draft):
    link = signin_link(owner)
    assert Desk().get(link).response.status_code == 200
    first, second = Desk().get(link), Desk().get(link)
    assert draft.title in first.press("Sign in").text
    assert second.press("Sign in").response.status_code == 410
    assert second.get("/").path.startswith("/signin/")


def test_a_link_expires_and_is_not_stored(owner):
    link = signin_link(owner)
    assert link.split("/")[2] not in str(list(SignInLink.objects.values()))
    SignInLink.objects.update(expires_at=timezone.now())
    assert Desk().get(link).response.status_code == 410


def test_the_first_link_is_offered_until_someone_has_a_password(db):
    desk = Desk().get(first_signin_link()).press("Sign in")
    unused = first_signin_link()
    desk.get(desk.link("Choose a password"))
    weak = desk.press("Save", {"new_password1": "password12", "new_password2": "password12"})
    assert "too common" in weak.errors["new_password2"]
    desk.press("Save", {"username": "Poet", **NEW})
    assert first_signin_link() is None
    assert Desk().get(unused).response.status_code == 410
    assert sign_in("POET", PASSWORD).path == "/"


def test_a_password_changes_only_with_the_old_one_or_after_a_link(settled):
    other = {"new_password1": "a hive for the bee", "new_password2": "a hive for the bee"}
    desk = sign_in("researcher", PASSWORD)
    assert "old_password" in desk.get("/account/").press("Save", other).errors
    Desk().get(signin_link(settled, "/account/")).press("Sign in").press("Save", other)
    assert sign_in("researcher", "a hive for the bee").path == "/"
    assert desk.get("/").path.startswith("/signin/")  # Other sessions end with the old password.


def test_wrong_passwords_lock_one_name_for_a_while_and_keep_no_address(settled):
    colleague = invite("colleague")
    colleague.set_password(PASSWORD)
    colleague.save()
    for name in ("researcher", "Researcher", "RESEARCHER ", "researcher"):
        assert "do not match" in sign_in(name, "wrong").text
    assert sign_in("researcher", "wrong").response.status_code == 429
    assert "rests for 5 minutes" in sign_in("researcher", PASSWORD).text
    assert sign_in("colleague", PASSWORD).path == "/"
    assert set(AccessAttempt.objects.values_list("ip_address", flat=True)) == {None}
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=6))
    assert sign_in("researcher", PASSWORD).path == "/"


def test_an_invitation_is_renewed_only_by_its_sender_until_it_is_taken_up(desk):
    desk.get("/researchers/").press("Make an invitation link", {"name": "Guest"})
    lost = desk.page.get_element_by_id("invitation").text
    renewal = f"/researchers/{Researcher.objects.get(username='guest').pk}/invite/"
    assert Desk(invite("other")).client.post(renewal).status_code == 403
    link = desk.get("/researchers/").press("Make a new link").page.get_element_by_id("invitation")
    assert Desk().get(lost).response.status_code == 410
    assert "Choose a password" in Desk().get(link.text).press("Sign in").text
    assert desk.client.post(renewal).status_code == 403


@pytest.mark.parametrize(("name", "fault"), [("a b", "cannot be"), ("Researcher", "already")])
def test_a_name_that_cannot_be_invited(desk, name, fault):
    desk.get("/researchers/").press("Make an invitation link", {"name": name})
    assert fault in desk.errors["name"]


def test_the_command_prints_a_link_that_works(transactional_db, capsys):
    assert main(["signin"]) == main(["signin", "--new", "guest"]) == 0
    for name, link in zip(("researcher", "guest"), capsys.readouterr().out.split(), strict=True):
        assert f"signs you in as {name}" in Desk().get(link).text
    assert main(["signin", "gest"]) == 2
    assert "Did you mean 'guest'?" in capsys.readouterr().err
