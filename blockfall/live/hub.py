"""The rooms of this process, and the timers that they share."""

import asyncio
import atexit
import logging
from collections.abc import Coroutine
from contextvars import Context
from functools import cache

from django.db import Error

from blockfall import metrics
from blockfall.conf import config
from blockfall.live import heartbeat, reading, reporting
from blockfall.live.audience import Socket
from blockfall.live.room import Room
from blockfall.live.table import Table
from blockfall.live.writer import Writer
from blockfall.rules.events import SEATS
from blockfall.sockets import load
from blockfall.sockets.pools import GAMES, POLLS
from blockfall.sockets.stopwatch import STALL_MS, stopwatch

logger = logging.getLogger(__name__)

# One timer that asks the clock, rather than one for each deadline: no move has to reset it.
TICK_SECONDS = 0.025
# Each tick looks at every room, so a process with many skips up to three ticks in four.
ROOMS_A_TICK, MOST_TICKS_AT_ONCE = 100, 4
# A room with nothing due gets only one tick in so many.
CALM_TICKS = 20
# A lost last hint leaves no gap in the log to notice, so the rooms also poll the database.
# Each poll also tells other processes that this one hears its players.
POLL_SECONDS = 0.5
# While a game has a player in another process, since each one's clock waits for the other's word.
QUICK_POLL_SECONDS = 0.25


class NoSuchMatchError(Exception):
    pass


class RoomFullError(Exception):
    pass


class Hub:
    def __init__(self) -> None:
        self._rooms: dict[int, Room] = {}
        self._writer = Writer(self._rooms)
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_busy = asyncio.Event()
        heartbeat.start()
        atexit.register(self._hand_over)
        for work in (self._writer.run(), self._keep_ticking(), self._keep_polling()):
            self._spawn(work)

    async def join(self, match_id: int, socket: Socket, player_id: int | None) -> Room:
        """Put the socket in its match's room, on the player's seat if they have one."""
        room = self._rooms.get(match_id) or await self._open(match_id)
        player_ids = room.table.player_ids
        if player_id and player_id not in player_ids:  # A guest's seat passes to their account.
            player_ids = await GAMES.run(reading.read_player_ids, match_id)
            room = self._rooms.get(match_id) or await self._open(match_id)
        socket.seat = player_ids.index(player_id) if player_id in player_ids else None
        if socket.seat is None and room.door.watcher_count >= max(config().WATCHERS_A_GAME, 1):
            raise RoomFullError
        room.join(socket)
        return room

    def _hand_over(self) -> None:
        try:
            for room in self._rooms.values():
                room.door.hand_over()
        except Error as error:
            logger.warning("The last poses cannot be stored: %s", error)

    async def _open(self, match_id: int) -> Room:
        opening = await GAMES.run(reading.read_opening, match_id)
        if opening is None:
            raise NoSuchMatchError
        if match_id not in self._rooms:  # Unless another socket opened it meanwhile.
            stopwatch.start()
            self._rooms[match_id] = Room(Table(match_id, opening), self._writer)
            self._spawn(self._serve(self._rooms[match_id]))
            self._is_busy.set()
        return self._rooms[match_id]

    async def _serve(self, room: Room) -> None:
        try:
            with metrics.SERVED_MATCHES.track_inprogress():
                await room.run()
        finally:
            del self._rooms[room.match_id]
            if not self._rooms:
                self._is_busy.clear()
                stopwatch.stop()

    async def _keep_ticking(self) -> None:
        ticks, last = 0, stopwatch.now
        while await self._is_busy.wait():
            step = min(len(self._rooms) // ROOMS_A_TICK + 1, MOST_TICKS_AT_ONCE)
            await asyncio.sleep(step * TICK_SECONDS)
            stopwatch.look()
            has_jumped = not 0 <= stopwatch.now - last < STALL_MS
            ticks, last = ticks + step, stopwatch.now
            for match_id, room in self._rooms.items():
                if has_jumped or not room.is_calm or (ticks + match_id) % CALM_TICKS < step:
                    room.tick()

    async def _keep_polling(self) -> None:
        seconds = POLL_SECONDS
        while await self._is_busy.wait():
            await asyncio.sleep(seconds / 2)
            stopwatch.look()
            rooms, now, asked_at = dict(self._rooms), stopwatch.now, stopwatch.steady
            played = [room.table for room in rooms.values() if room.door.has_players]
            reports = {table.match_id: reporting.report_of(table, now) for table in played}
            try:
                polls = await POLLS.run(reporting.report_and_poll, reports, rooms)
            except Error as error:
                logger.warning("The rooms cannot reach the database: %s", error)
                continue
            can_admit = not load.is_deaf()
            for match_id, poll in polls.items():
                table = rooms[match_id].table
                table.stored = poll.stored
                if rooms[match_id].door.has_players:
                    table.clock().read(poll.stored, can_admit=can_admit)
                else:
                    table.clock().restore(poll.stored)
            is_split = any(table.audience.is_elsewhere(n) for table in played for n in SEATS)
            seconds = QUICK_POLL_SECONDS if is_split else POLL_SECONDS
            # A poll often sees an entry whose hint is on its way, and catching up costs queries.
            await asyncio.sleep(seconds / 2)
            for match_id, poll in polls.items():
                rooms[match_id].compare(poll, asked_at)

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        # In a context of its own: it outlives the socket whose arrival started it.
        task = asyncio.create_task(work, context=Context())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


@cache
def hub() -> Hub:
    """This process's hub, started on the event loop by the first socket."""
    return Hub()
