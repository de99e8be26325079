"""One side of a game. These steps trust their arguments: `Game` judges them first."""

from bisect import bisect_right
from typing import NamedTuple

from blockfall.rules import timing
from blockfall.rules.garbage import FOUR, Batch, attack, cancel
from blockfall.rules.pieces import Piece, Pose, spawn_pose
from blockfall.rules.seed import Seed
from blockfall.rules.stack import Stack

PREVIEW_SHOWN = 5
PREVIEW_TOLD = 8


class Player(NamedTuple):
    # The falling piece, or the one that could not appear. None after an overflow or the finish.
    piece: Piece | None
    stack: Stack = Stack()
    appeared_at: int = 0
    drawn: int = 1  # How many pieces have left the sequence.
    hold: Piece | None = None
    hold_used: bool = False
    pieces: int = 0
    rows: int = 0
    sent: int = 0
    keys: int = 0
    after_four: bool = False
    incoming: tuple[Batch, ...] = ()
    batch_times: tuple[int, ...] = ()  # Of every batch ever sent to this player.
    seen: int = 0
    out_at: int | None = None

    @classmethod
    def new(cls, seed: Seed) -> "Player":
        return cls(seed.pieces(0, 1)[0])

    @property
    def level(self) -> int:
        return timing.level(self.pieces)

    @property
    def is_finished(self) -> bool:
        return self.pieces >= timing.PIECE_LIMIT

    @property
    def is_playing(self) -> bool:
        return self.out_at is None and not self.is_finished

    @property
    def deadline(self) -> int:
        return self.appeared_at + timing.budget_ms(self.level) + timing.GRACE_MS

    @property
    def appearance(self) -> int:
        """A number for the falling piece that changes with every lock and every hold."""
        return 2 * self.pieces + self.hold_used

    @property
    def received(self) -> int:
        return len(self.batch_times)

    def least_seen(self, t: int) -> int:
        """How many batches a lock at `t` has seen, whatever it claims."""
        return max(self.seen, bisect_right(self.batch_times, t - timing.OVERDUE_MS))

    def preview(self, seed: Seed) -> list[Piece]:
        return seed.pieces(self.drawn, PREVIEW_TOLD)

    def receive(self, seed: Seed, t: int, lines: int) -> "Player":
        batch = Batch(self.received, lines, seed.hole(self.received), t)
        return self._replace(incoming=(*self.incoming, batch), batch_times=(*self.batch_times, t))

    def swap_hold(self, seed: Seed, t: int) -> "Player":
        swapped = self._replace(hold=self.piece, hold_used=True)
        return swapped._bring_out(seed, t, self.hold)

    def lock(self, seed: Seed, t: int, piece: Piece, pose: Pose, seen: int, keys: int) -> "Player":
        """Lock the piece. What this adds to `sent` is a batch for the other player."""
        stack, cleared = self.stack.lock(piece, pose)
        incoming, sent = cancel(self.incoming, attack(cleared, after_four=self.after_four))
        pieces = self.pieces + 1
        finished = pieces == timing.PIECE_LIMIT
        overflowed = False
        while incoming and incoming[0].n < seen and not finished:
            stack, spilt = stack.rise(incoming[0].lines, incoming[0].hole)
            overflowed |= spilt
            incoming = incoming[1:]
        locked = self._replace(
            piece=None,
            stack=stack,
            hold_used=False,
            pieces=pieces,
            rows=self.rows + cleared,
            sent=self.sent + sent,
            keys=self.keys + keys,
            after_four=cleared == FOUR if cleared else self.after_four,
            incoming=incoming,
            seen=seen,
            out_at=t if overflowed else None,
        )
        return locked if finished or overflowed else locked._bring_out(seed, t)

    def _bring_out(self, seed: Seed, t: int, held: Piece | None = None) -> "Player":
        piece = held or seed.pieces(self.drawn, 1)[0]
        return self._replace(
            piece=piece,
            appeared_at=t,
            drawn=self.drawn if held else self.drawn + 1,
            out_at=None if self.stack.fits(piece, spawn_pose(piece)) else t,
        )
