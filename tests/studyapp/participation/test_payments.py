from datetime import timedelta

import pytest

from studyapp.cli import main
from studyapp.models import Participant
from studyapp.participation import links
from studyapp.participation.exclusions import overrule
from studyapp.participation.payments import approval_list, bonus_file, to_review
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study
from userfiles.errors import UserError

pytestmark = pytest.mark.django_db


def prolific_study(seconds_per_poem=25, bonus=0, **keys):
    design = {"participants": 20, "poems_per_participant": 2, "seconds_per_poem": seconds_per_poem}
    recruiting = {"route": "prolific", "completion_code": "DONE", "bonus": bonus}
    return make_study(design=design, recruiting=recruiting, **keys)


def finisher(study, name, failures=0):
    visitor = Visitor(study, f"PROLIFIC_PID={name}").join()
    while visitor.participant.failed_checks < failures:
        visitor.submit(3)
    return visitor.finish()


@pytest.mark.parametrize(("seconds", "approved"), [(25, "none\n"), (150, "none\none\n")])
def test_one_failed_check_is_grounds_only_in_a_study_under_five_minutes(seconds, approved):
    study = prolific_study(seconds, trials={"attention_checks": 2})
    people = [finisher(study, name, n) for n, name in enumerate(["none", "one", "two"])]
    assert [visitor.participant.excluded for visitor in people] == [False, True, True]
    assert approval_list(study) == approved
    overrule(people[2].participant, True, "their screen was broken", None)
    assert approval_list(study) == f"{approved}two\n"


def test_only_a_total_time_three_deviations_below_the_mean_is_grounds():
    study = prolific_study(exclusions={"min_seconds": 100, "same_answer": True})
    # By hand: the mean is 9.25 minutes and the deviation 2.60, so the line is at 1.46.
    for number, minutes in enumerate([10] * 11 + [1]):
        row = finisher(study, f"id{number:02d}").participant
        row.joined_at = row.finished_at - timedelta(minutes=minutes)
        row.save()
    assert not Participant.objects.filter(broken_rules="").exists()
    assert approval_list(study).split() == [f"id{number:02d}" for number in range(11)]
    assert [found.recruiting_id for found in to_review(study)] == ["id11"]


def test_the_lists_hold_finishers_even_if_withdrawn_and_not_in_their_order_of_joining(capsys):
    study = prolific_study(bonus=4.25)
    withdrawn = finisher(study, "zoe")
    withdrawn.post({}, f"{withdrawn.path}withdraw/")
    finisher(study, "abe")
    Visitor(study, "PROLIFIC_PID=unfinished").join()
    Visitor(study, link=links.preview_link(study)).join().finish()
    for options, printed in [
        ([], "abe\nzoe\n"),
        (["--bonus"], "abe,4.25\nzoe,4.25\n"),
        (["--bonus", "1"], "abe,1.00\nzoe,1.00\n"),
    ]:
        assert main(["payments", study.name, *options]) == 0
        assert capsys.readouterr().out == printed


@pytest.mark.parametrize("amount", [None, 0, -1, 0.004, float("nan"), float("inf")])
def test_a_bonus_must_be_above_zero(amount):
    with pytest.raises(UserError, match="a bonus must be at least"):
        bonus_file(prolific_study(), amount)


def test_on_an_open_link_the_list_holds_each_finishers_own_code():
    study = make_study(design={"poems_per_participant": 1})
    codes = [Visitor(study).join().finish().code for _ in range(2)]
    assert approval_list(study).split() == sorted(codes)
