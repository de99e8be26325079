"""Lets one room's sockets in and out.

The queries for a seat run beside the room's queue, one after another. A player can cause them at
will, so a move that waited behind them would let that player stop the clock.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple, TypeVar

from django.db import InterfaceError, OperationalError

from blockfall import clock
from blockfall.live import heartbeat, reading
from blockfall.live.audience import Socket
from blockfall.live.peers import Peers
from blockfall.live.table import Table
from blockfall.live.timing import outages
from blockfall.live.timing.clock import GameClock, Parting
from blockfall.live.timing.facts import SeatRow, Stored, Time
from blockfall.matches import pauses, seats, uptime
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


class _TooSoonError(Exception):
    """Another process may be about to store a pause."""


# After these a query is tried again.
_PASSING = (OperationalError, InterfaceError, _TooSoonError)


class _Taken(NamedTuple):
    before: Stored
    outages: list[Outage]  # Read only if the game was waiting for a player, or is overdue.
    news: reading.News


class Door:
    def __init__(self, table: Table, peers: Peers, queue: Callable[[Job], None]) -> None:
        self.sockets: dict[Socket, None] = {}  # An ordered set, with those that come or go.
        # From the admission of a player until the last has gone, this room runs the game's clock.
        self.has_players = False
        self._table, self._peers, self._queue = table, peers, queue
        self._arriving: dict[Socket, list[Job]] = {}  # With what each has asked for meanwhile.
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
            self._arriving[socket] = []
            self._ask(partial(self._take_seat, socket, seat), partial(self._admit, socket, seat))

    def go(self, socket: Socket, *, on_purpose: bool) -> None:
        self.once_in(socket, partial(self._release, socket, on_purpose))

    def once_in(self, socket: Socket, job: Job) -> None:
        """Queue a job, behind the socket's admission."""
        if socket in self._arriving:
            self._arriving[socket].append(job)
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

    def _take_seat(self, socket: Socket, seat: int) -> _Taken:
        match_id, duel = self._table.match_id, self._table.duel
        before = reading.poll_matches([match_id])[match_id].stored
        down, now = [], clock.now_ms()
        is_overdue = duel.due_at is not None and duel.due_at + before.shift <= now
        if not self.has_players and (is_overdue or outages.wait_for_players(before.seats, now)):
            if heartbeat.has_just_resumed():
                raise _TooSoonError
            down = uptime.seen_from_web(duel.made_at)
            if outages.seem_lost_by_a_jump(before.seats, clock.now_ms(), down):
                raise _TooSoonError
            # Once the seat is taken nothing shows that the game was waiting, so store that first.
            shift = GameClock(duel, before, Time(clock.now_ms()), down).shift
            if shift != before.shift:
                pauses.store(match_id, before.shift, shift)
        seats.take(match_id, seat, socket.token, socket.resumes)
        return _Taken(before, down, reading.read_news(match_id, duel.seq))

    def _admit(self, socket: Socket, seat: int, taken: _Taken) -> None:
        table = self._table
        self.take_news(taken.news)
        self._peers.say_hello()
        if table.audience.holders[seat] in (socket.token, ""):
            if not self.has_players:
                self.has_players = True
                table.clock().restore(taken.before, taken.outages)
            table.clock().seat_taken(seat, taken.before.seats[seat], pings=socket.pings)
            table.admit(socket)
        else:
            socket.shut(CloseCode.TAKEN_OVER)  # By a newer page.
        for job in self._arriving.pop(socket):
            self._queue(job)

    def _release(self, socket: Socket, on_purpose: bool) -> None:
        table, seat = self._table, socket.seat
        is_in = socket in table.audience
        if is_in:
            table.audience.remove(socket)
        if seat is None or not is_in:
            self._forget(socket)
            return
        game_clock = table.clock()
        parting = game_clock.seat_given_up(seat, on_purpose=on_purpose)
        row = SeatRow("", game_clock.contacts[seat].heard_at, game_clock.quiet_since(seat))
        shift, pose = table.unsaved_shift(), table.poses[seat]

        def let_go() -> None:
            if shift:
                pauses.store(table.match_id, *shift)
            if parting is Parting.LOST:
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


def _fail(error: Exception) -> None:
    raise RuntimeError("A query for the seats failed") from error
