"""One match in one process: judges its messages in order, and follows its log.

Everything that happens to the match is a job in one queue, stamped with the time it arrived. A
job judges on the committed state, commits, and only then changes the table. So a job that fails
has changed nothing, and is simply run again once the room has caught up with the log: after a
conflict with another process, and after a hiccup of the database alike.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from django.db import InterfaceError, OperationalError

from blockfall import bus, clock, metrics
from blockfall.live import peers, reading
from blockfall.live.audience import Socket
from blockfall.live.database import query
from blockfall.live.table import Table
from blockfall.live.writer import Writer
from blockfall.matches import finishing, log, seats, uptime
from blockfall.models.log_entry import from_row
from blockfall.protocol import judging, replies, requests
from blockfall.protocol.closing import CloseCode
from blockfall.rules.duel import Step
from blockfall.rules.errors import IllegalError
from blockfall.rules.events import SEATS, Drop

logger = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None] | None]

RETRY_SECONDS = 0.25
# After this the sockets are sent away: another process may still be able to reach the database.
PATIENCE_SECONDS = 3


class Room:
    def __init__(self, match_id: int, table: Table, writer: Writer) -> None:
        self.match_id = match_id
        self.table = table
        self._writer = writer
        self._peers = peers.Peers(match_id)
        self._sockets: set[Socket] = set()  # With those that still wait to be admitted.
        self._jobs: asyncio.Queue[Job] = asyncio.Queue()

    @property
    def watcher_count(self) -> int:
        return sum(socket.seat is None for socket in self._sockets)

    def join(self, socket: Socket) -> None:
        self._sockets.add(socket)
        self._jobs.put_nowait(partial(self._admit, socket))

    def leave(self, socket: Socket) -> None:
        self._jobs.put_nowait(partial(self._release, socket))

    def submit(self, socket: Socket, seat: int, action: requests.Action) -> None:
        self._jobs.put_nowait(partial(self._act, socket, seat, action, clock.now_ms()))

    def refuse(
        self, socket: Socket, code: str, detail: str, about: requests.Request | None
    ) -> None:
        self._jobs.put_nowait(partial(self.table.refuse, socket, code, detail, about))

    def answer_ping(self, socket: Socket, ping: requests.Ping) -> None:
        def answer() -> None:
            socket.deliver(replies.encode(replies.pong(ping, clock.now_ms())))

        # A pong measures the network, so it jumps the queue, though never ahead of the first state.
        if socket in self.table.audience:
            answer()
        else:
            self._jobs.put_nowait(answer)

    def tick(self, now: int) -> None:
        if self.table.is_ours_to_advance(now) and self._jobs.empty():
            self._jobs.put_nowait(partial(self._run_clock_if_ours, now))

    def compare(self, glance: reading.Glance) -> None:
        """Catch up if the database shows something that no hint told of."""
        if self.table.has_missed(glance):
            self._jobs.put_nowait(partial(self._recover, glance))

    async def run(self) -> None:
        """Work until the last socket has left."""
        bus.subscribe(self._peers.topic, self._hear)
        try:
            while self._sockets:
                await self._see_through(await self._jobs.get())
        except (OperationalError, InterfaceError) as error:
            logger.warning("Match %d cannot reach the database: %s", self.match_id, error)
        except Exception:
            logger.exception("Match %d failed; its sockets will reconnect", self.match_id)
        finally:
            for socket in self._sockets:
                socket.shut(CloseCode.CONNECT_AGAIN)
            bus.unsubscribe(self._peers.topic, self._hear)

    async def _see_through(self, job: Job) -> None:
        gives_up_at = None
        while True:
            try:
                if gives_up_at:
                    await self._catch_up()
                if work := job():
                    await work
                return
            except (log.ConflictError, OperationalError, InterfaceError) as error:
                gives_up_at = gives_up_at or time.monotonic() + PATIENCE_SECONDS
                if time.monotonic() > gives_up_at:
                    raise
                if not isinstance(error, log.ConflictError):
                    await asyncio.sleep(RETRY_SECONDS)

    async def _admit(self, socket: Socket) -> None:
        if socket.seat is not None:
            await query(seats.take, self.match_id, socket.seat, socket.token, socket.resumes)
        if socket.seat is not None or not any(self.table.audience):
            await self._catch_up()
            self._peers.say_hello()
        if socket.seat is None or self.table.audience.holders[socket.seat] in (socket.token, ""):
            self.table.admit(socket)
        else:
            socket.shut(CloseCode.TAKEN_OVER)  # By a newer page.

    async def _release(self, socket: Socket) -> None:
        if socket in self.table.audience:
            if socket.seat is not None:
                told = self.table.poses[socket.seat]
                await query(seats.leave, self.match_id, socket.seat, socket.token, told)
                self._peers.say_changed()
            self.table.audience.remove(socket)
        self._sockets.discard(socket)

    async def _act(self, socket: Socket, seat: int, action: requests.Action, now: int) -> None:
        await self._run_clock(now)
        if socket not in self.table.audience:
            return  # It lost its seat, or the game is over; either way it has been told.
        is_weighty = isinstance(action, requests.Ready | requests.Resign)
        if is_weighty and not await socket.confirm_access():
            return
        try:
            if isinstance(action, requests.Tell):
                told = judging.judge_pose(self.table.duel, seat, action, now)
                self.table.take_pose(seat, told)
                self._peers.say_pose(seat, told)
                return
            began = time.perf_counter()
            steps = judging.judge(self.table.duel, seat, action, now)
            metrics.JUDGING.observe(time.perf_counter() - began)
        except IllegalError as error:
            self.table.refuse(socket, error.fault.value, str(error), action)
        else:
            await self._commit(steps)

    async def _run_clock_if_ours(self, now: int) -> None:
        if self.table.is_ours_to_advance(now):
            await self._run_clock(now)

    async def _run_clock(self, now: int) -> None:
        if not self.table.is_due(now):
            return
        duel = self.table.duel
        outages = await query(uptime.seen_from_web, duel.made_at)
        if not self.table.could_have_acted():
            outages = uptime.with_time_to_return(outages)
        steps = duel.advance(now, self.table.poses, outages)
        await self._commit(steps)
        if isinstance(steps[0].entry, Drop) and duel.due_at is not None:
            metrics.DROP_DELAY.observe((clock.now_ms() - duel.due_at) / 1000)

    async def _commit(self, steps: Sequence[Step]) -> None:
        await self._writer.commit(self.match_id, steps)
        self._peers.say_steps(steps)
        if outcome := steps[-1].duel.outcome:
            self.table.cause = finishing.cause_of(outcome)
            self.table.ratings = await query(reading.read_ratings, self.match_id)
        for step in steps:
            self.table.adopt(*step)

    async def _catch_up(self) -> None:
        self.table.take_news(await query(reading.read_news, self.match_id, self.table.duel.seq))
        if set(self.table.audience.holders) - {"", *(socket.token for socket in self._sockets)}:
            self._peers.are_listening = True

    async def _recover(self, glance: reading.Glance) -> None:
        # The glance may only have been quicker than this room's own commit.
        if self.table.has_missed(glance):
            await self._catch_up()
            self._peers.say_hello()

    def _hear(self, notice: bus.Notice) -> None:
        self._jobs.put_nowait(partial(self._take_hint, notice))

    async def _take_hint(self, notice: bus.Notice) -> None:
        kind, seq = notice["kind"], self.table.duel.seq
        if kind == peers.POSE:
            self.table.take_pose(notice["seat"], seats.pose_from_json(notice["told"]))
        elif kind == peers.ENTRIES and notice["after"] <= seq:
            self.table.follow(map(from_row, notice["rows"][seq - notice["after"] :]))
        else:
            await self._catch_up()
        if kind == peers.HELLO:
            self._peers.are_listening = True
            for seat in SEATS:
                told = self.table.poses[seat]
                if told and not self.table.audience.is_elsewhere(seat):
                    self._peers.say_pose(seat, told)
