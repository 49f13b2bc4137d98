"""Finding a provider's rate from its 429s, in simulated time."""

from bisect import bisect_right

import pytest

from checkback import Settings
from checkback.dispatch.outage.throttle import Pace


@pytest.mark.parametrize("allowed", [10, 20, 80])
def test_most_of_a_providers_rate_is_used_and_little_is_refused(allowed):
    pace, now, accepted, refused = Pace(), 0.0, [], 0
    while now < 200:
        pace.sent(now)
        if len(accepted) - bisect_right(accepted, now - 1) < allowed:
            accepted.append(now)
        else:
            refused += 1
            pace.refused(now)
        now += max(pace.seconds_to_wait(now), 0.005)
    assert len(accepted) > 0.8 * allowed * 200 and refused < 0.05 * len(accepted)


def test_a_stray_429_in_a_quiet_hour_sets_no_pace_and_an_old_one_is_forgotten():
    pace = Pace()
    pace.sent(0)
    pace.refused(0)
    assert pace.seconds_to_wait(0) <= 0
    for _ in range(10):
        pace.sent(5)
    pace.refused(5)
    assert pace.seconds_to_wait(5) > 0
    for _ in range(1000):
        pace.sent(60)
    assert pace.seconds_to_wait(60) <= 0


def test_only_the_default_number_of_slots_may_rise():
    assert Settings(worker={"people_slots": 5}).worker.options.most_unprompted_slots > 20
    assert Settings(worker={"unprompted_slots": 20}).worker.options.most_unprompted_slots == 0


def test_a_429_after_a_burst_is_put_down_to_the_rate_but_not_one_at_half_that_rate():
    pace = Pace()
    for _ in range(21):
        pace.sent(0)
    assert pace.refused(0.25)
    assert pace.seconds_to_wait(0.25) == 1
    for _ in range(11):
        pace.sent(2)
    assert not pace.refused(2)


def test_the_429s_of_one_burst_are_all_put_down_to_the_rate():
    pace = Pace()
    for _ in range(50):
        pace.sent(0)
    assert all(pace.refused(number / 100) for number in range(30))
    for _ in range(20):
        pace.sent(3)
    assert pace.refused(3)
