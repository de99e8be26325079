"""What members, addresses and crowds may use of a process, however many sockets they open."""

import asyncio
import threading
from collections import Counter

import pytest
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse
from django.urls import include, path

from blockfall.serving import backlog, budgets
from blockfall.serving.admission import Admission
from blockfall.serving.queues import Limits, Queue, Turn, current_turn
from blockfall.sockets import limits, load
from tests.site_config.test_admission import Site, settle


@pytest.fixture(autouse=True)
def _fresh_process(clock, monkeypatch):
    monkeypatch.setattr(limits.allowances, "_held", {})
    monkeypatch.setattr(backlog, "backlog", backlog.Backlog())


def flood(sockets, spend):
    """How many messages get through, and at which limits the sockets are closed."""
    passed, closed = 0, Counter()
    for number in range(sockets):
        budget = limits.MessageBudget()
        for _ in range(190):
            if limit := spend(budget, number):
                closed[limit] += 1
                break
            passed += 1
    return passed, set(closed)


@pytest.mark.parametrize(
    ("sockets", "spend", "passed", "limit"),
    [
        (15, lambda budget, n: budget.spend_as_player("a seat"), 200, "MESSAGES_A_SECOND"),
        (15, lambda budget, n: budget.spend_as_tab(7, f"{n}"), 150 + 200, "MESSAGES_A_SECOND"),
        (300, lambda budget, n: budget.spend_as_tab(None, "one"), 4000, "MESSAGES_AN_ADDRESS"),
        (300, lambda budget, n: budget.spend_as_tab(None, f"{n}"), 5000, "MESSAGES_A_PROCESS"),
    ],
)
def test_more_sockets_bring_no_more_messages(sockets, spend, passed, limit):
    assert flood(sockets, spend) == (passed, {limit})


def test_a_flood_closes_neither_a_page_that_pings_nor_a_player(clock):
    page, player = limits.MessageBudget(), limits.MessageBudget()
    for _ in range(20):
        flood(30, lambda budget, n: budget.spend_as_tab(None, "a school"))
        assert page.spend_as_tab(None, "a school") is None
        assert not any(player.spend_as_player("a seat") for _ in range(80))
        clock.advance(2000, outage=True)


def test_a_seat_can_be_taken_ten_times_at_once_and_then_once_a_second(clock):
    assert sum(limits.may_take("a seat") for _ in range(50)) == 10
    clock.advance(1000, outage=True)
    assert [limits.may_take("a seat") for _ in range(2)] == [True, False]


def test_a_flood_is_parsed_a_little_at_a_time_and_a_ping_goes_past_it():
    parsed, closing = [], []

    async def play():
        flooders = [
            backlog.Intake(parsed.append, lambda: bool(closing), list, {}) for _ in range(50)
        ]
        for intake in flooders:
            intake.feed(b"f" * 5000)
        await asyncio.sleep(0)
        assert 0 < sum(map(len, parsed)) <= backlog.BYTES_A_TURN
        parsed.clear()
        backlog.Intake(parsed.append, bool, list, {}).feed(b"ping")
        await asyncio.sleep(0)
        assert parsed[0] == b"ping"
        parsed.clear()
        closing.append(True)
        await settle()
        assert (parsed, [intake.unread for intake in flooders]) == ([], [b""] * 50)

    asyncio.run(play())


def test_a_players_input_is_parsed_a_slice_a_turn_however_short_a_crowds_is():
    parsed, scope = [], {"extensions": {}}

    async def play():
        player = backlog.Intake(parsed.append, bool, list, scope["extensions"])
        load.favour(scope)
        crowd = [backlog.Intake(len, bool, list, {}) for _ in range(2000)]
        for intake in crowd:
            intake.feed(b"p" * 30)
        player.feed(b"m" * 100)
        assert parsed == [b"m" * 100]
        player.feed(b"f" * 5000)
        for turns in range(1, 4):
            await asyncio.sleep(0)
            assert parsed[1:] == [b"f" * backlog.SLICE_BYTES] * turns
        assert crowd[-1].unread

    asyncio.run(play())


def test_only_a_players_waiting_input_is_parsed_when_the_connection_goes():
    parsed, scope = [], {"extensions": {}}

    async def play():
        visitor = backlog.Intake(parsed.append, bool, list, {})
        player = backlog.Intake(parsed.append, bool, list, scope["extensions"])
        load.favour(scope)
        for intake, data in (visitor, b"f" * 4000), (player, b"m" * 1000):
            intake.feed(data)
            intake.end()
        await settle()

    asyncio.run(play())
    assert parsed == [b"m" * 1000]


def test_a_long_message_arrives_whole_and_in_order():
    parsed, data = [], bytes(range(256)) * 100

    async def play():
        intake = backlog.Intake(parsed.append, bool, list, {})
        intake.feed(data)
        intake.feed(b"end")
        for _ in range(3):
            await settle()

    asyncio.run(play())
    assert b"".join(parsed) == data + b"end"


class CostlySite(Site):
    async def page(self, scope, receive, send):
        current_turn.get().cost = 1.1 if "costly" in scope["path"] else 0.05
        await send({"type": "http.response.start", "status": 200, "headers": []})
        await send({"type": "http.response.body", "body": b""})

    async def served(self, path, address, session="", times=30):
        statuses = []

        async def receive():
            return await incoming.get()

        async def send(message):
            statuses.append(message.get("status"))

        headers = [(b"cookie", f"sessionid={session}".encode())]
        scope = {"path": path, "method": "GET", "headers": headers, "client": (address, 1)}
        for _ in range(times):
            (incoming := asyncio.Queue()).put_nowait({"type": "http.request"})
            await self.admission(scope, receive, send)
        return statuses.count(200)


@pytest.mark.parametrize(
    ("has_games", "served"), [(True, [30, 4, 7, 30, 11]), (False, [30, 30, 30, 30, 30])]
)
def test_costly_pages_are_budgeted_while_games_are_on(monkeypatch, has_games, served):
    monkeypatch.setattr(load, "has_games", lambda: has_games)
    monkeypatch.setattr(budgets, "REST_FACTOR", 0)

    async def visit():
        site = CostlySite()
        return [
            await site.served("/ordinary", "192.0.2.1", "ann"),
            await site.served("/costly", "192.0.2.1", "ann"),
            await site.served("/costly", "192.0.2.1"),
            await site.served("/leaderboard/", "192.0.2.1", "ann"),
            await site.served("/costly", "192.0.2.2"),
        ]

    assert asyncio.run(visit()) == served


def test_a_costly_page_keeps_its_slot_while_games_are_on(monkeypatch):
    monkeypatch.setattr(load, "has_games", lambda: True)
    assert [budgets.rest_after(cost) for cost in (0.05, 0.5)] == [0, 2.5]

    async def rest():
        queue = Queue("pages", Limits(1, 1, 1))
        await (turn := Turn(queue)).take()
        turn.end_after(60)
        await settle()
        return queue.slots.locked()

    assert asyncio.run(rest())


def test_a_pages_cost_is_measured_on_its_views_thread(monkeypatch, settings, transactional_db):
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, []
    monkeypatch.setattr(budgets.time, "thread_time", lambda: getattr(thread, "seconds", 0))
    monkeypatch.setattr(budgets, "rest_after", (costs := []).append)

    async def visit():
        (incoming := asyncio.Queue()).put_nowait({"type": "http.request"})
        scope = {"type": "http", "path": "/costly", "method": "GET", "headers": []}
        await Admission(ASGIHandler())(scope, incoming.get, asyncio.Queue().put)

    asyncio.run(visit())
    assert costs == [0.75]


def costly_view(request):
    thread.seconds = 0.75
    return HttpResponse()


thread = threading.local()
urlpatterns = [path("costly", costly_view), path("", include("blockfall.urls"))]
