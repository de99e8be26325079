"""One site with its tables, from start to end."""

import sqlite3
from datetime import timedelta
from functools import cache
from hashlib import sha256
from random import Random

from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import connection

from blockfall import signals
from blockfall.matches import making, uptime
from blockfall.matches.terms import Terms
from blockfall.models import Match, MatchSet, Player
from blockfall.rules.seed import SEED_BYTES
from tests.simulation import faults, machines, moves, players, promises
from tests.simulation.network import Line
from tests.simulation.scheduler import Scheduler

TABLES = 48
LONGEST_SECONDS = 600
FAIR = [players.Honest, players.Honest, players.Thoughtful, players.Slow]
HEALTH_CHECK_SECONDS = 1 + 5  # The Caddyfile's interval and timeout.
# How often each is the second player at a table.
OPPONENTS = {
    **{players.Honest: 20, players.Thoughtful: 20, players.Slow: 25},
    **{players.Leaver: 10, players.Ghost: 3, players.Blinker: 6, players.Hopper: 3},
    players.Squatter: 1,
}


class Table:
    """Two players, and their one game or set."""

    def __init__(self, world, number):
        self.world, self.wifi, rng = world, Line(world.time), world.rng
        names = [f"player{2 * number + seat}" for seat in (0, 1)]
        kinds = [rng.choice(FAIR), *rng.choices(list(OPPONENTS), list(OPPONENTS.values()))]
        rng.shuffle(kinds)
        is_set = rng.random() < 0.12 and {*kinds} <= {players.Honest, players.Leaver}
        is_set |= number == 0 and {*kinds} <= {*FAIR}
        terms = Terms(rated=True, first_to=2 if is_set else 1)
        match = making.seat(*(world.players[name] for name in names), terms)
        if not is_set and (players.Ghost in kinds or rng.random() < 0.2):
            age = timedelta(seconds=rng.uniform(40, 55))  # So that faults meet Ready's deadline.
            made = Match.objects.filter(pk=match.pk)
            made.update(created_at=match.created_at - age, due_at=match.due_at - age)
        self.first_match, self.set_id = match.pk, match.match_set_id
        self.plays_until = max(fault.ends for fault in world.faults) + rng.uniform(3, 6)
        # A set's first game ends about when a fault begins, which so meets the pause after it.
        self.first_ends = world.faults[0].begins - rng.uniform(0, 7)
        self.players = [kind(self, seat, names[seat]) for seat, kind in enumerate(kinds)]
        for player in self.players:
            world.time.at(rng.uniform(0, 1), player.open_game, match.pk)

    def is_time_to_stop(self, player):
        now = self.world.time.now
        if self.set_id and player.match_id == self.first_match:
            return now > self.first_ends
        return player.is_honest and now > self.plays_until


class World:
    def __init__(self, seed, kinds=faults.KINDS, trace=None):
        self.rng, self.time = Random(seed), Scheduler()
        self.broken, self.processes, self.ended = [], [], {}
        self.digest, self.trace = sha256(), trace
        self.clock_step = 0.0
        self.store, self.redis = machines.Store(self), machines.Redis(self)
        self.proxy = Line(self.time)
        self.worker = machines.Worker(self)
        self.worker.enter()
        self.players = _empty_database()
        uptime.beat()
        count = self.rng.choice([1, 2, 2, 3])
        self._skews = [self.rng.uniform(-0.1, 0.1) * (count > 1) for _ in range(count)]
        self.webs = [self._new_web(number) for number in range(count)]
        self._hashes_paths = self.rng.random() < 0.3
        self.faults = faults.plan(self.rng, count, kinds)
        for fault in self.faults:
            self.time.at(fault.begins, self._strike, fault)
        self.tables = [Table(self, number) for number in range(TABLES)]

    def run(self):
        """Gives how many games were played, and how many of them met a fault."""
        signals.game_ended.connect(self._note_ending)
        self.time.run_until(max(table.plays_until for table in self.tables))
        while self.time.now < LONGEST_SECONDS and not self._is_over():
            self.time.run_until(self.time.now + 2)
        signals.game_ended.disconnect(self._note_ending)
        self.worker.enter()
        self.broken += promises.broken(self)
        began = min(fault.begins for fault in self.faults)
        counts = len(self.ended), sum(at > began for at in self.ended.values())
        for process in self.processes:
            process.bury()
        return counts

    def note(self, who, what):
        line = f"{self.time.now:.4f} {who} {what}"
        self.digest.update(line.encode())
        if self.trace:
            self.trace(line)

    def token_hex(self, size):
        if size == SEED_BYTES:
            return self.rng.choice(moves.SEEDS)
        return self.rng.randbytes(size).hex()

    def route(self, number):
        """The proxy's choice. It knows a process that is dead, but not one that is stalled.

        Only for players who were cut off does the promise need the Caddyfile's health checks.
        """
        if not (alive := list(filter(None, self.webs))):
            return None
        if any(fault.kind.cuts_players_off for fault in self.faults):
            alive = [web for web in alive if not self._fails_health_checks(web)] or alive
        return alive[number % len(alive)] if self._hashes_paths else self.rng.choice(alive)

    def restart(self, number, seconds):
        def start():
            self.webs[number] = self._new_web(number)

        if web := self.webs[number]:
            self.webs[number] = None
            web.kill(gracefully=self.rng.random() < 0.3)
            self.time.after(seconds, start)

    def _fails_health_checks(self, web):
        return web.stopped_since + HEALTH_CHECK_SECONDS < self.time.now < web.stopped_until

    def _new_web(self, number):
        return machines.Web(self, self._skews[number], self.rng.choice([0.0005, 0.002]))

    def _strike(self, fault):
        self.note("fault", f"{fault.kind.__name__} for {fault.seconds:.1f} s")
        fault.kind().strike(self, fault.seconds)

    def _note_ending(self, match, **_):
        self.ended[match.pk] = self.time.now
        self.note("site", f"match {match.pk} ended by {match.reason}")

    def _is_over(self):
        honest = [player for table in self.tables for player in table.players if player.is_honest]
        if not all(player.diary.ended for player in honest):
            return False
        return not MatchSet.objects.filter(ended_at=None).exists()


def _empty_database():
    """Gives the players, by name."""
    template, by_name = _template()
    template.backup(connection.connection)
    return by_name


@cache
def _template():
    call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)
    users = [get_user_model().objects.create(username=f"player{n}") for n in range(2 * TABLES)]
    by_name = {user.username: Player.objects.for_user(user) for user in users}
    for player in by_name.values():
        player.publish()
    connection.connection.backup(template := sqlite3.connect(":memory:"))
    return template, by_name
