"""An arena that runs through all the faults, and a recount of it from its games' records."""

import json
import threading
import time
from collections import defaultdict
from contextlib import suppress

from django.db import Error, connection
from websockets.exceptions import WebSocketException

from bench.faults.tables import Seat, Table
from blockfall import clock
from blockfall.tournaments import entering, organising
from blockfall.tournaments.changes import TournamentError
from tests.support.feeds import FeedSocket
from tests.support.sockets import GameSocket
from tests.support.web import WebClient

PLAYERS = 7
STOPS = ("over", "paused", "no_show")


class Entrant(Table):
    """One member, who waits on the arena's socket and takes whichever seat it gives them."""

    def __init__(self, name, webs, closing, arena):
        super().__init__(name, webs, closing)
        self.cookies, self.arena = [self.cookies[0]] * 2, arena
        entering.join(arena, self.players[0])

    def run(self):
        while not self.is_given_up:
            web = self.rng.randrange(len(self.webs))
            with suppress(OSError, WebSocketException):
                with FeedSocket(
                    self.webs[web], self.arena.get_absolute_url(), self.cookies[0]
                ) as page:
                    you = page.expect("you", lambda you: you["match"] or you["status"] in STOPS)
                if you["status"] in ("paused", "no_show"):
                    self._resume()
                    continue
                if not you["match"]:
                    return
                self.match_id = you["match"]
                with GameSocket(self.webs[web], self.match_id, cookie=self.cookies[0]) as game:
                    seat = game.expect("state")["you"]
                Seat(self, seat, web, self.rng.random()).play()
            time.sleep(0.2)

    def _resume(self):
        with suppress(TournamentError, Error):
            entering.join(self.arena, self.players[0])
        connection.close()


class Arena:
    def __init__(self, seed, webs):
        self._webs, self._closing = webs, threading.Event()
        self.row = organising.create("Through the faults", clock.now(), organising.MOST_MINUTES)
        self.entrants = [
            Entrant(f"{seed} arena {number}", webs, self._closing, self.row)
            for number in range(PLAYERS)
        ]

    def end(self):
        organising.end(self.row)
        self._closing.set()

    def is_finished(self):
        self.row.refresh_from_db()
        return self.row.finished_at

    def broken_promises(self):
        def read(path):
            return json.loads(WebClient(self._webs[0].url).get(path).text)

        published = read(f"/api{self.row.get_absolute_url()}")["standings"]
        games = self.row.matches.order_by("pk")
        recount = _recount(read(f"{game.get_absolute_url()}record.json") for game in games)
        points = [row["points"] for row in published]
        if {row["name"]: row["points"] for row in published if row["games"]} != recount:
            yield f"The arena's standings are {published}, and its records give {recount}"
        if points != sorted(points, reverse=True) or not points[0]:
            yield f"The arena's points are {points}"


def _recount(records):
    """From the docs' words, with none of the arena's own code."""
    points, runs = defaultdict(int), defaultdict(int)
    for record in records:
        winner, reason = record["result"]["winner"], record["result"]["reason"]
        if reason in ("void", "abandoned"):
            continue
        for seat, name in enumerate(player["name"] for player in record["players"]):
            points[name] += {seat: 2, None: 1}.get(winner, 0) * (2 if runs[name] >= 2 else 1)
            runs[name] = runs[name] + 1 if winner == seat else 0
    return dict(points)
