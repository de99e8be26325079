"""One match as this process knows it to be committed, and the telling of each change to it."""

import logging
from collections.abc import Iterable

from blockfall import metrics
from blockfall.live.audience import Audience, Socket
from blockfall.live.reading import News, Opening, Poll
from blockfall.live.timing.clock import BEHIND_MS, Arrival, GameClock
from blockfall.live.timing.facts import Time
from blockfall.protocol import replies, requests
from blockfall.protocol.closing import CloseCode
from blockfall.rules.duel import Duel, LastPose
from blockfall.rules.events import SEATS, Drop, Entry, Hold, Place, Resign
from blockfall.sockets.stopwatch import stopwatch

logger = logging.getLogger(__name__)

# A shorter stall is not worth a word on the screen.
NOTICE_MS = 1000


class Table:
    """Its `duel` is in game time, as if the match had no shift."""

    def __init__(self, match_id: int, opening: Opening) -> None:
        self.match_id, self.duel = match_id, opening.duel
        self.player_ids, self.stored = opening.player_ids, opening.stored
        self.ratings, self.cause = opening.ratings, opening.cause
        self.poses: list[LastPose | None] = [None, None]
        self.audience = Audience()
        # In steady time: all that was committed before this moment has been told.
        self.known_at = stopwatch.steady
        # As of the latest call of `clock`.
        self.last_clock = GameClock(opening.duel, opening.stored, _read_time())
        self._told_pause, self._is_stalled = self.last_clock.paused, False

    def clock(self) -> GameClock:
        """The game's clock, brought up to the present."""
        self.last_clock.pass_time(_read_time())
        return self.last_clock

    def work_on(self, job: Arrival | None) -> None:
        # A job that ends may have taken too long, and the clock must go back for that first.
        (self.last_clock if job else self.clock()).work_on(job)

    def unsaved_shift(self, least: int = 1) -> tuple[int, int] | None:
        """For `pauses.store`."""
        clock = self.last_clock
        is_changed = abs(clock.shift - clock.stored_shift) >= least
        return (clock.stored_shift, clock.shift) if is_changed else None

    def told_now(self) -> int:
        clock = self.clock()
        return clock.now + clock.paused

    @property
    def is_calm(self) -> bool:
        """Whether a tick can wait. Cheap: the clock goes back for whatever it notices late."""
        clock = self.last_clock
        is_due = clock.due_at is not None and clock.due_at + clock.shift <= stopwatch.now
        is_untold = self._is_stalled or abs(clock.paused - self._told_pause) >= BEHIND_MS
        return clock.is_standing or not (is_due or is_untold)

    def tell_of_pauses(self) -> None:
        untold = self.last_clock.paused - self._told_pause
        if self.last_clock.is_standing:
            if untold >= NOTICE_MS and not self._is_stalled:
                self._is_stalled = True
                self.audience.tell(replies.stall())
                logger.warning("Match %d is stalled, and its clock stands still", self.match_id)
        elif self._is_stalled or abs(untold) >= BEHIND_MS:
            metrics.PAUSED.inc(max(untold, 0) / 1000)
            self._told_pause, self._is_stalled = self.last_clock.paused, False
            self.tell_state()

    def has_missed(self, poll: Poll) -> bool:
        return poll.seq > self.duel.seq and not self.duel.outcome

    def admit(self, socket: Socket) -> None:
        self.audience.add(socket)
        socket.deliver(replies.encode(self._state(socket.seat)))
        if self.duel.outcome:
            self.audience.dismiss(CloseCode.GAME_OVER)
        elif self._is_stalled:
            socket.deliver(replies.encode(replies.stall()))

    def refuse(
        self, socket: Socket, code: str, detail: str, about: requests.Request | None
    ) -> None:
        metrics.REFUSALS.labels(code).inc()
        socket.deliver(replies.encode(replies.error(code, detail, about, self._state(socket.seat))))

    def adopt(self, entry: Entry, duel: Duel) -> None:
        """Take a committed step, and tell everybody."""
        before, self.duel = self.duel, duel
        self.clock().logged(duel)
        if isinstance(entry, Place | Hold | Drop):
            own, public = replies.event(before, duel, entry)
            self.audience.tell_seat(entry.seat, own)
            self.audience.tell(public, but=entry.seat)
        elif not isinstance(entry, Resign):  # The ending follows a resignation at once.
            self.tell_state()
        if duel.outcome:
            self.audience.dismiss(CloseCode.GAME_OVER)

    def tell_state(self) -> None:
        self.audience.tell_each(self._state)
        if self._is_stalled and not self.duel.outcome:
            self.audience.tell(replies.stall())

    def follow(self, entries: Iterable[Entry]) -> None:
        """Take what another process committed."""
        for entry in entries:
            self.adopt(*self.duel.step(entry))

    def take_news(self, news: News) -> None:
        if not self.duel.outcome:
            self.ratings, self.cause = news.ratings, news.cause
            self.follow(news.entries[self.duel.seq - news.after :])
        for seat in SEATS:
            was_here = seat in self.audience.players
            self.audience.set_holder(seat, news.holders[seat])
            if was_here and seat not in self.audience.players:
                self.clock().seat_moved(seat)
            if saved := news.poses[seat]:
                self.take_pose_if_newer(seat, saved)

    def take_pose(self, seat: int, told: LastPose) -> None:
        self.poses[seat] = told
        player = self.duel.game.players[seat]
        if told.appearance == player.appearance:
            self.audience.tell_pose(seat, replies.pose(seat, player, told))

    def take_pose_if_newer(self, seat: int, told: LastPose) -> None:
        known = self.poses[seat]
        if known is None or (told.appearance, told.t) > (known.appearance, known.t):
            self.take_pose(seat, told)

    def _state(self, you: int | None) -> replies.Reply:
        clock = self.clock()
        return replies.state(
            self.duel.later_by(clock.paused),  # To a client, a pause makes the game start later.
            you,
            clock.now + clock.paused,
            poses=self.poses,
            connected=self.audience.connected,
            ratings=self.ratings,
            cause=self.cause,
        )


def _read_time() -> Time:
    watch = stopwatch
    watch.look()
    awake = watch.ran - watch.stalled
    return Time(watch.now, awake, watch.stalled, watch.stepped, watch.skipped, watch.lag)
