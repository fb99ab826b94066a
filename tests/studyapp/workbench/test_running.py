import io
from zipfile import ZipFile

import pytest
import segno
from django.db import connection
from django.test.utils import CaptureQueriesContext
from numpy.random import default_rng

from studyapp.models import Download, Job
from studyapp.participation.simulated import add_simulated_participants
from studyapp.studies import raise_target
from studyapp.workbench.accounts import invite
from studyapp.workbench.sharing import share_study
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study
from tests.studyapp.workbench.desk import Desk, address
from tests.studyapp.workbench.pages import running_pages


@pytest.fixture
def study(owner):
    return make_study(conditions=2, poems=2, criteria=[{"name": "wit"}])


def figures(desk):
    return {dt.text: dt.getnext().text for dt in desk.page.xpath("//dl[@class='figures']//dt")}


def test_progress_counts_each_kind_of_participant(desk):
    study = make_study(conditions=2, poems=2, trials={"attention_checks": 1})
    Visitor(study).join().finish()
    Visitor(study).join().finish(score=lambda poem: 9, attentive=False)
    Visitor(study).join().idle()
    Visitor(study).join()
    excluded = study.participants.filter(failed_checks=1).count()
    shown = figures(desk.visit("overview", study))
    counted = [shown[key] for key in ("Started", "Rating now", "Finished", "Dropped out")]
    assert counted == ["4", "1", "2", "1"]
    assert (shown["Excluded"], excluded) == ("1", 1)
    assert "1 of 6 participants" in desk.text
    desk.get(address("participants", study) + "?show=excluded")
    assert desk.page.xpath("//tbody/tr/th/a/text()") == ["p0002"]
    assert "Failed an attention check" in desk.text


def test_pausing_raising_the_target_and_closing(desk, study):
    desk.visit("overview", study).press("Pause")
    assert not Visitor(study).page.forms
    desk.press("Resume")
    assert Visitor(study).page.forms
    assert "above 6" in desk.press("Raise it", {"target": "5"}).errors["target"]
    desk.press("Raise it", {"target": "8"})
    desk.visit("closing", study).press("Close it for good")
    study.refresh_from_db()
    assert (study.state, study.places.count()) == ("closed", 8)
    assert "researcher raised the target · from 6 to 8" in desk.visit("log", study).text


def test_an_exclusion_is_reviewed_blind_and_overruled_with_a_reason(desk, study):
    person = Visitor(study).join().finish().participant
    desk.get(address("participants", study) + "?find=P0001")
    assert "zqalpha" not in desk.text
    assert "poem0" not in desk.text
    assert "reason" in desk.press("Save the decision", {"decision": "exclude"}).errors
    desk.press("Save the decision", {"reason": "Took part twice"})
    person.refresh_from_db()
    assert person.excluded
    assert "p0001 excluded: Took part twice" in desk.visit("log", study).text


def test_the_qr_code_holds_the_link(desk, study):
    expected = io.BytesIO()
    segno.make_qr(f"http://testserver{study.link}", error="m").save(expected, "svg", light="white")
    drawn = desk.client.get(address("qr_code", study)).content
    assert drawn.partition(b"<path")[2] == expected.getvalue().partition(b"<path")[2]


def test_a_panels_link_and_payments(desk):
    study = make_study(recruiting={"route": "prolific", "completion_code": "C0DE"})
    link = desk.visit("recruiting", study).page.get_element_by_id("link").text
    assert link.startswith(f"http://testserver{study.link}?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}")
    Visitor(study, f"PROLIFIC_PID={'a' * 24}").join().finish()
    assert desk.download(desk.link("Download the approval list")) == b"a" * 24 + b"\n"
    assert desk.download(address("bonus_file", study) + "?amount=1.5").endswith(b"a,1.50\n")
    assert "at least 0.01" in desk.get(address("bonus_file", study) + "?amount=x").text


def test_single_use_links_are_made_and_listed(desk):
    study = make_study(recruiting={"route": "links"})
    desk.visit("recruiting", study).press("Make links", {"count": "3"})
    rows = desk.download(desk.link("Download the list")).decode().splitlines()
    Visitor(study, link=rows[1].split(",")[0]).join()
    assert "3 made, 1 used" in desk.visit("recruiting", study).text


def test_results_are_computed_once_for_each_state_of_the_data(desk, study):
    assert "no ratings" in desk.visit("results", study).wait().text.lower()
    first, stale = study.jobs.get(), desk.link("Everything as a zip")
    desk.visit("downloads", study).visit("results", study)
    assert study.jobs.get() == first
    Visitor(study).join().finish(score=4)
    assert "More answers have come in" in desk.get(f"{desk.path}?job={first.pk}").text
    ratings = desk.download(desk.visit("downloads", study).wait().link("ratings.csv"))
    assert ratings.count(b",wit,4,") == 4
    assert study.jobs.get() != first
    assert "have changed since" in desk.get(stale).text


def test_a_private_export_is_for_editors_and_a_withdrawal_erases_it(desk, owner):
    study = make_study(conditions=2, poems=2, trials={"comments": True})
    visitor = Visitor(study).join().submit(comment="zqprivate").finish()
    fields = {"private": "on", "withhold": "zqbeta"}
    link = (
        desk.visit("export", study).press("Pack the export", fields).wait().link("Download the zip")
    )
    archive = ZipFile(io.BytesIO(desk.download(link)))
    assert b"zqprivate" in archive.read("comments.csv")
    assert b"river" in archive.read("poems.csv")
    assert b"lantern" not in archive.read("poems.csv")
    share_study(study, viewer := invite("viewer"), False, owner)
    assert Desk(viewer).client.get(link).status_code == 403
    visitor.get(f"/p/{visitor.token}/withdraw/").submit()
    assert not Download.objects.exists()
    assert not study.jobs.filter(kind__in=Job.HOLD_ANSWERS).exists()


def test_no_page_makes_more_queries_as_the_study_grows(desk, study):
    def counts():
        add_simulated_participants(study, {"zqalpha": 2, "zqbeta": 4}, default_rng(1))
        desk.visit("results", study).visit("files", study).visit("audit", study)
        desk.visit("design", study, "size").wait()
        found = {}
        for path in running_pages(study):
            with CaptureQueriesContext(connection) as queries:
                assert desk.get(path).response.status_code == 200
            found[path] = len(queries)
            assert "simulated" in desk.text.lower(), path
        return found

    few = counts()
    raise_target(study, 120)
    assert counts() == few
