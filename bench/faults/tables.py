"""Pairs of members who play one rated game after another, whatever happens to the site."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from heapq import nlargest
from itertools import count
from random import Random

from django.db import Error, connection, transaction
from websockets.exceptions import WebSocketException

from blockfall.matches.making import current_match
from blockfall.rules.moves import legal_placements
from blockfall.rules.pieces import cells
from blockfall.rules.timing import READY_MS
from tests.support.delaying_proxy import DelayingProxy
from tests.support.games import Style, placement_cost, random_seed
from tests.support.matches import new_match, new_player
from tests.support.members import session_cookie
from tests.support.sockets import GameSocket

SECONDS_A_PIECE = 0.5
STYLE = Style(builds_fours=False)
# As a page does.
PING_SECONDS, DEAD_SECONDS = 2, 6
GOING_AWAY = 1001


class Front(DelayingProxy):
    """The proxy in front of one web process."""

    def __init__(self, web):
        super().__init__(web.port)
        self.is_ready = web.is_ready


class Table(threading.Thread):
    def __init__(self, name, webs, closing):
        super().__init__(daemon=True)
        self.rng, self.webs, self.closing = Random(name), webs, closing
        self.players = [new_player(), new_player()]
        self.cookies = [session_cookie(player.user) for player in self.players]
        self.match_id = None
        self.heard = []  # (match id, seq, event), for all that either player was told.
        self.placements = [set(), set()]  # (match id, piece number), for all that each sent.
        self.acknowledged = [0, 0]
        self.connections = [0, 0]
        self.refusals = [Counter(), Counter()]
        self.is_at_home = [False, False]  # The two seats' homes are different processes.
        self.connected_at = [0, 0]
        self.harm = []  # What befell a player, though each moves within a second.
        self.longest_waits = Counter()  # By match, in seconds: for a socket or for an answer.
        self.failure, self.is_given_up = None, False

    def run(self):
        try:
            with ThreadPoolExecutor(2) as threads:
                while not self.closing.is_set():
                    if self._sit_down():
                        first = self.rng.randrange(len(self.webs))
                        plans = [(seat, first + seat, self.rng.random()) for seat in (0, 1)]
                        list(threads.map(lambda plan: Seat(self, *plan).play(), plans))
        except Exception as error:
            self.failure = error
            raise

    def _sit_down(self):
        try:
            with transaction.atomic():
                seed = random_seed(self.rng.random())
                # A commit that was cut off may have made the match after all.
                match = current_match(self.players[0]) or new_match(*self.players, seed=seed)
        except Error:
            time.sleep(0.2)
            return False
        finally:
            connection.close()
        self.match_id = match.pk
        return True


class Seat:
    def __init__(self, table, seat, web, seed):
        self.table, self.seat, self.web, self.rng = table, seat, web, Random(seed)
        self.match_id, self.home = table.match_id, table.webs[web % len(table.webs)]
        self.gives_up_after = self.rng.randrange(20, 70)
        self.is_careless = self.rng.random() < 0.3
        self.unanswered = self.timed_state = None
        self.has_come = False
        self.served_at = time.monotonic()

    def play(self):
        webs, attempts = self.table.webs, count(1)
        while not self.table.is_given_up:
            server, cookie = webs[self.web % len(webs)], self.table.cookies[self.seat]
            # As a page does. Otherwise, until its first ping, it is a bot that may stay silent.
            query = f"?page={self.seat:08x}&attempt={next(attempts)}"
            with (
                suppress(OSError, WebSocketException),
                GameSocket(server, self.match_id, cookie=cookie, query=query) as socket,
            ):
                socket.expect("state")
                self.table.connections[self.seat] += 1
                self.table.connected_at[self.seat] = time.monotonic()
                self.table.is_at_home[self.seat] = server is self.home
                self._note_wait()
                if self._play_on(socket):
                    self._note_wait()
                    self._check_ending(socket)
                    return
                socket.connection.close(GOING_AWAY)
            self.web = webs.index(self.home) if self.home.is_ready() else self.web + 1
            time.sleep(0.2)

    def _play_on(self, socket):
        """True once the game is over; False if the socket is dead, or home is up again."""
        if socket.state["end"]:
            return True
        self.has_come = True
        if self.unanswered:
            socket.send("place", **self.unanswered)  # It may or may not have got through.
        if not socket.state["ready"][self.seat]:
            socket.send("ready")
        moves_at, pinged_at, is_answered = 0, 0, True
        while not socket.state["end"]:
            try:
                message = socket.read(max(moves_at - time.monotonic(), 0))
            except TimeoutError:
                waited = time.monotonic() - pinged_at
                if not is_answered and waited > DEAD_SECONDS:
                    return False
                if not self.table.is_at_home[self.seat] and self.home.is_ready():
                    return False
                if is_answered and waited > PING_SECONDS:
                    pinged_at, is_answered = time.monotonic(), False
                    socket.send("ping", id=0)
                self._move(socket)
                moves_at = time.monotonic() + SECONDS_A_PIECE
            else:
                is_answered |= message["type"] == "pong"
                self._note(message)
        return True

    def _note_wait(self):
        waits, now = self.table.longest_waits, time.monotonic()
        waits[self.match_id] = max(waits[self.match_id], now - self.served_at)

    def _check_ending(self, socket):
        # Each placement takes one key press, and a drop none.
        if socket.me["keys"] < socket.me["pieces"]:
            self.table.harm.append("a piece was dropped")
        reason = socket.state["end"]["reason"]
        # By the rules, a game that nobody could reach is abandoned, which costs nothing.
        was_kept_out = not self.has_come and time.monotonic() - self.served_at > READY_MS / 1000
        if reason == "forfeit" or (reason == "abandoned" and not was_kept_out):
            self.table.harm.append(f"a game ended by {reason}")

    def _note(self, message):
        if message["type"] == "event":
            event = message["event"]
            self.table.heard.append((self.match_id, message["seq"], event))
            if (event["seat"], event["type"]) == (self.seat, "place"):
                self.table.acknowledged[self.seat] += 1
                self._note_wait()
                self.served_at = time.monotonic()
                if self.unanswered and event["seen"] > self.unanswered["seen"]:
                    self.table.harm.append("garbage rose that its victim was never told of")
                self.unanswered = None
        elif message["type"] == "error":
            self.table.refusals[self.seat][message["code"]] += 1
            self.unanswered = None

    def _move(self, socket):
        starts_at, me = socket.state["starts_at"], socket.me
        has_started = starts_at and starts_at <= socket.state["now"] + self._since_state(socket)
        if self.table.closing.is_set() or me["pieces"] >= self.gives_up_after:
            socket.send("resign")
        elif has_started and me["out_at"] is None and not self.unanswered:
            self.unanswered = socket.placement(self._choose(socket.stack, me["piece"]))
            self.table.placements[self.seat].add((self.match_id, me["pieces"]))
            socket.send("place", **self.unanswered)

    def _since_state(self, socket):
        """In milliseconds. Like a page, a seat tells the time by the server's `now`."""
        if socket.state is not self.timed_state:
            self.timed_state, self.timed_at = socket.state, time.monotonic()
        return (time.monotonic() - self.timed_at) * 1000

    def _choose(self, stack, piece):
        poses = legal_placements(stack, piece)
        if self.is_careless:
            return self.rng.choice(poses)
        lowest = nlargest(6, poses, key=lambda pose: sum(y for _, y in cells(piece, pose)))
        return min(lowest, key=lambda pose: placement_cost(STYLE, stack, piece, pose))
