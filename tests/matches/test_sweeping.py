import pytest

from blockfall.live.timing.facts import SeatRow
from blockfall.matches import interventions, seats, uptime
from blockfall.matches.sweeping import sweep
from blockfall.models import Heartbeat, LogEntry, Match, Outage
from blockfall.rules.events import Ready
from tests.support.matches import new_match, start, valid_record, write

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _site_is_up(db, clock):
    clock.freeze()
    uptime.beat()


def drops(match):
    return LogEntry.objects.filter(match=match, kind="drop").count()


def test_a_deadline_is_left_to_the_web_processes_for_two_seconds(clock):
    match = start(new_match())
    clock.advance(16_500 + 1999)
    sweep()
    assert drops(match) == 0
    clock.advance(1)
    sweep()
    sweep()
    assert drops(match) == 2


def test_an_attended_match_is_left_alone_until_its_player_leaves(clock):
    match = start(new_match())
    clock.advance(15_000)
    seats.take(match.pk, 0, "a socket")
    clock.advance(9999)
    sweep()
    assert drops(match) == 0
    seats.leave(match.pk, "a socket", SeatRow("", clock.now_ms(), None), None)
    sweep()
    assert drops(match) == 2


def test_a_match_with_nothing_due_is_not_read_again(clock, django_assert_max_num_queries):
    for _ in range(10):
        start(new_match())
    clock.advance(5000)
    sweep()
    with django_assert_max_num_queries(6):
        sweep()


def test_one_broken_match_does_not_hold_up_the_others(clock, caplog):
    broken = start(new_match())
    LogEntry.objects.create(match=broken, seq=3, kind="ready", t=0, seat=0)
    sound = start(new_match())
    clock.advance(62_000)
    sweep()
    assert valid_record(sound)["result"]["reason"] == "abandoned"
    assert f"cannot advance match {broken.pk}" in caplog.text
    assert broken.seed not in caplog.text
    assert uptime.last_seen(Heartbeat.Part.SWEEP) is not None


def test_while_the_site_is_down_a_deadline_voids_rather_than_forfeits(clock):
    match = new_match()
    write(match, Ready(0, 0))
    clock.advance(59_900)
    clock.advance(3000, outage=True)
    sweep()
    assert Match.objects.unfinished().exists(), "Three silent seconds are not yet an outage"
    clock.advance(1, outage=True)
    sweep()
    assert valid_record(match)["result"] == {"winner": None, "reason": "void", "t": 0}


@pytest.mark.parametrize(
    ("ups_and_downs", "sweeps"),
    [
        ([(0, 16_000)], [(2500, 0), (8499, 0), (1, 2)]),
        ([(0, 16_000), (2000, 4000)], [(6000, 0), (4999, 0), (1, 2)]),
    ],
)
def test_staying_away_gains_only_the_time_to_return_after_each_outage(clock, ups_and_downs, sweeps):
    match = start(new_match())
    for up, down in ups_and_downs:
        clock.advance(up)
        clock.advance(down, outage=True)
        uptime.beat()
    for ms, dropped in sweeps:
        clock.advance(ms)
        sweep()
        assert drops(match) == dropped


def test_a_deadline_before_an_outage_does_not_void_the_game_at_the_next(clock):
    match = start(new_match())
    clock.advance(17_000)
    clock.advance(15_000, outage=True)
    uptime.beat()
    clock.advance(4000)
    sweep()
    sweep()
    match.refresh_from_db()
    assert (drops(match), match.ended_at, match.shift_ms) == (2, None, 8000)


def test_staff_can_stop_a_game_that_waits_for_a_return(clock):
    match = start(new_match())
    clock.advance(16_000, outage=True)
    uptime.beat()
    clock.advance(1000)
    assert interventions.void(match)
    assert Match.objects.get().cause == "staff"


def test_an_outage_just_before_the_ready_deadline_leaves_time_to_return_and_press_it(clock):
    match = new_match()
    write(match, Ready(0, 0))
    clock.advance(55_000)
    clock.advance(4000, outage=True)
    uptime.beat()
    for ms in (3000, 5000, 10_999):
        clock.advance(ms)
        sweep()
        assert Match.objects.unfinished().exists()
    clock.advance(1)
    sweep()
    assert valid_record(match)["result"] == {"winner": 0, "reason": "forfeit", "t": 0}


@pytest.mark.parametrize(("silence", "outages"), [(3000, 0), (3001, 1)])
def test_more_than_three_silent_seconds_are_an_outage(clock, silence, outages):
    clock.advance(silence, outage=True)
    uptime.beat()
    uptime.beat()
    assert Outage.objects.count() == outages
