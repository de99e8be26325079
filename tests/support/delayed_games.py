"""Whole games between two real clients in Node, each through a delaying proxy."""

import json
import subprocess
from contextlib import ExitStack

from blockfall.matches.log import load_duel
from blockfall.models import LogEntry
from blockfall.rules.duel import Duel
from blockfall.rules.events import SEATS, Drop, Place
from blockfall.rules.timing import PIECE_LIMIT
from tests.support import programs, staged
from tests.support.delaying_proxy import DelayingProxy
from tests.support.members import session_cookie

ROUND_TRIPS_MS = (0, 150, 400, 1200)
PLAYERS = programs.ROOT / "tests/js/support/remote-players.js"


class DelayedGame:
    """What the server logged, beside what the two clients say that they saw."""

    def __init__(self, match, clients):
        duel = load_duel(match)
        self.clients, self.outcome, self.players = clients, duel.outcome, duel.game.players
        self.crossings = sum(client["crossings"] for client in clients)
        self.delays = [delay for client in clients for delay in client["delays"] if delay]
        self.locks = [[], []]
        duel = Duel.replay(duel.game.seed, duel.made_at)
        for entry in LogEntry.objects.read(match.pk):
            duel = duel.apply(entry)
            if isinstance(entry, Place | Drop):
                stack = list(duel.game.players[entry.seat].stack.rows)
                lock = {"piece": entry.piece, **entry.pose._asdict(), "stack": stack}
                self.locks[entry.seat].append(lock)

    def faults(self):
        """Each way in which a player's screen and the server disagreed."""
        stacks = [list(player.stack.rows) for player in self.players]
        found = []
        for seat, client in enumerate(self.clients):
            found += [each for each in client["refusals"] if each["code"] != "game_over"]
            found += [f"seat {seat} was corrected: {cause}" for cause in client["corrections"]]
            # What was still on the wire when the game ended is in no log.
            if client["locks"][: len(self.locks[seat])] != self.locks[seat]:
                found.append(f"seat {seat} saw other placements or stacks than were logged")
            if client["stalls"]:
                found.append(f"seat {seat} ran out of pieces")
            if client["stacks"] != stacks:
                found.append(f"seat {seat} ended with other stacks")
        return found


def remote_seat(origin, match, user, gives_up_after=PIECE_LIMIT):
    url = f"{origin.replace('http', 'ws', 1)}/ws/games/{match.pk}/"
    cookie = session_cookie(user)
    return {"url": url, "origin": origin, "cookie": cookie, "givesUpAfter": gives_up_after}


def remote_command(seats):
    return [programs.node(), "--experimental-websocket", PLAYERS, json.dumps(seats)]


def play_delayed_games(port, good_pieces):
    """One game at each delay, all at once. After `good_pieces` seat 1 lets itself top out."""
    games = [staged.unstarted() for _ in ROUND_TRIPS_MS]
    seats = []
    with ExitStack() as stack:
        for game, round_trip_ms in zip(games, ROUND_TRIPS_MS, strict=True):
            proxy = stack.enter_context(DelayingProxy(port, round_trip_ms))
            for user, gives_up_after in zip(game.users, (PIECE_LIMIT, good_pieces), strict=True):
                seats.append(remote_seat(proxy.url, game.match, user, gives_up_after))
        clients = iter(json.loads(subprocess.check_output(remote_command(seats), timeout=240)))
    return {
        round_trip_ms: DelayedGame(game.match, [next(clients) for _ in SEATS])
        for game, round_trip_ms in zip(games, ROUND_TRIPS_MS, strict=True)
    }
