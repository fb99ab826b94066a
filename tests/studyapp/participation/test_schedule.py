from collections import Counter
from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyapp.participation.schedule import (
    Candidate,
    build_schedule,
    check_schedule,
    ratings_per_participant,
    shared_prompts,
)
from studyapp.protocol import ProtocolError, validate_protocol


def protocol_of(conditions, ratings=None, judgements=0, choices=0, seed=1):
    design = {
        "poems_per_participant": ratings,
        "judgements_per_participant": judgements,
        "choices_per_participant": choices,
    }
    specs = [{"name": f"c{at}", "poems": "x.csv"} for at in range(conditions)]
    return validate_protocol({"title": "t", "seed": seed, "conditions": specs, "design": design})


def poems_of(counts, prompts=0):
    cells = [(f"c{at}", number) for at, count in enumerate(counts) for number in range(count)]
    return [
        Candidate(poem, condition, f"title {number % prompts}" if prompts else "")
        for poem, (condition, number) in enumerate(cells)
    ]


def scheduled(protocol, poems, places, kind=None):
    """For each place, its trials as tuples of poems."""
    by_id = {poem.id: poem for poem in poems}
    return [
        [tuple(map(by_id.get, ids)) for its_kind, *ids in place if kind in (None, its_kind)]
        for place in build_schedule(protocol, poems, places)
    ]


def spread(counter, keys):
    return max(counter[key] for key in keys) - min(counter[key] for key in keys)


@given(st.data(), st.integers(1, 8), st.integers(1, 7), st.integers(1, 40), st.integers(0, 99))
def test_ratings_are_balanced_however_many_have_come(data, conditions, each, places, seed):
    ratings = data.draw(st.integers(1, conditions * each))
    poems = poems_of([each] * conditions)
    names = {poem.condition for poem in poems}
    read, at_position = Counter(), [Counter() for _ in range(ratings)]
    for place in scheduled(protocol_of(conditions, ratings, seed=seed), poems, places):
        assert len(set(place)) == ratings
        assert spread(Counter(poem.condition for (poem,) in place), names) <= 1
        for position, (poem,) in enumerate(place):
            read[poem] += 1
            at_position[position][poem.condition] += 1
        assert spread(read, poems) <= 1
        assert all(spread(seen, names) <= 1 for seen in at_position)


@pytest.mark.parametrize("conditions", range(2, 9))
def test_each_condition_follows_each_other_equally_often(conditions):
    places = scheduled(
        protocol_of(conditions, conditions), poems_of([3] * conditions), 2 * conditions
    )
    follows = Counter((a.condition, b.condition) for p in places for (a,), (b,) in pairwise(p))
    assert list(follows.values()) == [2] * conditions * (conditions - 1)


def test_unequal_conditions_are_seen_equally_and_their_poems_in_turn():
    poems = poems_of([3, 10, 7])
    read = Counter(poem for place in scheduled(protocol_of(3, 6), poems, 31) for (poem,) in place)
    for name in ("c0", "c1", "c2"):
        own = [poem for poem in poems if poem.condition == name]
        assert sum(read[poem] for poem in own) == 62
        assert spread(read, own) <= 1


@pytest.mark.parametrize("prompts", [0, 12])
def test_a_longer_schedule_begins_with_the_shorter_and_only_the_seed_changes_it(prompts):
    protocol, poems = protocol_of(3, 5, 2, 2), poems_of([12] * 3, prompts)
    short = build_schedule(protocol, poems, 7)
    assert build_schedule(protocol, poems, 20)[:7] == short
    assert build_schedule(protocol_of(3, 5, 2, 2, seed=2), poems, 7) != short


@given(st.data(), st.integers(2, 6), st.integers(1, 12), st.integers(1, 2), st.integers(0, 99))
def test_shared_prompts_make_latin_squares(data, conditions, prompts, in_cell, seed):
    ratings = data.draw(st.integers(1, prompts))
    poems = poems_of([prompts * in_cell] * conditions, prompts)
    read = Counter()
    for place in scheduled(protocol_of(conditions, ratings, seed=seed), poems, 30):
        assert len({poem.prompt for (poem,) in place}) == ratings
        read.update(poem for (poem,) in place)
        assert spread(read, poems) <= (2 if ratings % conditions else 1)


def test_a_missing_poem_or_a_condition_without_prompts_does_not_stop_the_squares():
    poems = [*poems_of([8, 8], prompts=8)[1:], *(Candidate(100 + n, "c2") for n in range(4))]
    places = scheduled(protocol_of(3, 9), poems, 56)
    for place in places:
        assert len({poem.prompt or poem.id for (poem,) in place}) == 9
    read = Counter(poem for place in places for (poem,) in place)
    for name in ("c0", "c1", "c2"):
        assert spread(read, [poem for poem in poems if poem.condition == name]) <= 1


@given(st.integers(2, 6), st.integers(0, 5), st.integers(0, 5), st.integers(1, 5), st.booleans())
def test_nobody_meets_a_poem_or_a_prompt_twice(conditions, ratings, judged, chosen, prompted):
    poems = poems_of([15] * conditions, 15 * prompted)
    for place in scheduled(protocol_of(conditions, ratings, judged, chosen), poems, 12):
        assert len({poem for trial in place for poem in trial}) == ratings + judged + 2 * chosen
        if prompted:
            assert all(len({poem.prompt for poem in trial}) == 1 for trial in place)
            assert len({trial[0].prompt for trial in place}) == len(place)


@given(st.integers(2, 7), st.integers(1, 10), st.integers(1, 30), st.booleans())
def test_choices_meet_every_pair_equally_on_both_sides(conditions, choices, places, prompted):
    poems = poems_of([10] * conditions, 10 * prompted)
    schedule = scheduled(protocol_of(conditions, 0, 0, choices), poems, places)
    met = Counter((a.condition, b.condition) for place in schedule for a, b in place)
    assert spread(met, list(permutations({poem.condition for poem in poems}, 2))) <= 1
    assert all(a != b for a, b in met)


@pytest.mark.parametrize(
    ("counts", "prompts", "others", "expected"),
    [
        ([20] * 7, 0, (0, 0), 28),
        ([20] * 3, 0, (0, 0), 27),
        ([20, 4, 9], 0, (0, 0), 12),
        ([2] * 60, 0, (0, 0), 60),
        ([10] * 3, 10, (0, 0), 9),
        ([2] * 3, 2, (0, 0), 2),
        ([6] * 2, 0, (2, 2), 6),  # Of each 6, one is judged and two are in choices.
    ],
)
def test_the_default_length_is_near_28_and_fits_the_poems(counts, prompts, others, expected):
    protocol, poems = protocol_of(len(counts), None, *others), poems_of(counts, prompts)
    by_name = Counter(poem.condition for poem in poems)
    assert ratings_per_participant(protocol, by_name, shared_prompts(poems)) == expected
    check_schedule(protocol, poems)


def test_prompts_that_no_two_conditions_share_do_not_constrain_the_design():
    poems = [Candidate(n, f"c{n % 2}", f"title {n % 2}") for n in range(8)]
    assert shared_prompts(poems) == 0
    assert len(build_schedule(protocol_of(2), poems, 1)[0]) == 8


@pytest.mark.parametrize(
    ("protocol", "poems", "message"),
    [
        (protocol_of(2, 9), poems_of([9, 4]), "poems_per_participant: .*'c1'.* Lower it to 8"),
        (protocol_of(2), poems_of([3, 0]), "poems_per_participant: .*'c1', which has 0"),
        (protocol_of(2, 0, 9), poems_of([4, 4]), "judgements_per_participant: "),
        (protocol_of(2, 0, 0, 5), poems_of([4, 4]), "choices_per_participant: "),
        (protocol_of(2, 6), poems_of([4, 4], 4), "poems_per_participant: .* the 4 prompts"),
        (
            protocol_of(3, 0, 0, 1),
            [*poems_of([4, 4], 4), Candidate(99, "c2")],
            "choices_per_participant: .*'c2' shares no prompt",
        ),
    ],
)
def test_a_design_that_the_poems_cannot_fill_names_the_key(protocol, poems, message):
    with pytest.raises(ProtocolError, match=f"design.{message}"):
        check_schedule(protocol, poems)
