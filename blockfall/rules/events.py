"""What a match's log is made of.

`t` counts from the end of the countdown, but in `Ready` and `CalledOff`, which come before it,
from the making of the match.
"""

from dataclasses import dataclass
from enum import StrEnum

from blockfall.rules.pieces import Piece, Pose

SEATS = (0, 1)


def other(seat: int) -> int:
    return 1 - seat


class Reason(StrEnum):
    TOP_OUT = "top_out"
    BOTH_TOP_OUT = "both_top_out"
    PIECE_LIMIT = "piece_limit"
    RESIGNATION = "resignation"
    FORFEIT = "forfeit"
    ABANDONED = "abandoned"
    VOID = "void"

    @property
    def has_result(self) -> bool:
        """Whether this ending is a win or a draw, and so can be rated."""
        return self not in (Reason.ABANDONED, Reason.VOID)


@dataclass(frozen=True, slots=True)
class Place:
    t: int
    seat: int
    piece: Piece
    pose: Pose
    keys: int
    seen: int


@dataclass(frozen=True, slots=True)
class Hold:
    t: int
    seat: int


@dataclass(frozen=True, slots=True)
class Drop:
    """The clock locked a piece at its deadline, `t`."""

    t: int
    seat: int
    piece: Piece
    pose: Pose


@dataclass(frozen=True, slots=True)
class Resign:
    t: int
    seat: int


@dataclass(frozen=True, slots=True)
class Outcome:
    t: int
    winner: int | None
    reason: Reason


@dataclass(frozen=True, slots=True)
class Ready:
    t: int
    seat: int


@dataclass(frozen=True, slots=True)
class CalledOff:
    """The match ended before its start."""

    t: int
    winner: int | None
    reason: Reason


Event = Place | Hold | Drop | Resign  # What a game record lists.
Entry = Event | Ready | Outcome | CalledOff  # What a log holds; the last two close it.
