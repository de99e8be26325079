"""A whole match, from its making to its end, as a function of its seed and its log.

Here `now` and every `..._at` is a moment on the server's clock, in milliseconds since 1970.
`apply` is the only transition. The other methods say which entry to apply: `advance` for the
clock, and one for each thing that a player or the staff can ask for.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blockfall.rules import timing
from blockfall.rules.errors import Fault, IllegalError
from blockfall.rules.events import CalledOff, Entry, Outcome, Ready, Reason, Resign, other
from blockfall.rules.game import Deadline, Game
from blockfall.rules.pieces import Pose
from blockfall.rules.seed import Seed


class LastPose(NamedTuple):
    """Where a player last said their falling piece was. Poses are not logged."""

    appearance: int
    pose: Pose
    t: int


class Outage(NamedTuple):
    began_at: int
    ended_at: int


class Step(NamedTuple):
    entry: Entry
    duel: "Duel"  # Once the entry is applied.


class Duel(NamedTuple):
    game: Game
    made_at: int
    seq: int = 0  # How many entries the log has.
    ready: tuple[bool, bool] = (False, False)
    starts_at: int | None = None  # None until both are ready, and again if it is called off.
    outcome: Outcome | None = None  # Set by the entry that closes the log.
    ended_at: int | None = None

    @classmethod
    def replay(cls, seed: Seed, made_at: int, entries: Iterable[Entry] = ()) -> "Duel":
        duel = cls(Game.new(seed), made_at)
        for entry in entries:
            duel = duel.apply(entry)
        return duel

    def apply(self, entry: Entry) -> "Duel":
        self._check_not_over()
        seq = self.seq + 1
        if isinstance(entry, Ready):
            if self.ready[entry.seat]:
                raise IllegalError(Fault.ALREADY_READY, f"Seat {entry.seat} is ready already.")
            ready = (True, self.ready[1]) if entry.seat == 0 else (self.ready[0], True)
            starts_at = self.made_at + entry.t + timing.COUNTDOWN_MS if all(ready) else None
            return self._replace(seq=seq, ready=ready, starts_at=starts_at)
        if isinstance(entry, CalledOff):
            outcome, ended_at = Outcome(0, entry.winner, entry.reason), self.made_at + entry.t
            return self._replace(seq=seq, starts_at=None, outcome=outcome, ended_at=ended_at)
        if self.starts_at is None:
            raise IllegalError(Fault.NOT_STARTED, "The game has not started.")
        if isinstance(entry, Outcome):
            game, ended_at = self.game.conclude(entry), self.starts_at + entry.t
            return self._replace(game=game, seq=seq, outcome=entry, ended_at=ended_at)
        return self._replace(game=self.game.apply(entry), seq=seq)

    def step(self, entry: Entry) -> Step:
        return Step(entry, self.apply(entry))

    def later_by(self, ms: int) -> "Duel":
        """The same match, had it been made this much later. Its log is the same."""
        starts_at, ended_at = (
            None if at is None else at + ms for at in (self.starts_at, self.ended_at)
        )
        return self._replace(made_at=self.made_at + ms, starts_at=starts_at, ended_at=ended_at)

    def has_started(self, now: int) -> bool:
        return self.starts_at is not None and (now >= self.starts_at or self.seq > len(self.ready))

    def game_time(self, now: int) -> int:
        """`now` as a time for the log. It never runs back, even if two servers' clocks differ."""
        self._check_not_over()
        if self.starts_at is None or not self.has_started(now):
            raise IllegalError(Fault.NOT_STARTED, "The game has not started.")
        return max(now - self.starts_at, self.game.t)

    def last_pose(self, seat: int, poses: Sequence[LastPose | None]) -> LastPose | None:
        """The seat's last pose, unless that was about an earlier piece."""
        told = poses[seat]
        return told if told and told.appearance == self.game.players[seat].appearance else None

    @property
    def ready_by(self) -> int:
        return self.made_at + timing.READY_MS

    @property
    def due_at(self) -> int | None:
        """When the clock next acts. None once the match is over."""
        if self.outcome:
            return None
        return self.ready_by if self.starts_at is None else self.starts_at + self.game.next_due().t

    def advance(
        self,
        now: int,
        poses: Sequence[LastPose | None] = (None, None),
        outages: Sequence[Outage] = (),
    ) -> list[Step]:
        """Apply all that is due by `now`. The steps are the same however late this runs."""
        steps: list[Step] = []
        duel = self
        while (due_at := duel.due_at) is not None and (due_at <= now or duel.game.outcome):
            site_was_down = any(began < due_at <= ended for began, ended in outages)
            steps.append(duel.step(duel._due_entry(poses, site_was_down)))
            duel = steps[-1].duel
        return steps

    def press_ready(self, seat: int, now: int) -> Entry:
        return Ready(self._age(now), seat)

    def resign(self, seat: int, now: int) -> Entry:
        if self.has_started(now):
            return Resign(self.game_time(now), seat)
        return CalledOff(self._age(now), other(seat), Reason.RESIGNATION)

    def void(self, now: int) -> Entry:
        if self.has_started(now):
            return Outcome(self.game_time(now), None, Reason.VOID)
        return CalledOff(self._age(now), None, Reason.VOID)

    def _due_entry(self, poses: Sequence[LastPose | None], site_was_down: bool) -> Entry:
        if self.starts_at is None:
            if site_was_down:
                return CalledOff(timing.READY_MS, None, Reason.VOID)
            if any(self.ready):
                return CalledOff(timing.READY_MS, self.ready.index(True), Reason.FORFEIT)
            return CalledOff(timing.READY_MS, None, Reason.ABANDONED)
        due = self.game.next_due()
        if not isinstance(due, Deadline):
            return due
        if site_was_down and not self.game.someone_is_out:
            return Outcome(due.t, None, Reason.VOID)
        told = self.last_pose(due.seat, poses)
        return self.game.drop(due, told.pose if told else None)

    def _age(self, now: int) -> int:
        return max(now - self.made_at, 0)

    def _check_not_over(self) -> None:
        if self.outcome:
            raise IllegalError(Fault.GAME_OVER, "The game is over.")
