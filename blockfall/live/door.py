"""Lets one room's sockets in and out.

The queries for a seat run beside the room's queue, one after another. A player can cause them at
will, so a move that waited behind them would let that player stop the clock.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from django.db import InterfaceError, OperationalError

from blockfall import clock
from blockfall.live import reading
from blockfall.live.audience import Socket
from blockfall.live.peers import Peers
from blockfall.live.table import Table
from blockfall.live.timing import outages
from blockfall.live.timing.facts import Stored
from blockfall.matches import log, pauses, seats, sweeping, uptime
from blockfall.protocol.closing import CloseCode
from blockfall.rules.duel import Outage
from blockfall.sockets import limits
from blockfall.sockets.pools import GAMES

_T = TypeVar("_T")

Job = Callable[[], Awaitable[None] | None]

RETRY_SECONDS = 0.25
# After this the sockets are sent away: another process may still be able to reach the database.
PATIENCE_SECONDS = 30
# Sockets that may wait for one seat.
MOST_ARRIVING = 3
# After an outage, for a process that stood still through it to store the pauses of its games.
WAKING_MS = 2000


class _TooSoonError(Exception):
    """Another process may be about to store a pause."""


# After these a query is tried again.
_PASSING = (OperationalError, InterfaceError, _TooSoonError, log.ConflictError)


@dataclass
class _Arrival:
    only_from: str  # For `seats.take`.
    jobs: list[Job] = field(default_factory=list)  # What the socket has asked for meanwhile.
    waited_ms: float = 0
    is_given_up: bool = False


class _Taken(NamedTuple):
    read_at: int
    before: Stored
    outages: list[Outage]  # Read only for a room's first player.
    news: reading.News


class Door:
    def __init__(self, table: Table, peers: Peers, queue: Callable[[Job], None]) -> None:
        self.sockets: dict[Socket, None] = {}  # An ordered set, with those that come or go.
        # From the admission of a player until the last has gone, this room runs the game's clock.
        self.has_players = False
        self._table, self._peers, self._queue = table, peers, queue
        self._arriving: dict[Socket, _Arrival] = {}
        self._turn = asyncio.Lock()
        self._will_look = False
        self._errands: dict[asyncio.Task[None], None] = {}

    @property
    def watcher_count(self) -> int:
        return sum(socket.seat is None for socket in self.sockets)

    def come(self, socket: Socket) -> None:
        self.sockets[socket] = None
        if (seat := socket.seat) is None:
            self._queue(partial(self._table.admit, socket))
        elif not self._may_come(seat):
            socket.shut(CloseCode.CONNECT_AGAIN)
        else:
            self._arriving[socket] = _Arrival(socket.resumes)
            self._ask_for_seat(socket, seat)

    def go(self, socket: Socket, *, on_purpose: bool) -> None:
        if socket in self._arriving:
            self._arriving[socket].is_given_up = not on_purpose
        self.once_in(socket, partial(self._release, socket, on_purpose))

    def once_in(self, socket: Socket, job: Job) -> None:
        """Queue a job, behind the socket's admission."""
        if socket in self._arriving:
            self._arriving[socket].jobs.append(job)
        else:
            self._queue(job)

    def look_around(self) -> None:
        """Read who holds the seats, and any news. One look serves all who ask before it begins."""

        def look() -> reading.News:
            self._will_look = False
            return reading.read_news(self._table.match_id, self._table.duel.seq)

        if not self._will_look:
            self._will_look = True
            self._ask(look, self.take_news)

    def take_news(self, news: reading.News) -> None:
        self._table.take_news(news)
        if set(news.holders) - {"", *(socket.token for socket in self.sockets)}:
            self._peers.are_listening = True

    def close(self) -> None:
        for errand in self._errands:
            errand.cancel()
        for socket in self.sockets:
            socket.shut(CloseCode.CONNECT_AGAIN)

    def hand_over(self) -> None:
        """Store what only this process knows, once its event loop has stopped for good."""
        table = self._table
        if self.has_players and (shift := table.unsaved_shift()):
            pauses.store(table.match_id, *shift)
        for seat, socket in table.audience.players.items():
            seats.lose(table.match_id, socket.token, table.poses[seat])

    def _may_come(self, seat: int) -> bool:
        arriving = sum(other.seat == seat for other in self._arriving)
        return arriving < MOST_ARRIVING and limits.may_take((self._table.match_id, seat))

    def _ask(self, query: Callable[[], _T], then: Callable[[_T], None]) -> None:
        """Run `query` on a thread, and `then` as a job of the room."""

        async def ask() -> None:
            gives_up_at = time.monotonic() + PATIENCE_SECONDS
            async with self._turn:
                while True:
                    try:
                        return self._queue(partial(then, await GAMES.run(query)))
                    except Exception as error:
                        if not isinstance(error, _PASSING) or time.monotonic() > gives_up_at:
                            return self._queue(partial(_fail, error))
                    await asyncio.sleep(RETRY_SECONDS)

        errand = asyncio.create_task(ask())
        self._errands[errand] = None
        errand.add_done_callback(self._errands.pop)

    def _ask_for_seat(self, socket: Socket, seat: int) -> None:
        self._ask(partial(self._take_seat, socket, seat), partial(self._admit, socket, seat))

    def _take_seat(self, socket: Socket, seat: int) -> _Taken | None:
        match_id, duel, arrival = self._table.match_id, self._table.duel, self._arriving[socket]
        read_at, down = clock.now_ms(), []
        before = reading.poll_matches([match_id])[match_id].stored
        if not self.has_players and not duel.outcome:
            down = uptime.seen_from_web(duel.made_at + min(before.shift, 0))
            if _may_wake(before, down) and arrival.waited_ms < WAKING_MS:
                arrival.waited_ms += RETRY_SECONDS * 1000
                raise _TooSoonError
            before = sweeping.hand_to_room(match_id, before, down)
        if arrival.is_given_up:
            return None  # An attempt that its page gave up must not end the wait for that page.
        seats.take(match_id, seat, socket.token, arrival.only_from, read_at)
        return _Taken(read_at, before, down, reading.read_news(match_id, duel.seq))

    def _admit(self, socket: Socket, seat: int, taken: _Taken | None) -> None:
        if taken is None:
            del self._arriving[socket]
            self._forget(socket)
        elif not self.has_players and uptime.may_have_been_down(taken.read_at):
            # The room knows nothing of outages, so it must not start from before one.
            self._arriving[socket].only_from = socket.token
            self._ask_for_seat(socket, seat)
        else:
            self._seat(socket, seat, taken)
            for job in self._arriving.pop(socket).jobs:
                self._queue(job)

    def _seat(self, socket: Socket, seat: int, taken: _Taken) -> None:
        table = self._table
        self.take_news(taken.news)
        self._peers.say_hello()
        if table.audience.holders[seat] not in (socket.token, ""):
            socket.shut(CloseCode.TAKEN_OVER)  # By a newer page.
            return
        if not self.has_players:
            self.has_players = True
            table.clock().restore(taken.before, taken.outages)
        table.clock().seat_taken(seat, taken.before.seats[seat], pings=socket.pings)
        table.admit(socket)

    def _release(self, socket: Socket, on_purpose: bool) -> None:
        table, seat = self._table, socket.seat
        is_in = socket in table.audience
        if is_in:
            table.audience.remove(socket)
        if seat is None or not is_in:
            self._forget(socket)
            return
        row = table.clock().seat_given_up(seat, on_purpose=on_purpose)
        shift, pose = table.unsaved_shift(), table.poses[seat]

        def let_go() -> None:
            if shift:
                pauses.store(table.match_id, *shift)
            if row is None:
                seats.lose(table.match_id, socket.token, pose)
            else:
                seats.leave(table.match_id, socket.token, row, pose)

        def then(_: None) -> None:
            self._peers.say_changed()
            self._forget(socket)

        self._ask(let_go, then)

    def _forget(self, socket: Socket) -> None:
        del self.sockets[socket]
        self.has_players &= any(other.seat is not None for other in self.sockets)


def _may_wake(stored: Stored, down: list[Outage]) -> bool:
    """Whether a player who seems lost may have a process that only shared the last outage."""
    now = clock.now_ms()
    is_just_over = any(now - outage.ended_at < WAKING_MS for outage in down)
    return is_just_over and any(outages.is_lost(row, now) for row in stored.seats)


def _fail(error: Exception) -> None:
    raise RuntimeError("A query for the seats failed") from error
