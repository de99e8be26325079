"""Signs of unfair play. They ask staff to look, and decide nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from blockfall.rules.events import Reason
from blockfall.rules.player import PREVIEW_TOLD

# A stalled connection delivers at once all that a client can place unanswered: the falling
# piece, the held one and those that it was told of. Every stretch is forgiven that many.
BURST = PREVIEW_TOLD + 2
# Pieces in a row, and the most pieces a second that a human is believed to keep up over them.
HUMAN_PACE = {200: 5.5, 100: 6.0, 40: 7.0}

INSTANT_MS = 10_000
INSTANT_PIECES = 3
RUN_LENGTH = 4
RUN_AMONG = 6


class Stretch(NamedTuple):
    pieces: int
    from_ms: int
    to_ms: int

    @property
    def pieces_a_second(self) -> float:
        return 1000 * self.pieces / max(self.to_ms - self.from_ms, 1)


def inhuman_stretch(times: Sequence[int], paused_ms: int = 0) -> Stretch | None:
    """The longest stretch that is too quick for a human, given when one player's pieces came.

    A player plays on while the game's clock stands still, so any stretch may be `paused_ms` longer.
    """
    for pieces, limit in HUMAN_PACE.items():
        spans = zip(times, times[pieces:], strict=False)
        quickest = min(spans, key=lambda span: span[1] - span[0], default=None)
        if quickest and 1000 * (pieces - BURST) > limit * (quickest[1] - quickest[0] + paused_ms):
            return Stretch(pieces, *quickest)
    return None


class Ending(NamedTuple):
    match: int
    reason: str
    duration_ms: int
    losers_pieces: int

    @property
    def is_instant(self) -> bool:
        unplayed = self.duration_ms < INSTANT_MS or self.losers_pieces < INSTANT_PIECES
        return self.reason == Reason.FORFEIT or (self.reason == Reason.RESIGNATION and unplayed)


def run_of_instant_losses(endings: Sequence[Ending]) -> list[Ending]:
    """The run, if any, that the last of two players' games together is part of.

    It does not matter who lost, and a real game now and then does not hide it.
    """
    instant = [ending for ending in endings[-RUN_AMONG:] if ending.is_instant]
    return instant if len(instant) >= RUN_LENGTH and endings[-1].is_instant else []
