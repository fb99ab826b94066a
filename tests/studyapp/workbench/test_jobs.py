import pytest
from django_tasks_db.models import DBTaskResult

from studyapp.models import Job
from studyapp.workbench import jobs
from studyapp.workbench.work import poems
from tests.studyapp.workbench.desk import run_waiting_jobs

State = Job.State


@pytest.fixture
def job(desk, generated):
    """Poems that are waiting to be made again, by another seed."""
    desk.visit("design", generated, "basics").press("Save", {"seed": "2"})
    desk.visit("poems", generated).press("Make the poems")
    return generated.jobs.get()


def texts(job):
    return [poem.text for poem in job.study.poems.all()]


def state(job):
    job.refresh_from_db()
    return job.state


def interrupt_with(monkeypatch, action):
    """Does it once, while the poems are being written."""
    make_poems, actions = poems.make_poems, [action]

    def interrupted(study, by, progress):
        def report(done, total):
            if actions:
                actions.pop()()
            progress(done, total)

        make_poems(study, by, report)

    monkeypatch.setattr(poems, "make_poems", interrupted)


def test_a_double_click_starts_one_job(desk, job):
    desk.client.post(f"/studies/{job.study.name}/poems/make/")
    assert Job.objects.count() == DBTaskResult.objects.count() == 1
    run_waiting_jobs()
    assert (state(job), job.done, job.total) == (State.DONE, 6, 6)


def test_cancelling_under_way_leaves_the_poems_as_they_were(desk, job, monkeypatch):
    before = texts(job)
    interrupt_with(monkeypatch, lambda: desk.press("Cancel"))
    run_waiting_jobs()
    assert (state(job), texts(job)) == (State.CANCELLED, before)
    assert "was cancelled" in desk.text
    desk.press("Make the poems").wait()
    assert texts(job) != before


def test_a_job_that_another_worker_took_over_is_done_once(job, monkeypatch):
    interrupt_with(monkeypatch, lambda: (jobs.recover_jobs(), run_waiting_jobs()))
    run_waiting_jobs()
    assert (state(job), job.attempt) == (State.DONE, 2)
    assert job.study.events.filter(action="made the poems").count() == 1


def test_a_job_that_keeps_ending_the_server_is_given_up(job):
    Job.objects.update(state=State.RUNNING, attempt=jobs.MAX_ATTEMPTS)
    jobs.recover_jobs()
    assert state(job) == State.FAILED
    assert "lack of memory" in job.error


def test_deleting_the_study_stops_its_job(job, monkeypatch, caplog):
    interrupt_with(monkeypatch, job.study.delete)
    run_waiting_jobs()
    assert not Job.objects.exists()
    assert not caplog.records


def test_a_fault_of_ours_is_logged_and_can_be_tried_again(desk, draft, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(poems, "audit_study", lambda study: 1 / 0)
        assert "Something went wrong" in desk.visit("audit", draft).wait().text
    assert "ZeroDivisionError" in caplog.text
    assert "ZeroDivisionError" not in desk.text
    assert "do not differ" in desk.press("Try again").wait().text
