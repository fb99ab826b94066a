import pytest

from studyapp.models import Answer, Job, Rating, StoredAnalysis, Trial
from studyapp.participation.progress import records_state, study_progress
from studyapp.participation.records import study_frames
from studyapp.studies import close_study, pause_study
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study

pytestmark = pytest.mark.django_db
PANEL = {
    "route": "panel",
    "id_parameter": "id",
    "completion_code": "PAID",
    "return_url": "https://panel.example/done?who={id}",
    "screen_out_url": "https://panel.example/out?who={id}",
}
AGE = {"name": "adult", "text": "Are you 18?", "options": ["no", "yes"], "accept": ["yes"]}


def test_the_code_and_the_way_back_appear_only_on_the_finishers_last_page():
    study = make_study(recruiting=PANEL, questions=[AGE], debrief={"text": "It was *rhyme*."})
    finisher, refused = Visitor(study, "id=a").join(), Visitor(study, "id=b").join().submit("no")
    path = finisher.path
    finisher.get(f"{path}about/").get(f"{path}withdraw/").get(path).finish()
    assert (finisher.code, finisher.return_address) == ("PAID", "https://panel.example/done?who=a")
    assert "It was rhyme." in finisher.text
    assert refused.return_address == "https://panel.example/out?who=b"
    for response in finisher.responses[:-1] + refused.responses:
        assert not any(secret in response.text for secret in ("PAID", "/done", "rhyme"))


@pytest.mark.parametrize("finished", [False, True])
def test_withdrawal_erases_one_persons_answers_and_every_copy_of_them(finished):
    design = {"participants": 2, "poems_per_participant": 2}
    study = make_study(recruiting=PANEL, questions=[AGE], trials={"comments": True}, design=design)
    Visitor(study, "id=stays").join().finish(2)
    leaver = Visitor(study, "id=leaves").join().submit().submit().submit(5, comment="regretted")
    path, open_form = leaver.path, leaver.filled(5)
    if finished:
        leaver.finish(5)
    StoredAnalysis.objects.create(study=study, json="5")
    Job.objects.create(study=study, kind=Job.Kind.EXPORT)
    before = records_state(study)

    assert leaver.get(f"{path}withdraw/").participant.status != "withdrawn"
    assert "have been erased" in leaver.submit().text
    assert "have been erased" in leaver.post(open_form).text
    assert Visitor(study, "id=leaves").code == ("PAID" if finished else None)

    assert set(Rating.objects.values_list("score", flat=True)) == {2}
    assert (Trial.objects.count(), Answer.objects.count()) == (2, 1)
    assert not StoredAnalysis.objects.exists() and not Job.objects.exists()
    assert records_state(study) != before
    assert list(study_frames(study).participants["status"]) == ["finished", "withdrawn"]
    assert study_progress(study).places_to_add == finished
    assert Visitor(study, "id=next").join().participant.holds_place


@pytest.mark.parametrize("reveal", [False, True])
def test_authors_are_revealed_only_to_finishers_of_a_closed_study(reveal):
    conditions = [{"human": True}, {"human": False}, {"description": "A <small> model"}]
    study = make_study(
        conditions=conditions,
        debrief={"reveal_authors": reveal},
        design={"poems_per_participant": 3},
    )
    study.poems.filter(condition__is_human=True).update(author="Clare", title="I Am")
    finisher, unfinished = Visitor(study).join().finish(), Visitor(study).join()
    pause_study(study)
    assert "Clare" not in finisher.reload().text
    close_study(study)
    assert "Clare" not in unfinished.reload().text
    credits = {
        figure.text_content().split()[1]: figure.findtext("figcaption")
        for figure in finisher.reload().page.iter("figure")
    }
    expected = {"river": "Clare, I Am", "lantern": "A computer", "orchard": "A <small> model"}
    assert credits == (expected if reveal else {})
