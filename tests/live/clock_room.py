"""A room for the clock's state machine, with every fact in the test's hand."""

from blockfall.live.timing.clock import GameClock
from blockfall.live.timing.facts import SeatRow, Stored, Time
from blockfall.rules.duel import Duel
from blockfall.rules.events import Ready
from tests.support import staged

START = 1_800_000_000_000
DEADLINE = 16_500
NEVER_CAME = SeatRow("", None, None)


class Room:
    """Game time 0 is now. The seats in `here` have pages, and the others are in another process."""

    def __init__(self, here=(0, 1), events=(), rows=None, opens_at=0):
        log = [Ready(0, 0), Ready(0, 1), *events]
        self.time, self.here = Time(START + opens_at), list(here)
        self.rows = rows or [NEVER_CAME if n in here else self.vouched() for n in (0, 1)]
        duel = Duel.replay(staged.SEED, START - 3000, log)
        self.clock = GameClock(duel, Stored(0, self.rows), self.time)
        for seat in here:
            self.clock.seat_taken(seat, self.rows[seat])
            self.clock.heard(seat, is_ping=True)

    @property
    def t(self):
        return self.clock.now - START

    def vouched(self):
        shift = self.clock.shift if hasattr(self, "clock") else 0
        return SeatRow("elsewhere", self.time.now, None, self.time.now - shift)

    def jump(self, ms, kind):
        totals = {kind: getattr(self.time, kind) + ms}
        self.time = self.time._replace(now=self.time.now + ms, **totals)
        self.clock.pass_time(self.time)

    def run(self, ms, speaking=None, vouching=()):
        for _ in range(ms // 250):
            self.jump(250, "awake")
            for seat in self.here if speaking is None else speaking:
                self.clock.heard(seat, is_ping=True)
            for seat in vouching:
                self.rows[seat] = self.vouched()
            self.clock.read(Stored(self.clock.stored_shift, self.rows))

    def close(self, seat, *, on_purpose=False):
        """Gives the seat's row, or None if the site is to blame."""
        row = self.clock.seat_given_up(seat, on_purpose=on_purpose)
        self.here.remove(seat)
        self.rows[seat] = row or self.vouched()
        return row

    def come_back(self, seat, *, pings=False):
        self.clock.seat_taken(seat, self.rows[seat], pings=pings)
        self.here.append(seat)
