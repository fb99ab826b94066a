import numpy as np
import pytest

from studyapp.participation.progress import Coverage, records_state, study_progress
from studyapp.participation.records import study_frames
from studyapp.participation.simulated import add_simulated_participants
from studyapp.studies import raise_target
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study
from userfiles.errors import UserError

pytestmark = pytest.mark.django_db
MEANS = {"zqalpha": 1.8, "zqbeta": 3.0, "zqgamma": 4.2}


def test_only_private_frames_hold_what_could_name_someone():
    study = make_study(
        recruiting={"route": "prolific", "completion_code": "SECRETcode"},
        questions=[{"name": "town", "text": "Where?"}],
        trials={"comments": True},
    )
    visitor = Visitor(study, "PROLIFIC_PID=SECRETid").join()
    visitor.submit(**{"question-town": "SECRETtown"}).submit().submit(comment="SECRETcomment")
    planted = ["SECRETcode", "SECRETid", "SECRETtown", "SECRETcomment"]
    planted.append(f"{visitor.finish().participant.joined_at:%Y-%m-%d}")
    for private in (False, True):
        text = "".join(f.to_csv() for f in vars(study_frames(study, private=private)).values())
        assert [secret in text for secret in planted] == [private] * 5
        assert visitor.token not in text


def test_factors_and_questions_may_be_named_like_our_working_columns():
    conditions = [{"factors": {"kind": level, "number": "1"}} for level in "ab"]
    question = {"name": "step", "text": "Which?", "options": ["x"]}
    study = make_study(conditions=conditions, questions=[question], analysis={"group_by": "step"})
    Visitor(study).join().finish()
    ratings = study_frames(study, answers=True).ratings
    cells = ratings[["condition", "kind", "number", "step"]].to_numpy().tolist()
    assert set(map(tuple, cells)) == {("zqalpha", "a", "1", "x"), ("zqbeta", "b", "1", "x")}


def test_the_state_changes_with_every_answer_and_with_nothing_else():
    study = make_study(design={"poems_per_participant": 2})
    visitor, states = Visitor(study), [records_state(study)]
    while visitor.page.forms:
        visitor.submit()
        states.append(records_state(study))
        visitor.reload()
        assert records_state(study) == states[-1]
    assert len(set(states)) == len(states) == 5


def test_progress_counts_each_kind_of_participant(django_assert_num_queries):
    adult = {"name": "adult", "text": "18?", "options": ["no", "yes"], "accept": ["yes"]}
    design = {"participants": 9, "poems_per_participant": 3}
    study = make_study(questions=[adult], trials={"attention_checks": 1}, design=design)
    Visitor(study).join().finish()
    Visitor(study).join().finish(attentive=False)
    Visitor(study).join().submit("no")
    Visitor(study).join()
    Visitor(study).join().idle()
    with django_assert_num_queries(5):
        found = study_progress(study)
    assert (found.started, found.active, found.dropped_out, found.screened_out) == (5, 1, 1, 1)
    assert (found.finished, found.included, found.excluded, found.places_filled) == (2, 1, 1, 1)
    assert found.coverage == tuple(Coverage(name, 4, 0, 1, 0.25) for name in MEANS)


def test_simulated_participants_fill_every_place_with_every_kind_of_trial():
    others = {"judgements_per_participant": 3, "choices_per_participant": 2}
    study = make_study(poems=12, design={"participants": 20, "poems_per_participant": 12, **others})
    add_simulated_participants(study, MEANS, np.random.default_rng(1))
    raise_target(study, 30)
    add_simulated_participants(study, MEANS, np.random.default_rng(2))
    frames = study_frames(study)
    assert (len(frames.ratings), len(frames.judgements), len(frames.choices)) == (1080, 90, 60)
    means = frames.ratings.groupby("condition")["score"].mean()
    assert means.to_dict() == pytest.approx(MEANS, abs=0.3)
    assert study.simulated and study_progress(study).places_filled == 30


def test_simulated_answers_are_never_mixed_with_real_ones():
    study = make_study()
    Visitor(study).join()
    with pytest.raises(UserError, match="has real participants"):
        add_simulated_participants(study, MEANS, np.random.default_rng(1))
    simulated = make_study()
    add_simulated_participants(simulated, MEANS, np.random.default_rng(1))
    raise_target(simulated, 7)
    assert Visitor(simulated).post({}).heading == "This study has closed"
