"""A whole recruitment, simulated through the pages' own rules."""

import random
from collections import Counter

import pytest

from studyapp.participation.records import study_frames
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study

PLACES, AT_ONCE, CONDITIONS, POEMS, EACH = 200, 32, 5, 8, 10


@pytest.mark.django_db
@pytest.mark.parametrize("recruiting", [{}, {"route": "panel", "id_parameter": "id"}])
def test_balance_survives_three_in_ten_dropping_out(recruiting):
    design = {"participants": PLACES, "poems_per_participant": EACH}
    study = make_study(conditions=CONDITIONS, poems=POEMS, design=design, recruiting=recruiting)
    rng, reading, silent, arrivals = random.Random(5), {}, [], 0
    while True:
        while len(reading) < AT_ONCE and (visitor := Visitor(study, f"id={arrivals}")).page.forms:
            arrivals += 1
            reading[visitor.join()] = rng.randrange(EACH) if rng.random() < 0.3 else EACH + 1
        if not reading and not silent:
            break
        if silent and (not reading or rng.random() < 0.02):
            silent.pop(0).idle()  # Half an hour has passed since they left.
        if reading:
            visitor = rng.choice(list(reading))
            reading[visitor] -= 1
            if reading[visitor] < 0:
                silent.append(visitor)
            if reading[visitor] < 0 or visitor.submit(rng.randint(1, 5)).code:
                del reading[visitor]

    ratings = study_frames(study).ratings
    ratings = ratings[~ratings["excluded"] & (ratings["criterion"] == "content")]
    people = ratings["participant"].nunique()
    assert arrivals > 1.3 * PLACES
    assert ratings["poem"].value_counts().min() >= PLACES * EACH / (CONDITIONS * POEMS)
    assert ratings["poem"].nunique() == CONDITIONS * POEMS
    spread = Counter(zip(ratings["condition"], ratings["position"], strict=True)).values()
    assert len(spread) == CONDITIONS * EACH
    # Every place is filled; only those who finish beyond the target can tilt a position.
    assert (
        PLACES / CONDITIONS <= min(spread) <= max(spread) <= PLACES / CONDITIONS + people - PLACES
    )
    assert people <= PLACES + (AT_ONCE if recruiting else 0)
