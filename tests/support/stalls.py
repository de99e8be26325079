"""Games in which a stall would hurt, played by clients who act in time and say what they suffered.

A stall is real, so it takes real time. The clock is frozen while a game is being set up.
"""

import time
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import transaction
from websockets.exceptions import WebSocketException

from blockfall.rules import timing
from blockfall.rules.events import Ready
from tests.support import staged
from tests.support.clock import shared_clock
from tests.support.matches import new_match, players_of, start, write
from tests.support.members import session_cookie
from tests.support.sockets import GameSocket
from tests.support.waiting import wait_for

FIRST_DEADLINE = timing.budget_ms(1) + timing.GRACE_MS
TO_SPARE_MS = 800


class Client:
    """Like a page, it sends its move again on a new socket if the old one gave no answer."""

    def __init__(self, server, match, seat):
        self.server, self.match, self.seat = server, match, seat
        self._cookie = session_cookie(players_of(match)[seat].user)
        self._connect()
        self.move = None

    def send(self, kind, **fields):
        self.move = kind, fields
        with suppress(WebSocketException):
            self.socket.send(kind, **fields)

    def place(self, pose=None):
        with suppress(TimeoutError, WebSocketException):
            while True:
                self.socket.read(0)
        self.send("place", **self.socket.placement(pose))

    def wait_for(self, condition):
        while not (self.socket.state["end"] or condition(self.socket)):
            try:
                self.socket.read()
            except WebSocketException:
                wait_for(self._reconnect)
                if self.move and not condition(self.socket):
                    self.send(self.move[0], **self.move[1])

    def _connect(self):
        self.socket = GameSocket(self.server, self.match.pk, cookie=self._cookie)
        self.socket.expect("state")
        return True

    def _reconnect(self):
        with suppress(OSError, WebSocketException):
            return self._connect()
        return False


class Probe:
    """`servers` has each seat's. `early` acts as a stall begins, and `late` just before its end."""

    def __init__(self, match, servers):
        self.clients = [Client(server, match, seat) for seat, server in enumerate(servers)]

    def late(self):
        pass

    def close(self):
        self.clients[0].send("resign")
        for client in self.clients:
            client.wait_for(lambda socket: False)
            client.socket.close()


class AtTheDeadline(Probe):
    """Both place their first piece with a moment to spare."""

    def __init__(self, servers):
        super().__init__(start(new_match(), ago_ms=FIRST_DEADLINE - TO_SPARE_MS), servers)

    def early(self):
        for client in self.clients:
            client.place()

    def harm(self):
        for client in self.clients:
            client.wait_for(lambda socket: socket.me["pieces"])
            if end := client.socket.state["end"]:
                yield f"ended by {end['reason']}"
            elif not client.socket.me["keys"]:
                yield "a piece that was on time was dropped"


class AtTheReadyDeadline(Probe):
    """Seat 0 presses Ready with a moment to spare."""

    def __init__(self, servers):
        match = new_match()
        match.created_at -= (timing.READY_MS - TO_SPARE_MS) * timedelta(milliseconds=1)
        match.save(update_fields=["created_at"])
        write(match, Ready(0, 1))
        super().__init__(match, servers)

    def early(self):
        self.clients[0].send("ready")

    def harm(self):
        self.clients[0].wait_for(lambda socket: socket.state["starts_at"])
        if end := self.clients[0].socket.state["end"]:
            yield f"Ready was pressed in time, but the game ended by {end['reason']}"


class UnderAttack(Probe):
    """Seat 1 attacks and plays on. Seat 0 places a piece with only what it has been told."""

    def __init__(self, servers):
        game = staged.played_game()
        count = next(n for n, state in enumerate(game.states[1:]) if state.players[0].received)
        self._attack, self._before = game.events[count], game.states[count].players
        match = start(new_match(seed=staged.SEED), ago_ms=self._attack.t)
        write(match, *game.events[:count])
        super().__init__(match, servers)

    def early(self):
        self.clients[1].place(self._attack.pose)

    def late(self):
        self.clients[0].place()
        attacker = self.clients[1].socket
        with suppress(TimeoutError, WebSocketException):
            attacker.read(0)
            attacker.send("hold", **attacker.about_piece())

    def harm(self):
        victim = self.clients[0]
        victim.wait_for(lambda socket: socket.me["pieces"] > self._before[0].pieces)
        if end := victim.socket.state["end"]:
            yield f"ended by {end['reason']}"
        elif victim.socket.me["seen"] > victim.move[1]["seen"]:
            yield "garbage rose that its victim was never told of"


@contextmanager
def log_locked():
    with transaction.atomic():  # Which on SQLite takes the one write lock.
        if transaction.get_connection().vendor == "postgresql":
            transaction.get_connection().cursor().execute("LOCK blockfall_logentry IN SHARE MODE")
        yield


def harm_done_by(stall, seconds, servers):
    """What the players suffer when the context manager `stall` lasts this long."""
    clock = shared_clock()
    clock.freeze()
    probes = [kind(servers) for kind in (AtTheDeadline, AtTheReadyDeadline, UnderAttack)]
    clock.resume()
    for client in probes[0].clients:
        client.socket.round_trip()  # Each server sees that the clock runs.
    with stall:
        for probe in probes:
            probe.early()
        time.sleep(seconds - 0.2)
        for probe in probes:
            probe.late()
        time.sleep(0.2)
    harm = [what for probe in probes for what in probe.harm()]
    for probe in probes:
        probe.close()
    return harm
