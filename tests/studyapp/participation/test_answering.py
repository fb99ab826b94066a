from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from studyapp.models import Answer, Participant, Rating, Trial
from studyapp.participation.records import study_frames
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study

pytestmark = pytest.mark.django_db
SHORT = {"poems_per_participant": 3}
READS = {"name": "reads", "text": "How often?", "options": ["never", "often"]}


def stored_scores():
    return list(Rating.objects.order_by("id").values_list("trial__step", "score"))


def test_a_participant_goes_from_consent_to_a_code():
    visitor = Visitor(make_study(design=SHORT)).join()
    headings = []
    while visitor.poem:
        assert visitor.code is None
        headings.append(visitor.heading)
        visitor.submit(len(headings))
    assert headings == ["Poem 1 of 3", "Poem 2 of 3", "Poem 3 of 3"]
    assert stored_scores() == [(1, 1)] * 3 + [(2, 2)] * 3 + [(3, 3)] * 3
    assert len(visitor.code) == 8
    assert visitor.code == visitor.participant.completion_code == visitor.reload().code
    assert not visitor.page.forms


def test_a_rating_is_one_request_with_five_statements(django_assert_num_queries):
    visitor = Visitor(make_study()).join()
    sent = len(visitor.responses)
    # The other two are the savepoint that stands for the transaction inside a test.
    with django_assert_num_queries(5 + 2):
        visitor.submit()
    assert len(visitor.responses) == sent + 1
    assert not visitor.response.cookies


def test_sending_a_page_again_stores_nothing_and_skips_no_poem():
    visitor = Visitor(make_study()).join()
    form = visitor.filled(2)
    second = visitor.post(form).poem
    assert visitor.post(form).poem == second
    assert "first answer stands" not in visitor.text
    assert stored_scores() == [(1, 2)] * 3


def test_a_changed_mind_is_told_that_the_first_answer_stands():
    visitor = Visitor(make_study(design={"poems_per_participant": 2})).join()
    for _ in range(2):  # The second is the last page, which has no form.
        first, changed = visitor.filled(2), visitor.filled(5)
        visitor.post(first).post(changed)
        assert "your first answer stands" in visitor.text
        assert not visitor.page.xpath("//*[@checked]")
    assert stored_scores() == [(1, 2)] * 3 + [(2, 2)] * 3


@pytest.mark.django_db(transaction=True)
def test_simultaneous_submits_store_one_rating_each():
    visitor = Visitor(make_study(design=SHORT)).join()

    def send(form):
        try:
            return Client().post(visitor.path, form).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        for _ in range(3):
            forms = [visitor.filled(1 + at % 5) for at in range(6)]
            assert set(pool.map(send, forms)) == {200}
            visitor.reload()
    assert [step for step, _ in stored_scores()] == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert len(set(stored_scores())) == 3
    assert visitor.participant.place.finishers == 1


@pytest.mark.parametrize("step", ["2", "3", "99", "-1", "", "x", "²", "9" * 5000])
def test_nobody_can_skip_ahead(step):
    visitor = Visitor(make_study(design=SHORT)).join()
    first = visitor.poem
    assert visitor.submit(step=step).poem == first
    assert not Trial.objects.exists()


@pytest.mark.parametrize("score", ["", "0", "6", "3.0", " 3", "٣", "\0"])
def test_a_blank_or_a_score_off_the_scale_stores_nothing_and_keeps_the_rest(score):
    visitor = Visitor(make_study(trials={"comments": True})).join()
    first = visitor.poem
    assert not visitor.page.xpath("//*[@checked]")
    visitor.submit(4, **{"score-content": score, "comment": "\n<b> hm"})
    assert visitor.poem == first
    assert visitor.text.count("Choose an answer.") == 1
    assert visitor.page.xpath("//*[@checked]/@value") == ["4", "4"]
    assert visitor.page.findtext(".//textarea") == "<b> hm"
    assert not Trial.objects.exists()


def test_a_page_left_open_for_days_is_still_accepted():
    visitor = Visitor(make_study()).join().idle(minutes=3 * 24 * 60)
    assert visitor.submit(4).heading == "Poem 2 of 12"
    assert Trial.objects.get().seconds == pytest.approx(3 * 24 * 3600, abs=60)


def test_a_break_with_the_tab_closed_is_not_counted_as_reading():
    visitor = Visitor(make_study()).join().idle(minutes=600)
    visitor.reload().submit()
    assert Trial.objects.get().seconds < 60


def test_the_form_cannot_claim_a_longer_time():
    visitor = Visitor(make_study()).join()
    visitor.submit(shown_at=f"{1000 * (timezone.now() - timedelta(hours=1)).timestamp():.0f}")
    assert Trial.objects.get().seconds < 60


@pytest.mark.parametrize("failing", ["SELECT p.id", "INSERT INTO studyapp_rating", '"finishers" ='])
def test_a_database_failure_keeps_the_answers_and_shows_no_code(failing, caplog):
    study = make_study(design={"poems_per_participant": 1}, recruiting={"completion_code": "C0DE"})
    visitor = Visitor(study).join()

    def fail(execute, sql, *rest):
        if failing in sql:
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(fail):
        visitor.submit(5).submit()
    assert visitor.response.status_code == 503
    assert b"C0DE" not in visitor.response.content
    assert (stored_scores(), visitor.participant.status) == ([], "started")
    assert "disk is full" in caplog.text
    assert visitor.submit().code == "C0DE"
    assert stored_scores() == [(1, 5)] * 3


def test_questions_are_stored_and_can_group_the_ratings():
    languages = [f"language {number}" for number in range(20)]
    questions = [
        READS,
        {"name": "speaks", "text": "Which language?", "options": languages},
        {"name": "notes", "text": "Anything else?", "required": False},
    ]
    study = make_study(questions=questions, analysis={"group_by": "reads"})
    visitor = Visitor(study).join()
    assert "Choose an answer." in visitor.submit().text
    assert not Answer.objects.exists()
    visitor.submit(**{"question-speaks": "language 7"}).finish()
    assert dict(Answer.objects.values_list("question", "text")) == {
        "reads": "often",
        "speaks": "language 7",
    }
    assert set(study_frames(study, answers=True).ratings["reads"]) == {"often"}


def test_screening_ends_the_visit_for_good_and_frees_the_place():
    study = make_study(questions=[READS | {"accept": ["often"]}], design={"participants": 1})
    visitor = Visitor(study).join()
    second_try = visitor.filled("often")
    assert "different group of readers" in visitor.submit("never").text
    assert "different group of readers" in visitor.post(second_try).text
    assert visitor.code is None
    assert Visitor(study).join().finish().code


def test_practice_is_counted_apart_and_never_analysed():
    study = make_study(instructions={"practice": ["one", "two"]}, design=SHORT)
    visitor = Visitor(study).join()
    assert (visitor.heading, visitor.poem) == ("Practice 1 of 2", "one")
    assert visitor.submit(1).submit(1).heading == "Poem 1 of 3"
    visitor.finish(4)
    ratings = study_frames(study).ratings
    assert list(ratings["score"]) == [4] * 9
    assert list(ratings["position"].unique()) == [1, 2, 3]


def test_a_check_says_what_to_choose_in_the_question_itself():
    visitor = Visitor(make_study(trials={"attention_checks": 2})).join()
    checks = 0
    while visitor.page.forms:
        if score := visitor.asked_score:
            checks += 1
            assert score != 3
            assert set(visitor.page.xpath("//legend/text()")) == {
                f"To show that you are reading, choose {score}."
            }
        assert visitor.heading.endswith("of 14")
        visitor.submit(score or 3)
    assert (checks, visitor.participant.failed_checks) == (2, 0)


def test_comments_and_read_before_are_stored_and_a_long_comment_is_sent_back():
    study = make_study(trials={"comments": True, "read_before": True})
    visitor = Visitor(study).join()
    assert "at most 2000 characters" in visitor.submit(comment="x" * 2001).text
    visitor.submit(comment="=a\r\n\0b" + "\r\n." * 998, read_before="1").submit()
    frames = study_frames(study, private=True)
    assert list(frames.comments["comment"]) == ["=a\nb" + "\n." * 998]
    assert list(frames.ratings["read_before"]) == [True] * 3 + [False] * 3


def test_the_researcher_sets_the_criteria_and_their_scales():
    criteria = [
        {"name": 'a "b"', "question": "Is it <i>good</i>?", "labels": ["no", "so-so", "yes"]},
        {"name": "wit", "points": 11},
    ]
    study = make_study(criteria=criteria, analysis={"primary": "wit"})
    visitor = Visitor(study).join()
    assert "Is it <i>good</i>?1 no2 so-so3 yes" in visitor.text
    visitor.submit(11)
    assert list(Rating.objects.values_list("criterion", "score")) == [('a "b"', 3), ("wit", 11)]


def test_judgements_and_choices_reach_their_own_tables():
    design = {"judgements_per_participant": 2, "choices_per_participant": 2}
    study = make_study(
        conditions=[{"human": True}, {}], design=design | {"poems_per_participant": 2}, poems=6
    )
    texts = {poem.label: poem.text for poem in study.poems.all()}
    visitor = Visitor(study).join().submit().submit()
    assert "the question is different" in visitor.text
    judged = [visitor.poem, visitor.submit(1).poem]
    assert "the question is different" not in visitor.text
    pairs = [visitor.submit(2).poems, visitor.submit(2).poems]
    assert visitor.submit(1).code

    frames = study_frames(study)
    assert list(frames.judgements["poem"].map(texts)) == judged
    assert list(frames.judgements["judged_human"]) == [True, False]
    assert list(frames.judgements["is_human"]) == ["river" in text for text in judged]
    assert frames.choices[["poem_a", "poem_b"]].map(texts.get).to_numpy().tolist() == pairs
    assert list(frames.choices["chosen"]) == ["b", "a"]
    assert len(frames.ratings) == 6


@pytest.mark.parametrize("shown", [True, False])
def test_a_prompt_is_shown_only_if_the_protocol_says_so(shown):
    visitor = Visitor(make_study(prompts=True, trials={"show_prompts": shown})).join()
    assert ("Title" in visitor.text) == shown


def test_every_optional_part_can_be_left_out():
    study = make_study(
        consent={"ask": False}, instructions={"show": False}, debrief={"withdrawal": False}
    )
    visitor = Visitor(study)
    assert "agree" not in visitor.text
    assert visitor.submit().heading == "Poem 1 of 12"
    assert "Withdraw" not in visitor.text
    visitor.post({}, f"{visitor.path}withdraw/")
    assert Participant.objects.values_list("status", "consent_version").get() == ("started", "")
