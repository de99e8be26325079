"""What the site knows of its connection to one player."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from blockfall.live.timing.facts import SeatRow

# A process vouches for its seats at least twice a second. After this long it is stalled or gone.
LOST_MS = 1250
# A page pings every 2 s.
QUIET_MS = 3000
# Pages that are cut off within 2 s of each other may have last spoken this far apart.
TOGETHER_MS = 4500
# How long a game waits before it is void: for a player whom the site has lost, and for two who
# were cut off together.
WAIT_FOR_LOST_MS = 30_000
WAIT_FOR_BOTH_MS = 60_000


class Where(Enum):
    HERE = auto()  # This process has the seat's socket.
    ELSEWHERE = auto()  # Another has it, or had it when it died.
    NOWHERE = auto()


@dataclass(slots=True)
class Contact:
    where: Where
    # The site could hear the seat up to this game time. We learnt so at `checked`, in awake time.
    heard_until: int
    checked: int
    # The player's last message, in game time and in awake time. None if they left or never came.
    spoke_at: int | None = None
    spoke: int = 0
    pings: bool = False  # A program need not, and then its silence means nothing.
    is_cut_off: bool = False
    # After both players were cut off, until when this one is waited for. A new socket ends that.
    excused_until: int | None = None
    socket: str = ""  # This and `heard_at` are as in the seat's row, to tell what is new in it.
    heard_at: int | None = None

    @property
    def has_come(self) -> bool:
        return self.heard_at is not None or self.where is not Where.NOWHERE

    def is_well(self, awake: int) -> bool:
        return self.where is Where.HERE and not (self.pings and awake - self.spoke > QUIET_MS)

    def is_unchecked(self, awake: int) -> bool:
        """An empty seat needs checking too: its player cannot come back without the database."""
        return self.where is not Where.HERE and awake - self.checked > LOST_MS

    def is_lost(self, awake: int) -> bool:
        return self.where is Where.ELSEWHERE and self.is_unchecked(awake)

    def is_quiet(self, awake: int) -> bool:
        is_overdue = self.pings and awake - self.spoke > QUIET_MS
        return self.is_cut_off or is_overdue or self.is_lost(awake)

    def read(self, row: SeatRow, heard_until: int, age: int, awake: int) -> None:
        """Take in the seat's row. If it vouches anew, that was `age` ago, at `heard_until`."""
        if not row.socket or row.heard_at != self.heard_at:
            self.heard_until, self.checked = max(self.heard_until, heard_until), awake
        if row.socket and row.socket != self.socket:
            self.socket, self.excused_until = row.socket, None
        self.where = Where.ELSEWHERE if row.socket else Where.NOWHERE
        self.heard_at, self.pings = row.heard_at, False
        if row.quiet_since is None:
            spoke_at = max(self.spoke_at or 0, self.heard_until - QUIET_MS)
            self.spoke_at, self.spoke = spoke_at if row.socket else None, awake
        else:
            self.spoke_at = row.quiet_since
            self.spoke = self.spoke if self.is_cut_off else awake - age
        self.is_cut_off = row.quiet_since is not None

    def go_back_to(self, moment: int) -> None:
        self.heard_until = min(self.heard_until, moment)
        self.spoke_at = self.spoke_at and min(self.spoke_at, moment)

    def skip(self, ms: int, awake: int) -> None:
        """A test's clock has jumped. Take it that nothing changed meanwhile."""
        if self.is_quiet(awake):
            self.spoke -= ms
            self.checked -= ms if self.is_lost(awake) else 0
        else:
            self.heard_until += ms
            self.spoke_at = self.spoke_at and self.spoke_at + ms


def went_together(moments: Sequence[int | None]) -> bool:
    """Given when each player who has come last spoke, or None for one who left."""
    known = [at for at in moments if at is not None]
    return 0 < len(known) == len(moments) and max(known) - min(known) <= TOGETHER_MS


def are_cut_off(come: Sequence[Contact], awake: int) -> bool:
    """Neither can bring this about alone: the other's page shows that the site is in reach."""
    are_quiet = all(each.is_quiet(awake) for each in come)
    return are_quiet and went_together([each.spoke_at for each in come])


def may_be_cut_off(come: Sequence[Contact], awake: int, since: int) -> bool:
    """Whether it is too early to tell. A message from either player since then settles it."""
    spoke = [each.spoke_at for each in come if each.spoke_at is not None]
    if not spoke or len(spoke) < len(come) or max(spoke) >= since:
        return False
    if any(each.where is Where.HERE and not each.pings for each in come):
        return False
    gone = [each.spoke_at or 0 for each in come if each.is_quiet(awake)]
    return all(max(spoke) - at <= TOGETHER_MS for at in gone)
