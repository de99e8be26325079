"""One match in one process: judges its messages in order, and follows its log.

Everything that happens to the match is a job in one queue, stamped with the time it arrived. A
job judges on the committed state, commits, and only then changes the table. So a job that fails
has changed nothing, and is simply run again once the room has caught up with the log: after a
conflict with another process, and after a hiccup of the database alike.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence
from functools import partial

from django.db import InterfaceError, OperationalError

from blockfall import bus, metrics
from blockfall.live import peers, reading
from blockfall.live.audience import Socket
from blockfall.live.door import PATIENCE_SECONDS, RETRY_SECONDS, Door, Job
from blockfall.live.table import Table
from blockfall.live.timing import deadlines
from blockfall.live.timing.clock import Arrival, GameClock
from blockfall.live.writer import Writer
from blockfall.matches import finishing, log, pauses, seats
from blockfall.models.log_entry import from_row
from blockfall.protocol import judging, replies, requests
from blockfall.rules.duel import Step
from blockfall.rules.errors import IllegalError
from blockfall.rules.events import SEATS, Drop
from blockfall.rules.player import PREVIEW_TOLD
from blockfall.sockets.pools import GAMES

logger = logging.getLogger(__name__)


class Room:
    def __init__(self, table: Table, writer: Writer) -> None:
        self.match_id, self.table = table.match_id, table
        self._writer = writer
        self._peers = peers.Peers(self.match_id)
        self._jobs: asyncio.Queue[tuple[Job, Arrival]] = asyncio.Queue()
        self.door = Door(table, self._peers, self._queue)
        self._held: deque[Job] = deque()  # Moves that wait for the opponent, news or the start.
        self._most_pieces: list[int] | None = None

    @property
    def is_calm(self) -> bool:
        return self.table.is_calm and (not self._held or self.table.last_clock.is_waiting)

    def join(self, socket: Socket) -> None:
        if socket.seat is None and not self.door.sockets:
            self.door.look_around()  # The room was read before it listened.
            self._queue(self._peers.say_hello)
        self.door.come(socket)

    def submit(self, socket: Socket, seat: int, action: requests.Action) -> None:
        clock = self.table.clock()
        stamp = clock.stamp()
        if socket in self.table.audience:
            self._heard(clock, seat, is_ping=False)
            # Most messages are poses. One stores nothing, so with nothing ahead it needs no job.
            if isinstance(action, requests.Tell) and self._has_nothing_before(stamp):
                self._take_pose(socket, seat, action, stamp)
                return
        self.door.once_in(socket, partial(self._take, socket, seat, action, stamp))

    def refuse(
        self, socket: Socket, code: str, detail: str, about: requests.Request | None
    ) -> None:
        self.door.once_in(socket, partial(self.table.refuse, socket, code, detail, about))

    def answer_ping(self, socket: Socket, ping: requests.Ping) -> None:
        def answer() -> None:
            if socket.seat is not None and socket in self.table.audience:
                self._heard(self.table.clock(), socket.seat, is_ping=True)
            socket.deliver(replies.encode(replies.pong(ping, self.table.told_now())))

        # A pong measures the network, so it jumps the queue, though never ahead of the first state.
        if socket in self.table.audience:
            answer()
        else:
            self.door.once_in(socket, answer)

    def tick(self) -> None:
        clock = self.table.clock()
        self.table.tell_of_pauses()
        if not clock.is_waiting:
            self._most_pieces = None
        # With only watchers here, the game is a player's process's to run, or the sweep's.
        if not self._jobs.empty() or not self.door.has_players or clock.is_unsure:
            return
        if clock.has_waited_too_long():
            self._queue(self._give_up)
        elif self._held and not clock.is_waiting:
            if not deadlines.start_after(clock.now, clock.duel):
                self._queue(self._play_held_moves)
        elif clock.due_by() is not None:
            self._queue(self._run_clock_if_due)

    def compare(self, poll: reading.Poll, asked_at: int) -> None:
        """Catch up if the database shows something that no hint told of."""
        if self.table.has_missed(poll):
            self._queue(partial(self._recover, poll, asked_at))
            return
        self.table.known_at = asked_at
        if poll.holders != self.table.audience.holders and not self.table.duel.outcome:
            self.door.look_around()
            self._peers.say_hello()

    async def run(self) -> None:
        """Work until the last socket has left."""
        bus.subscribe(self._peers.topic, self._hear)
        try:
            while self.door.sockets:
                job, arrival = await self._jobs.get()
                self.table.work_on(arrival)
                await self._see_through(job)
                self.table.work_on(None)
        except (OperationalError, InterfaceError) as error:
            logger.warning("Match %d cannot reach the database: %s", self.match_id, error)
        except Exception:
            logger.exception("Match %d failed; its sockets will reconnect", self.match_id)
        finally:
            self.door.close()
            bus.unsubscribe(self._peers.topic, self._hear)

    def _queue(self, job: Job) -> None:
        self._jobs.put_nowait((job, self.table.clock().arrival()))

    def _heard(self, clock: GameClock, seat: int, *, is_ping: bool) -> None:
        came_at = clock.now  # Hearing it may take the clock back.
        if clock.heard(seat, is_ping=is_ping):
            self._peers.say_heard(seat, came_at)

    def _has_nothing_before(self, stamp: int) -> bool:
        clock = self.table.last_clock
        is_idle = self._jobs.empty() and not (clock.job or self._held or clock.is_waiting)
        return is_idle and clock.duel.has_started(stamp) and stamp < (clock.due_at or 0)

    def _take_pose(self, socket: Socket, seat: int, action: requests.Tell, now: int) -> None:
        try:
            told = judging.judge_pose(self.table.duel, seat, action, now)
        except IllegalError as error:
            self.table.refuse(socket, error.fault.value, str(error), action)
        else:
            self.table.take_pose(seat, told)
            self._peers.say_pose(seat, told)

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

    async def _take(self, socket: Socket, seat: int, action: requests.Action, stamp: int) -> None:
        clock, must_wait = self.table.last_clock, False
        if isinstance(action, requests.Move):
            start = clock.start_to_wait_for(stamp)
            stamp = start or stamp
            must_wait = bool(start or self._held or self._must_hold(seat))
        act = partial(self._act, socket, seat, action, stamp)
        if must_wait or clock.is_unsure:
            self._held.append(act)
        else:
            await act()

    def _must_hold(self, seat: int) -> bool:
        """While one player is awaited, the other plays only as far as that one can unanswered."""
        if not self.table.last_clock.is_waiting:
            return False
        players = self.table.duel.game.players
        self._most_pieces = self._most_pieces or [each.pieces + PREVIEW_TOLD for each in players]
        return players[seat].pieces >= self._most_pieces[seat]

    async def _play_held_moves(self) -> None:
        while self._held:
            await self._see_through(self._held.popleft())

    async def _act(self, socket: Socket, seat: int, action: requests.Action, stamp: int) -> None:
        await self._run_clock(stamp)
        if socket not in self.table.audience:
            return  # It lost its seat, or the game is over; either way it has been told.
        # Only an action that can count costs a query, or a flood of them could stop the clock.
        is_first_ready = isinstance(action, requests.Ready) and not self.table.duel.ready[seat]
        is_weighty = is_first_ready or isinstance(action, requests.Resign)
        if is_weighty and not await socket.confirm_access():
            return
        now = self.table.last_clock.time_to_judge(stamp)
        if isinstance(action, requests.Tell):
            self._take_pose(socket, seat, action, now)
            return
        try:
            began = time.perf_counter()
            steps = judging.judge(self.table.duel, seat, action, now)
            metrics.JUDGING.observe(time.perf_counter() - began)
        except IllegalError as error:
            self.table.refuse(socket, error.fault.value, str(error), action)
        else:
            self.table.last_clock.judged_early(now, stamp)
            await self._commit(steps)

    async def _run_clock_if_due(self) -> None:
        while (due_by := self.table.clock().due_by()) is not None:
            await self._run_clock(due_by)

    async def _run_clock(self, stamp: int) -> None:
        """Step by step, since the next deadline may be another process's to judge."""
        clock = self.table.last_clock
        while clock.due_at is not None and clock.due_at <= clock.time_to_judge(stamp):
            due_at = clock.due_at
            steps = self.table.duel.advance(due_at, self.table.poses)
            await self._commit(steps)
            if isinstance(steps[0].entry, Drop):
                metrics.DROP_DELAY.observe((clock.now - due_at) / 1000)

    async def _give_up(self) -> None:
        """A player whom the site could not hear has not come back."""
        duel, clock = self.table.duel, self.table.clock()
        if clock.has_waited_too_long() and duel.due_at is not None:
            await self._commit([duel.step(duel.void(min(clock.now, duel.due_at)))])

    async def _commit(self, steps: Sequence[Step]) -> None:
        stored = steps
        if log.is_milestone(steps):  # It stores moments as well as game times.
            shift = self.table.clock().shift
            if unsaved := self.table.unsaved_shift():
                await GAMES.run(pauses.store, self.match_id, *unsaved)
            stored = [Step(entry, duel.later_by(shift)) for entry, duel in steps]
        await self._writer.commit(self.match_id, stored)
        self._peers.say_steps(steps)
        if outcome := steps[-1].duel.outcome:
            self.table.cause = finishing.cause_of(outcome)
            self.table.ratings = await GAMES.run(reading.read_ratings, self.match_id)
        for step in steps:
            self.table.adopt(*step)

    async def _catch_up(self) -> None:
        self.door.take_news(await GAMES.run(reading.read_news, self.match_id, self.table.duel.seq))

    async def _recover(self, poll: reading.Poll, asked_at: int) -> None:
        # The poll may have seen our own commit before we applied it, so check again.
        if self.table.has_missed(poll):
            await self._catch_up()
            self._peers.say_hello()
        self.table.known_at = asked_at

    def _hear(self, notice: bus.Notice) -> None:
        if notice["kind"] in (peers.CHANGED, peers.HELLO):
            self.door.look_around()
        if notice["kind"] == peers.HEARD:
            self.table.clock().heard_elsewhere(notice["seat"], notice["at"])
        elif notice["kind"] != peers.CHANGED:
            self._queue(partial(self._take_hint, notice))

    async def _take_hint(self, notice: bus.Notice) -> None:
        kind, seq = notice["kind"], self.table.duel.seq
        if kind == peers.POSE:
            self.table.take_pose(notice["seat"], seats.pose_from_json(notice["told"]))
        elif kind == peers.ENTRIES and notice["after"] <= seq:
            self.table.follow(map(from_row, notice["rows"][seq - notice["after"] :]))
        elif kind == peers.HELLO:
            self._peers.are_listening = True
            for seat in SEATS:
                told = self.table.poses[seat]
                if told and not self.table.audience.is_elsewhere(seat):
                    self._peers.say_pose(seat, told)
        else:
            await self._catch_up()
