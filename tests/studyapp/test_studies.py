import json
from hashlib import sha256

import pytest

from studyapp.models import Poem, Study, Upload
from studyapp.poems import live_poems, make_poems, strike_poem
from studyapp.preregistration import preregistration
from studyapp.protocol import ProtocolError, validate_protocol
from studyapp.studies import (
    close_study,
    copy_study,
    create_draft,
    delete_study,
    obstacles,
    open_study,
    pause_study,
    raise_target,
    update_draft,
)
from studyapp.uploads import store_upload
from tests.studyapp.studies import make_study, poems_file
from userfiles.errors import UserError

pytestmark = pytest.mark.django_db


def edited(study, **keys):
    return validate_protocol(study.protocol.as_written() | keys)


def test_a_study_opens_pauses_resumes_and_closes_with_each_step_logged():
    study = make_study(opening=False)
    for step in (open_study, open_study, pause_study, open_study, close_study, close_study):
        step(study)
    assert [event.action.split()[0] for event in study.events.all()] == [
        "created", "opened", "paused", "resumed", "closed",
    ]  # fmt: skip
    assert study.places.count() == 6
    with pytest.raises(UserError, match="closed study cannot open again"):
        open_study(study)


def test_opening_freezes_the_poems_and_the_design_even_for_a_stale_copy():
    study = make_study(opening=False)
    stale, poem = Study.objects.get(), Poem.objects.select_related("study").first()
    open_study(study)
    for change in (
        lambda: update_draft(stale, edited(study, seed=9), None),
        lambda: strike_poem(poem, None),
        lambda: store_upload(study, poems_file(0, 2), None),
        lambda: make_poems(study),
    ):
        with pytest.raises(UserError, match="froze"):
            change()


@pytest.mark.parametrize(
    "keys",
    [
        {"poems": 5, "design": {"poems_per_participant": 12}},
        {"criteria": [{"name": "wit"}]},
        {"exclusions": {"same_answer": True}},
        {"analysis": {"primary": "emotion"}},
    ],
)
def test_the_hash_changes_with_the_poems_criteria_exclusions_or_analysis(keys):
    assert make_study().plan_hash == make_study(title="Another").plan_hash
    assert make_study(**keys).plan_hash != make_study().plan_hash


def test_a_reader_of_the_preregistration_can_check_the_hash():
    study = make_study(analysis={"reference": "zqalpha"}, exclusions={"min_seconds": 2.0})
    document = preregistration(Study.objects.get())
    line = document.splitlines()[-1].strip()
    assert sha256(line.encode()).hexdigest() == study.plan_hash
    assert json.loads(line)["criteria"][0]["question"]
    assert "zqgamma against zqalpha" in document


def test_a_design_that_cannot_be_filled_leaves_nothing_behind():
    with pytest.raises(ProtocolError, match=r"design\.poems_per_participant: .* 12 or less"):
        make_study(design={"poems_per_participant": 15})
    assert not Study.objects.exists()
    assert not Upload.objects.exists()


def test_studies_of_one_title_get_names_of_their_own():
    titles = ["Rain", "Rain", "Вірші", "Demo"]
    names = [make_study(opening=False, title=title).name for title in titles]
    assert names == ["rain", "rain-2", "study", "demo-2"]
    with pytest.raises(ProtocolError, match="name: there is a study 'rain' already"):
        make_study(name="rain")


def test_a_draft_says_what_it_lacks_until_it_can_open():
    conditions = [{"name": "mine", "poems": "zqalpha.csv"}]
    study = create_draft(validate_protocol({"title": "T", "conditions": conditions}), {})
    assert "zqalpha.csv, which has not been uploaded" in obstacles(study)[0]
    store_upload(study, poems_file(0, 3), None)
    assert "have not been made" in obstacles(study)[0]
    make_poems(study)
    assert obstacles(study) == []
    store_upload(study, poems_file(0, 4), None)
    assert "have not been made" in obstacles(study)[0]


def test_a_stored_study_never_reads_the_servers_disk(tmp_path):
    (tmp_path / "secret.txt").write_text("A secret line,\nand another.")
    conditions = [{"name": "mine", "poems": str(tmp_path / "secret.txt")}]
    study = create_draft(validate_protocol({"title": "T", "conditions": conditions}), {})
    with pytest.raises(ProtocolError, match="no such file"):
        make_poems(study)


def test_a_copy_is_a_draft_that_makes_the_same_poems():
    study = make_study()
    copy = copy_study(study, study.owner)
    make_poems(copy)
    assert (copy.state, copy.link == study.link) == ("draft", False)
    assert [p.text for p in live_poems(copy)] == [p.text for p in live_poems(study)]
    delete_study(study)
    assert list(Study.objects.all()) == [copy]
    assert Poem.objects.count() == 12


def test_raising_the_target_adds_places_and_keeps_the_plan():
    study = make_study()
    plan = study.plan_hash
    raise_target(study, 9)
    assert (study.places.count(), study.plan_hash) == (9, plan)
    with pytest.raises(UserError, match="above 9"):
        raise_target(study, 4)
