"""What a jump ahead of the system's clock does to a game that has no player connected."""

import pytest

from blockfall import clock as app_clock
from blockfall.live.timing.facts import SeatRow
from blockfall.live.timing.outages import Jump, age_of
from blockfall.matches import interventions, seats, uptime
from blockfall.matches.sweeping import sweep
from blockfall.models import LogEntry, Match, Outage
from tests.support.matches import new_match, start

pytestmark = pytest.mark.django_db

HOUR = 3_600_000


@pytest.fixture
def jump(db, clock, monkeypatch):
    offset = 1_800_000_000_000
    monkeypatch.setattr(app_clock, "offset_ms", lambda: offset)
    clock.freeze()
    uptime.beat()

    def set_ahead(ms):
        nonlocal offset
        offset += ms
        clock.advance(ms, outage=True)

    return set_ahead


def after_sweeps():
    """The number of dropped pieces, and the reason for the game's end."""
    for _ in range(3):
        sweep()
    return LogEntry.objects.filter(kind="drop").count(), Match.objects.get().reason


@pytest.mark.parametrize(("silence", "is_jump"), [(3000, True), (3001, False)])
def test_a_jump_is_told_from_an_outage_by_the_monotonic_clock(jump, clock, silence, is_jump):
    clock.advance(silence, outage=True)
    jump(HOUR)
    uptime.beat()
    assert Outage.objects.get().is_jump == is_jump


@pytest.mark.parametrize(("played", "dropped"), [(1000, 0), (17_000, 2)])
def test_a_deserted_game_goes_on(jump, clock, played, dropped):
    start(new_match())
    clock.advance(played)
    jump(HOUR)
    assert after_sweeps() == (dropped, ""), "before any web process has noticed"
    uptime.beat()
    clock.advance(10_999)
    assert after_sweeps() == (dropped, "")
    clock.advance(1)
    assert after_sweeps() == (dropped + 2, "")


def test_staff_can_stop_such_a_game(jump, clock):
    match = start(new_match())
    clock.advance(17_000)
    jump(HOUR)
    uptime.beat()
    assert interventions.void(match)
    assert Match.objects.get().cause == "staff"


@pytest.mark.parametrize("is_stored_afterwards", [False, True])
def test_two_who_were_cut_off_are_waited_for_a_minute(jump, clock, is_stored_afterwards):
    match = start(new_match())
    cut_off_at = app_clock.now_ms()
    for seat in (0, 1):
        seats.take(match.pk, seat, f"socket {seat}")
        row = SeatRow("", cut_off_at + (HOUR - 500) * is_stored_afterwards, cut_off_at)
        seats.leave(match.pk, f"socket {seat}", row, None)
    jump(HOUR)
    uptime.beat()
    clock.advance(61_000)
    assert after_sweeps() == (0, "")
    clock.advance(3000)
    assert after_sweeps() == (0, "void")


def test_a_jump_is_no_part_of_the_wait_for_a_lost_player():
    row, now = SeatRow("of a dead process", 0, None), HOUR + 8000
    assert age_of(row, now, [Jump(5000, HOUR + 5000)]) == 8000


@pytest.mark.parametrize(("after", "waits"), [(-100, 7100), (100, 6900), (7100, 0)])
def test_pages_have_as_long_to_return_just_after_an_outage_as_in_it(clock, after, waits):
    clock.freeze()
    uptime.beat()
    clock.advance(10_000, outage=True)
    uptime.beat()
    since = app_clock.now_ms() + after
    assert uptime.up_since(app_clock.from_ms(since)) == app_clock.from_ms(since + waits)
