from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studyapp.models import Participant
from studyapp.participation.exclusions import overrule
from studyapp.participation.progress import study_progress
from studyapp.studies import raise_target
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study

pytestmark = pytest.mark.django_db
FULL = "This study is full"
PANEL = {"route": "panel", "id_parameter": "id"}


def study_of(places, **keys):
    return make_study(design={"participants": places, "poems_per_participant": 3}, **keys)


def place_of(visitor):
    return visitor.participant.place.number


def test_an_open_link_stops_admitting_when_the_places_are_taken():
    study = study_of(2)
    too_slow = Visitor(study)
    assert [place_of(Visitor(study).join()) for _ in range(2)] == [1, 2]
    assert Visitor(study).heading == too_slow.submit().heading == FULL
    raise_target(study, 3)
    assert place_of(Visitor(study).join()) == 3


def test_an_idle_place_goes_to_the_next_participant_before_a_new_one_does():
    study = study_of(3)
    slow, dropout = Visitor(study).join().idle(29), Visitor(study).join().idle(31)
    heir = Visitor(study).join()
    assert (place_of(heir), heir.poem) == (2, dropout.poem)
    assert [v.participant.holds_place for v in (dropout, slow, heir)] == [False, True, True]


def test_someone_who_comes_back_late_finishes_and_fills_their_place():
    study = study_of(1)
    late = Visitor(study).join().submit().idle()
    heir = Visitor(study).join()
    assert late.finish().code
    heir.idle()
    assert Visitor(study).heading == FULL
    assert heir.finish().code
    progress = study_progress(study)
    assert (progress.included, progress.places_filled) == (2, 1)


def test_a_place_passes_back_to_someone_who_is_at_work_on_it_again():
    study = study_of(1)
    late = Visitor(study).join().idle()
    Visitor(study).join().idle()
    late.submit()
    assert Visitor(study).submit().heading == FULL


def test_a_finisher_keeps_the_place_however_long_ago():
    study = study_of(1)
    Visitor(study).join().finish().idle(10_000)
    assert Visitor(study).heading == FULL


def test_a_failed_check_frees_the_place_at_once_and_they_can_still_finish():
    study = study_of(1, trials={"attention_checks": 1})
    careless = Visitor(study).join()
    while not careless.asked_score:
        careless.submit()
    assert Visitor(study).heading == FULL
    careless.submit(3)
    assert place_of(Visitor(study).join()) == 1
    assert careless.finish().code
    assert study_progress(study).places_filled == 0


def test_an_overrule_frees_a_place_and_undoing_it_fills_it_again():
    study = study_of(1)
    participant = Visitor(study).join().finish().participant
    overrule(participant, False, "wrote to say that they guessed", None)
    assert Visitor(study).heading != FULL
    overrule(participant, None, "that was someone else", None)
    assert Visitor(study).heading == FULL


def test_a_panels_replacements_get_the_poems_of_the_longest_silent():
    study = study_of(3, recruiting=PANEL)
    first = [Visitor(study, f"id={n}").join().idle(m) for n, m in enumerate([1, 9, 5])]
    replacements = [Visitor(study, f"id=r{n}").join() for n in range(2)]
    assert [place_of(visitor) for visitor in replacements] == [2, 3]
    assert not any(visitor.participant.holds_place for visitor in replacements)
    for visitor in [first[0], *replacements]:
        assert Visitor(study, "id=next").heading != FULL
        visitor.finish()
    assert Visitor(study, "id=next").heading == FULL


def test_a_panel_is_full_when_the_target_has_finished_unless_a_place_is_then_abandoned():
    study = study_of(2, recruiting=PANEL)
    slow, other = Visitor(study, "id=a").join().idle(5), Visitor(study, "id=b").join()
    Visitor(study, "id=c").join().finish()
    slow.finish()
    assert Visitor(study, "id=d").heading == FULL
    other.idle()
    assert study_progress(study).places_to_add == 1
    assert place_of(Visitor(study, "id=d").join()) == 2


def test_status_says_how_many_places_to_add_at_the_panel():
    study = study_of(3, recruiting=PANEL, trials={"attention_checks": 1})
    to_add = []
    for number, attentive in enumerate([True, False, False, True, True]):
        Visitor(study, f"id={number}").join().finish(attentive=attentive)
        to_add.append(study_progress(study).places_to_add)
    assert to_add == [0, 1, 2, 1, 0]


@pytest.mark.django_db(transaction=True)
def test_simultaneous_arrivals_never_share_a_place():
    study = study_of(12)
    idle = [Visitor(study).join() for _ in range(4)]
    for visitor in idle:
        visitor.idle()

    def arrive(visitor):
        try:
            return visitor.submit().heading
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        headings = Counter(pool.map(arrive, [Visitor(study) for _ in range(20)]))
    assert headings == {"What to do": 12, FULL: 8}
    newcomers = Participant.objects.filter(number__gt=4)
    assert sorted(newcomers.values_list("place__number", flat=True)) == list(range(1, 13))


def test_admitting_someone_reads_only_through_indexes_that_lead_to_the_row():
    study = study_of(3, recruiting=PANEL)
    Visitor(study, "id=a").join().idle()
    with CaptureQueriesContext(connection) as queries:
        for number in range(4):  # an idle place, two new ones, and a replacement
            Visitor(study, f"id={number}").submit()
    reads = {query["sql"] for query in queries if query["sql"].startswith(("SELECT", "UPDATE"))}
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL enable_seqscan = off")
        plans = ""
        for sql in reads:
            cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}")
            plans += str(cursor.fetchall())
    assert "SCAN " not in plans and "Seq Scan" not in plans
    assert "idle_holders" in plans and "free_places" in plans
