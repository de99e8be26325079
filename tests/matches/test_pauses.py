"""What the sweep and the stored shift do about time in which the site could not hear a player."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from celery import Celery

from blockfall import beat
from blockfall import clock as app_clock
from blockfall.live.reading import read_opening
from blockfall.live.reporting import KNOWN_FOR_MS, Report, report_and_poll, report_of
from blockfall.live.table import Table
from blockfall.live.timing.contact import WAIT_FOR_LOST_MS
from blockfall.live.timing.facts import SeatRow
from blockfall.matches import interventions, log, pauses, seats, sweeping, uptime
from blockfall.matches.sweeping import sweep
from blockfall.models import LogEntry, Match
from blockfall.rules.events import Ready
from blockfall.scoring import fair_play
from blockfall.sockets.stopwatch import stopwatch
from tests.support.matches import new_match, start, valid_record, write

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _site_is_up(db, clock):
    clock.freeze()
    uptime.beat()


@pytest.mark.parametrize(
    ("first", "second", "stored"),
    [(4000, 2500, 4000), (2500, 4000, 4000), (-9000, -9000, -9000), (-9000, -8000, -8000)],
)
def test_two_processes_count_the_same_stall_or_step_once(first, second, stored):
    match = new_match()
    pauses.store(match.pk, 0, first)
    pauses.store(match.pk, 0, second)
    assert Match.objects.get(pk=match.pk).shift_ms == stored


def test_time_for_ready_that_an_outage_took_is_given_back(clock):
    match = new_match()
    write(match, Ready(0, 0))
    clock.advance(40_000, outage=True)
    uptime.beat()
    clock.advance(61_999)
    sweep()
    assert Match.objects.unfinished().exists()
    clock.advance(1)
    sweep()
    assert valid_record(match)["result"]["reason"] == "forfeit"


@pytest.mark.parametrize("step", [0, 5000, -5000])
def test_a_seat_gives_its_game_time_and_whether_the_clock_has_been_set(monkeypatch, step):
    match, offset = start(new_match()), 1_800_000_000_000
    monkeypatch.setattr(app_clock, "offset_ms", lambda: offset)
    seats.take(match.pk, 0, "a socket")
    report_and_poll({match.pk: Report((0, 700), ["a socket"], 5000, 700, {})}, [])
    pauses.store(match.pk, 700, 900)
    offset += step
    rows = report_and_poll({}, [match.pk])[match.pk].stored.seats
    assert [row.is_age_in_doubt for row in rows] == [bool(step), False]
    assert rows[0].heard_in_game == 4300


@pytest.mark.parametrize(("began", "stored_meanwhile"), [(9000, 0), (9000, 30_000), (750, 0)])
def test_a_seat_gives_its_room_s_game_time_after_a_stall(monkeypatch, began, stored_meanwhile):
    match, now = start(new_match()), app_clock.now_ms()
    seats.take(match.pk, 0, "a socket")
    for name, value in {"now": now, "ran": 0, "stalled": 0, "look": lambda: None}.items():
        monkeypatch.setattr(stopwatch, name, value)
    table = Table(match.pk, read_opening(match.pk))
    table.audience.players[0] = SimpleNamespace(token="a socket")
    table.clock().seat_taken(0, SeatRow("", None, None))
    stopwatch.now, stopwatch.ran, stopwatch.stalled = now + 9000, 9000, 9000
    report = report_of(table, now + began)  # The poll begins after the stall, or within it.
    pauses.store(match.pk, 0, stored_meanwhile)
    report_and_poll({match.pk: report}, [])

    row = report_and_poll({}, [match.pk])[match.pk].stored.seats[0]
    assert (row.heard_at, row.heard_in_game) == (now + KNOWN_FOR_MS, now)


def test_the_sweep_waits_for_a_player_whose_process_is_silent_and_then_voids(clock):
    match = start(new_match())
    seats.take(match.pk, 0, "a socket")
    seats.renew({match.pk: 0}, ["a socket"])
    clock.advance(WAIT_FOR_LOST_MS)
    sweep()
    assert LogEntry.objects.filter(match=match).count() == 2
    clock.advance(2000)
    sweep()
    assert valid_record(match)["result"] == {"winner": None, "reason": "void", "t": 16_500}


def test_a_wait_that_is_over_does_not_put_off_the_deadline_that_voids_the_game(clock):
    match = new_match()
    seats.take(match.pk, 0, "a socket")
    for ms in (40_000, 22_000):
        clock.advance(ms)
        sweep()
    assert valid_record(match)["result"]["reason"] == "void"


def test_a_pause_is_not_stored_for_a_game_that_has_ended_meanwhile():
    match = start(new_match())
    duel = log.load_duel(match)
    interventions.void(match)
    with pytest.raises(log.ConflictError):
        sweeping.store(match, duel.later_by(5000), [])


def test_staff_can_stop_a_game_whose_deadline_passed_while_it_waited_for_a_player(clock):
    match = start(new_match())
    seats.take(match.pk, 0, "a socket")
    clock.advance(20_000)
    assert interventions.void(match)
    assert valid_record(match)["result"] == {"winner": None, "reason": "void", "t": 16_499}


def test_a_deserted_game_ends_on_time_after_the_clock_is_set_back(clock):
    match = start(new_match())
    clock.advance(-120_000, outage=True)
    assert uptime.is_ahead()
    uptime.catch_up_with_clock()
    assert not uptime.is_ahead()
    for ms in (2000, 62_000):
        clock.advance(ms)
        sweep()
    assert valid_record(match)["result"]["reason"] == "abandoned"


def test_pieces_placed_while_the_clock_stood_still_are_no_sign_of_a_program():
    times = [500 * n for n in range(10)] + [5000] * 50
    assert fair_play.inhuman_stretch(times)
    assert not fair_play.inhuman_stretch(times, paused_ms=25_000)


def test_beat_goes_on_when_the_clock_is_set_back(monkeypatch):
    app, now = Celery(set_as_current=False), [app_clock.now()]
    monkeypatch.setattr(app, "now", lambda: now[0])
    app.conf.update(broker_url="memory://", result_expires=None)
    app.conf.beat_schedule = {"sweep": {"task": "sweep", "schedule": 1.0}}
    scheduler = beat.Scheduler(app)
    scheduler.tick()
    now[0] -= timedelta(minutes=2)
    assert scheduler.tick() <= 1
    now[0] += timedelta(seconds=1)
    scheduler.tick()
    assert scheduler.schedule["sweep"].total_run_count == 1


def test_a_clock_set_ahead_does_not_shorten_the_wait_for_a_stalled_process(clock):
    match = start(new_match())
    seats.take(match.pk, 0, "a socket")
    seats.renew({match.pk: 0}, ["a socket"])
    sweep()
    clock.advance(120_000, outage=True)
    for _ in range(32):
        sweep()
        assert Match.objects.unfinished().exists()
        clock.advance(1000, outage=True)
    sweep()
    assert valid_record(match)["result"]["reason"] == "void"


def test_a_beat_from_before_two_steps_of_the_clock_does_not_shorten_that_wait(clock):
    match = start(new_match())
    clock.advance(-120_000, outage=True)
    seats.take(match.pk, 0, "a socket")
    sweep()
    clock.advance(120_000, outage=True)
    for _ in range(30):
        sweep()
        assert Match.objects.unfinished().exists()
        clock.advance(1000, outage=True)


def test_a_slow_room_has_as_long_as_a_page_to_renew_its_lease_after_the_clock_is_set_ahead(clock):
    match = start(new_match())
    seats.take(match.pk, 0, "a socket")
    sweep()
    clock.advance(120_000, outage=True)
    uptime.beat()
    for _ in range(8):
        sweep()
        clock.advance(1000)
        assert Match.objects.unfinished().exists()
    sweep()
    assert valid_record(match)["result"]["reason"] == "void"


def test_an_outage_does_not_shorten_the_wait_for_two_who_were_cut_off(clock):
    match = start(new_match())
    for seat in (0, 1):
        seats.take(match.pk, seat, "a socket")
        seats.leave(match.pk, "a socket", SeatRow("", app_clock.now_ms(), 0), None)
    clock.advance(10_000)
    clock.advance(10_000, outage=True)  # Over what would have been the first deadline.
    uptime.beat()
    clock.advance(39_000)
    sweep()
    assert Match.objects.unfinished().exists()
    clock.advance(3000)
    sweep()
    assert valid_record(match)["result"]["reason"] == "void"


@pytest.mark.parametrize("games", [1, 12])
def test_a_poll_makes_four_queries_however_many_games_have_paused(games, django_assert_num_queries):
    now, reports = app_clock.now_ms(), {}
    for n in range(games):
        pk, sockets = new_match().pk, [f"ada{n}", f"bob{n}"]
        for seat, socket in enumerate(sockets):
            seats.take(pk, seat, socket)
        quiet_since = {sockets[0]: now - pk, sockets[1]: None}
        reports[pk] = Report((0, pk * 100), sockets, now, pk * 100, quiet_since)
    with django_assert_num_queries(4):
        polls = report_and_poll(reports, reports)
    assert {pk: (p.stored.shift, *p.stored.seats) for pk, p in polls.items()} == {
        pk: (
            pk * 100,
            SeatRow(each.sockets[0], now, now - pk, now - pk * 100),
            SeatRow(each.sockets[1], now, None, now - pk * 100),
        )
        for pk, each in reports.items()
    }


def test_a_process_stores_the_pauses_of_three_thousand_games_at_once():
    match = new_match()
    pauses.store_all({match.pk + n: (0, 500 + n) for n in reversed(range(3000))})
    assert Match.objects.get(pk=match.pk).shift_ms == 500


def test_the_sweep_waits_for_a_process_that_stays_stalled_after_an_outage(clock):
    match = start(new_match())
    clock.advance(10_000)
    seats.take(match.pk, 0, "a socket")
    clock.advance(10_000, outage=True)  # Over the first deadline.
    uptime.beat()
    clock.advance(15_000)
    sweep()
    assert Match.objects.unfinished().exists()
