from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import F
from django.test import Client

from studyapp.models import Participant, Recruitment
from studyapp.participation import joining, links
from studyapp.participation.progress import records_state, study_progress
from studyapp.participation.records import study_frames
from studyapp.protocol import validate_protocol
from studyapp.studies import close_study, pause_study, update_draft
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study

pytestmark = pytest.mark.django_db
PROLIFIC = {"route": "prolific", "completion_code": "DONE1234"}
SHORT = {"poems_per_participant": 2}


def test_only_a_deliberate_post_takes_a_place(client):
    study = make_study(recruiting=PROLIFIC)
    link = f"{study.link}?PROLIFIC_PID=abc"
    assert client.get(link).status_code == client.head(link).status_code == 200
    assert client.put(link).status_code == 405
    assert b"I agree" in client.post(link, headers={"Sec-Fetch-Site": "cross-site"}).content
    assert not Participant.objects.exists() and not Recruitment.objects.exists()


def test_consent_sent_twice_admits_one_person_and_records_its_version():
    visitor = Visitor(make_study(consent={"text": "# Terms\nRead *this*.", "version": "v3"}))
    assert visitor.page.findtext(".//h2") == "Terms"
    link, form = visitor.path, visitor.filled()
    assert visitor.post(form, link).token == visitor.post(form, link).token
    assert Participant.objects.get().consent_version == "v3"


def test_declining_stores_nothing_and_gives_the_code_for_it():
    study = make_study(recruiting=PROLIFIC | {"no_consent_code": "NOPE"})
    visitor = Visitor(study, "PROLIFIC_PID=abc").submit(decline="1")
    assert visitor.return_address == "https://app.prolific.com/submissions/complete?cc=NOPE"
    assert b"DONE1234" not in visitor.response.content
    assert not Participant.objects.exists() and not Recruitment.objects.exists()


def test_a_returning_id_resumes_in_another_browser_and_never_takes_part_twice():
    study = make_study(recruiting=PROLIFIC, design=SHORT)
    second_tab = Visitor(study, "PROLIFIC_PID=abc")
    first = Visitor(study, "PROLIFIC_PID=abc&STUDY_ID=s&SESSION_ID=one&other=x").join().submit()
    again = Visitor(study, "prolific_pid=abc%20&SESSION_ID=two")
    assert (again.path, again.poem) == (first.path, first.poem)
    assert again.finish().code == second_tab.submit().code == "DONE1234"
    assert Participant.objects.count() == 1
    assert Recruitment.objects.get().parameters == {"STUDY_ID": "s", "SESSION_ID": "one"}


def test_two_people_can_share_a_computer():
    study, panel = make_study(design=SHORT), make_study(recruiting=PROLIFIC)
    first = Visitor(study).join()
    second = Visitor(study, client=first.client)
    assert second.page.xpath("//a[text()='Continue where you left off']/@href") == [first.path]
    assert second.join().finish().code != first.finish().code
    assert "already taken part" in Visitor(study, client=first.client).text
    tokens = {Visitor(panel, f"PROLIFIC_PID={n}", client=first.client).join().token for n in "ab"}
    assert len(tokens) == 2


def test_the_pages_work_without_cookies_and_say_how_to_come_back():
    visitor = Visitor(make_study(design=SHORT)).submit()
    assert "If you block cookies" in visitor.text
    visitor.client = Client(enforce_csrf_checks=True)
    assert visitor.finish().code
    assert not visitor.client.cookies


@pytest.mark.parametrize(
    "value",
    [
        "{{%PROLIFIC_PID%}}",
        "%7B%7B%25PROLIFIC_PID%25%7D%7D",
        "%SURVEY_CODE%",
        "${e://Field/id}",
        "[ID]",
        "XXXX",
        "",
        "a,9.99%0Ab",
        "=1%2B1",
        "a%00",
        "a" * 201,
    ],
)
def test_a_link_whose_placeholder_was_not_filled_in_gets_a_clear_page(value):
    visitor = Visitor(make_study(recruiting=PROLIFIC), f"PROLIFIC_PID={value}")
    assert (visitor.response.status_code, visitor.heading) == (400, "This link is missing your id")
    assert visitor.post({}).response.status_code == 400
    assert not Participant.objects.exists()


@pytest.mark.parametrize("person", ["5f2b0c0a9d1e4a0012ab34cd", "0xmock", "7", "a.b+c@d.example"])
def test_an_id_of_any_likely_shape_is_taken_even_beside_its_placeholder(person):
    query = f"PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}&PROLIFIC_PID={person.replace('+', '%2B')}"
    Visitor(make_study(recruiting=PROLIFIC), query).join()
    assert Recruitment.objects.get().external_id == person


@pytest.mark.parametrize(
    ("stop", "heading"),
    [(pause_study, "This study is paused"), (close_study, "This study has closed")],
)
def test_a_stopped_study_says_so_and_lets_those_who_started_finish(stop, heading):
    study, panel = make_study(design=SHORT), make_study(recruiting=PROLIFIC)
    started, reading = Visitor(study).join(), Visitor(study)
    named = Visitor(panel, "PROLIFIC_PID=a").join()
    stop(study)
    stop(panel)
    assert Visitor(study).heading == reading.submit().heading == heading
    assert "Continue where you left off" in Visitor(study, client=started.client).text
    assert Visitor(panel, "PROLIFIC_PID=a").poem == named.poem
    assert "return your submission" in Visitor(panel, "PROLIFIC_PID=b").text
    assert started.finish().code


@pytest.mark.parametrize("path", ["/s/0123/", "/s/", "/s/a b/", "/p/nobody/", "/p/%00/", "/p/x/y/"])
def test_a_wrong_address_gets_a_plain_page(client, path):
    response = client.get(path, headers={"Accept-Language": "de, *"})
    assert response.status_code == 404
    assert b"This link does not work" in response.content


def test_a_link_still_works_without_its_last_slash():
    study = make_study()
    assert Visitor(study, link=study.link[:-1]).join().poem


def test_a_single_use_link_admits_one_person_and_brings_them_back():
    study = make_study(recruiting={"route": "links"})
    one, two = links.add_single_use_links(study, 2)
    assert Visitor(study).response.status_code == 400
    assert Visitor(study, "invite=guessed").post({}).response.status_code == 404
    assert Visitor(study, link=one).join().path == Visitor(study, link=one).path
    assert links.single_use_links(study) == {one: True, two: False}


@pytest.mark.parametrize("make_link", [links.preview_link, links.pilot_link])
@pytest.mark.parametrize("opening", [True, False])
def test_previews_and_pilots_take_no_place_and_reach_no_result(make_link, opening):
    study = make_study(opening, recruiting=PROLIFIC, design=SHORT | {"participants": 1})
    before = study_progress(study), records_state(study)
    visitor = Visitor(study, link=make_link(study)).join()
    assert visitor.page.find_class("banner")
    previewing = make_link is links.preview_link
    assert (visitor.finish().code == "DONE1234") == bool(visitor.return_address) == previewing
    assert (study_progress(study), records_state(study)) == before
    frames = study_frames(study, private=True)
    assert frames.ratings.empty and frames.participants.empty
    assert len(study_frames(study, pilots=True).ratings) == (0 if previewing else 6)
    real = Visitor(study, "PROLIFIC_PID=a").heading
    assert real == ("A study of poems" if opening else "This study has not opened yet")


def test_the_researchers_own_panel_id_previews_as_often_as_they_like():
    study = make_study(recruiting=PROLIFIC | {"preview_ids": ["mine"]})
    tokens = {Visitor(study, "PROLIFIC_PID=mine").join().finish().token for _ in range(2)}
    assert len(tokens) == 2
    assert study_progress(study).started == 0


def test_a_preview_link_cannot_be_guessed_from_another_nor_pass_for_a_real_one():
    study, other = make_study(), make_study()
    for link in [
        links.preview_link(study)[:-1],
        links.pilot_link(study).replace("pilot", "preview"),
        links.preview_link(other).replace(other.link, study.link),
    ]:
        assert Visitor(study, link=link).post({}).response.status_code == 404


def test_a_preview_follows_the_draft_as_it_changes():
    study = make_study(opening=False, instructions={"practice": ["one"]})
    visitor = Visitor(study, link=links.preview_link(study)).join()
    changed = study.protocol_table | {"instructions": {}, "criteria": [{"name": "wit"}]}
    update_draft(study, validate_protocol(changed), None)
    assert visitor.reload().heading == "This preview is out of date"
    visitor = Visitor(study, link=links.preview_link(study)).join()
    assert "for wit?" in visitor.text
    study.poems.all().delete()
    assert visitor.submit().heading == "This preview is out of date"
    assert "nothing to preview" in Visitor(study, link=links.preview_link(study)).submit().text


def test_joining_is_limited_by_the_minute_and_the_form_can_be_sent_again(monkeypatch):
    assert joining.JOINS_PER_MINUTE >= 1000
    monkeypatch.setattr(joining, "JOINS_PER_MINUTE", 3)
    study = make_study()
    early = [Visitor(study).join() for _ in range(3)]
    turned_away = Visitor(study).submit()
    assert turned_away.response.status_code == 429
    assert early[0].submit().heading == "Poem 2 of 12"
    Participant.objects.update(joined_at=F("joined_at") - timedelta(seconds=61))
    assert turned_away.join().poem


def test_no_table_holds_an_address_and_only_one_holds_the_recruiting_id():
    study = make_study(recruiting=PROLIFIC, design=SHORT)
    client = Client(REMOTE_ADDR="203.0.113.9", headers={"X-Forwarded-For": "203.0.113.8"})
    Visitor(study, "PROLIFIC_PID=who4711", client=client).join().finish()
    stored = {model: str(list(model.objects.values())) for model in apps.get_models()}
    assert not [model for model, rows in stored.items() if "203.0.113" in rows]
    assert [model for model, rows in stored.items() if "who4711" in rows] == [Recruitment]
