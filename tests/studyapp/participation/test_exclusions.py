import pytest

from studyapp.cli import main
from studyapp.models import Rating, Trial
from studyapp.participation.exclusions import counts_by_rule, describe_rules, overrule, overrules
from studyapp.participation.progress import records_state
from studyapp.participation.records import study_frames
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study
from userfiles.errors import UserError

pytestmark = pytest.mark.django_db
SHORT = {"poems_per_participant": 3}


def verdicts(study):
    people = study_frames(study).participants
    return list(zip(people["exclusion"], people["excluded"], strict=True))


def rate(visitor, scores, seconds):
    for score, taken in zip(scores, seconds, strict=True):
        visitor.idle(minutes=taken / 60).submit(score)
    return visitor


def test_each_rule_catches_whom_it_describes_and_deletes_nothing():
    study = make_study(design=SHORT, exclusions={"min_seconds": 30, "same_answer": True})
    rate(Visitor(study).join(), [1, 2, 2], [0, 60, 60])
    rate(Visitor(study).join(), [1, 2, 2], [0, 0, 900])
    rate(Visitor(study).join(), [4, 4, 4], [60, 60, 60])
    rate(Visitor(study).join(), [4, 4, 4], [0, 0, 0])
    rate(Visitor(study).join(), [1, 2], [60, 60])
    assert verdicts(study) == [
        ("", False),
        ("too_fast", True),
        ("same_answer", True),
        ("too_fast same_answer", True),
        ("unfinished", True),
    ]
    assert counts_by_rule(study) == {"too_fast": 2, "same_answer": 2, "unfinished": 1}
    ratings = study_frames(study).ratings
    assert len(ratings) == Rating.objects.count() == 14 * 3
    assert set(ratings.loc[~ratings["excluded"], "participant"]) == {"p0001"}


@pytest.mark.parametrize(("limit", "excluded"), [(0, False), (2, True), (3, False)])
def test_failed_checks_exclude_from_the_planned_number_on(limit, excluded):
    study = make_study(trials={"attention_checks": 2}, exclusions={"failed_checks": limit})
    assert Visitor(study).join().finish(attentive=False).participant.excluded == excluded
    assert ("failed_checks" in describe_rules(study.protocol)) == excluded


def test_checks_and_practice_do_not_hide_one_answer_throughout():
    keys = {"trials": {"attention_checks": 1}, "instructions": {"practice": ["one"]}}
    study = make_study(design=SHORT, exclusions={"same_answer": True}, **keys)
    Visitor(study).join().submit(5).finish(3)
    assert verdicts(study) == [("same_answer", True)]


def test_where_the_unfinished_are_analysed_the_other_rules_still_apply_to_them():
    study = make_study(exclusions={"unfinished": False, "min_seconds": 30})
    rate(Visitor(study).join(), [1, 2], [60, 60])
    rate(Visitor(study).join(), [1, 2], [0, 0])
    assert verdicts(study) == [("", False), ("too_fast", True)]


def test_an_overrule_needs_a_reason_is_logged_and_changes_the_records():
    study = make_study(design=SHORT, exclusions={"same_answer": True})
    participant, before = Visitor(study).join().finish().participant, records_state(study)
    with pytest.raises(UserError, match="Give a reason"):
        overrule(participant, True, " \n", None)
    overrule(participant, True, "they meant it", study.owner)
    assert verdicts(study) == [("same_answer", False)]
    assert (overrules(study), counts_by_rule(study)["same_answer"]) == (
        [("p0001", True, "they meant it")],
        0,
    )
    event = study.events.last()
    assert (event.detail, event.researcher) == ("p0001 included: they meant it", study.owner)
    assert records_state(study) != before
    assert Trial.objects.count() == 3


def test_the_command_overrules_by_either_id_and_lists_the_excluded(capsys):
    study = make_study(design=SHORT, recruiting={"route": "panel", "id_parameter": "id"})
    Visitor(study, "id=anna").join().finish()
    Visitor(study, "id=ben").join()
    assert main(["exclude", study.name, "anna"]) == 2
    assert main(["exclude", study.name, "p9", "--reason", "x"]) == 2
    assert main(["exclude", study.name, "anna", "--reason", "a colleague"]) == 0
    assert "has no participant 'p9'" in capsys.readouterr().err
    assert main(["exclude", study.name]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "p0001  excluded  overruled: a colleague",
        "p0002  excluded  did not finish",
    ]
    assert main(["exclude", study.name, "P0001", "--undo", "--reason", "a namesake"]) == 0
    assert capsys.readouterr().out == "p0001 is now included.\n"
