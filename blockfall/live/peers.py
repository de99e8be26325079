"""What a room tells the same match's rooms in other processes.

These are only hints that save a trip to the database. Most matches have all their sockets in one
process, so moves are published only once another process is known to be listening.
"""

from collections.abc import Sequence

from blockfall import bus
from blockfall.matches import log
from blockfall.models.log_entry import to_row
from blockfall.rules.duel import LastPose, Step

CHANGED = "changed"  # Look in the database. Services send this too.
HELLO = "hello"  # The same, and the sender wants to hear of moves from now on.
ENTRIES = "entries"
POSE = "pose"
HEARD = "heard"  # A player spoke near a deadline, so they were not cut off then.

HEARD_EVERY_MS = 250


class Peers:
    def __init__(self, match_id: int) -> None:
        self.topic = bus.match_topic(match_id)
        self.are_listening = False
        self._said_heard = [0, 0]

    def say_hello(self) -> None:
        bus.tell_other_processes(self.topic, {"kind": HELLO})

    def say_changed(self) -> None:
        self._say({"kind": CHANGED})

    def say_steps(self, steps: Sequence[Step]) -> None:
        if log.is_milestone(steps):
            self.say_changed()
        elif self.are_listening:
            rows = [to_row(step.entry) for step in steps]
            self._say({"kind": ENTRIES, "after": steps[0].duel.seq - 1, "rows": rows})

    def say_pose(self, seat: int, told: LastPose) -> None:
        if self.are_listening:
            bus.tell_other_processes_soon(self.topic, {"kind": POSE, "seat": seat, "told": told})

    def say_heard(self, seat: int, at: int) -> None:
        if abs(at - self._said_heard[seat]) >= HEARD_EVERY_MS:
            self._said_heard[seat] = at
            self._say({"kind": HEARD, "seat": seat, "at": at})

    def _say(self, notice: bus.Notice) -> None:
        if self.are_listening:
            bus.tell_other_processes(self.topic, notice)
