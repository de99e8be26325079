"""What the clock is told. All times are in milliseconds."""

from collections.abc import Sequence
from typing import NamedTuple


class Time(NamedTuple):
    """A reading of one process's clocks. The four totals add up to the change in `now`."""

    now: int  # The app's clock.
    awake: int = 0  # Time in which the process could hear. All patience is measured in this.
    stalled: int = 0  # Time in which it stood still.
    stepped: int = 0  # What the system's clock was set by.
    skipped: int = 0  # What a test's clock was moved ahead by.
    lag: int = 0  # How long a message that is read now may have waited for the event loop.


class SeatRow(NamedTuple):
    socket: str  # Empty unless some process, alive or not, answers for hearing the seat.
    heard_at: int | None  # By the app's clock. None if the player has never come.
    quiet_since: int | None  # The game time of their last message, if they seem to be cut off.
    heard_in_game: int = 0  # `heard_at` in game time, if there is a socket.
    # The clock has been set since the seat was taken, or that was on another machine.
    is_age_in_doubt: bool = False


class Stored(NamedTuple):
    """What the database holds of a game's clock."""

    shift: int
    seats: Sequence[SeatRow]
