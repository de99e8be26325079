"""What happens to a game between a socket's arrival and its first state."""

import asyncio
import json
from functools import partial

import pytest

from blockfall.live import reading
from blockfall.live.room import Room
from blockfall.live.table import Table
from blockfall.live.timing.facts import SeatRow
from blockfall.live.writer import Writer
from blockfall.matches import pauses, seats, uptime
from blockfall.models import Match
from tests.support.matches import new_match, start

pytestmark = pytest.mark.django_db(transaction=True)


class Page:
    token, seat, resumes, pings = "new", 0, "", True

    def __init__(self):
        self.told = asyncio.Queue()

    def deliver(self, text):
        self.told.put_nowait(json.loads(text))

    def shut(self, code):
        pass


@pytest.fixture
def game(clock):
    uptime.beat()
    return start(new_match())


def arrive(match, gives_up=False):
    """Gives the first state, if the page stays for it."""
    opening = reading.read_opening(match.pk)

    async def visit():
        room, page = Room(Table(match.pk, opening), Writer({})), Page()
        room.join(page)
        if gives_up:
            room.door.go(page, on_purpose=False)
            return await room.run()
        running = asyncio.create_task(room.run())
        state = await page.told.get()
        running.cancel()
        return state

    return asyncio.run(asyncio.wait_for(visit(), 60))


def after_next_call(monkeypatch, module, name, happen):
    real = getattr(module, name)

    def call(*arguments):
        monkeypatch.setattr(module, name, real)
        result = real(*arguments)
        happen()
        return result

    monkeypatch.setattr(module, name, call)


@pytest.mark.parametrize("query", [(uptime, "seen_from_web"), (reading, "read_news")])
def test_an_outage_while_the_seat_is_being_taken_drops_no_piece(game, clock, monkeypatch, query):
    after_next_call(monkeypatch, *query, lambda: clock.advance(20_000, outage=True))
    assert (arrive(game)["end"] or {}).get("reason") == "void"


def test_an_attempt_that_was_given_up_does_not_end_the_wait_for_its_page(game, clock):
    seats.take(game.pk, 0, "old")
    clock.advance(5000)
    arrive(game, gives_up=True)
    assert seats.are_awaited(game.seats.all())
    assert game.seats.get(number=0).socket == "old"


def test_a_process_that_shared_the_outage_has_time_to_store_its_pause(game, clock, monkeypatch):
    def wake():
        pauses.store(game.pk, 0, 20_000)
        seats.renew({game.pk: 20_000}, ["elsewhere"])

    seats.take(game.pk, 1, "elsewhere")
    clock.advance(20_000, outage=True)
    after_next_look = partial(after_next_call, monkeypatch, uptime, "seen_from_web")
    after_next_look(lambda: after_next_look(wake))
    state = arrive(game)
    assert (state["end"], state["now"] - state["starts_at"]) == (None, 0)


def test_an_outage_over_a_deadline_does_not_void_the_game_of_two_who_were_cut_off(game, clock):
    for seat in (0, 1):
        seats.take(game.pk, seat, "old")
        seats.leave(game.pk, "old", SeatRow("", clock.now_ms(), clock.now_ms()), None)
    clock.advance(15_000)
    clock.advance(10_000, outage=True)
    state = arrive(game)
    assert (state["end"], state["now"] - state["starts_at"]) == (None, 0)
    assert Match.objects.get().shift_ms == 25_000, "The opponent's process must find it stored"


@pytest.mark.parametrize(("crash", "left"), [(52_000, 6000), (54_000, 15_000)])
def test_a_player_who_has_yet_to_come_has_time_to_return_after_a_crash(clock, crash, left):
    uptime.beat()
    match = new_match()
    clock.advance(crash)
    seats.take(match.pk, 0, "old")
    clock.advance(4000, outage=True)
    uptime.beat()
    clock.advance(2000)
    assert arrive(match)["ready_by"] - clock.now_ms() == left
