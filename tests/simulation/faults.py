"""What goes wrong. Each fault says what it excuses, and `promises` allows no more."""

from dataclasses import dataclass

from tests.simulation.machines import Worker
from tests.simulation.players import Flooder


@dataclass
class Fault:
    kind: type
    begins: float
    seconds: float

    @property
    def ends(self):
        return self.begins + self.seconds


class Kind:
    lengths = (0.4, 1, 2.5, 5, 12, 25)
    stops_the_clock = True
    # Players cannot tell it from their own connection failing, and nor can the site.
    cuts_players_off = False
    # It takes sockets away by the site's own doing, so the game waits for each player.
    loses_players = False
    # From this length on it may void the game of two players who both try to come back.
    voids_after = float("inf")
    is_outage = False  # No web process can store a move.


class StallOne(Kind):
    lengths = (*Kind.lengths, 35)
    loses_players, voids_after = True, 28

    def strike(self, world, seconds):
        if web := world.rng.choice(world.webs):
            web.stop_for(seconds)


class StallAll(Kind):
    loses_players, is_outage, voids_after = True, True, 28

    def strike(self, world, seconds):
        for web in filter(None, world.webs):
            web.stop_for(seconds)


class KillOne(Kind):
    loses_players, voids_after = True, 28

    def strike(self, world, seconds):
        world.restart(world.rng.randrange(len(world.webs)), seconds)


class KillAll(Kind):
    loses_players, is_outage, voids_after = True, True, 2

    def strike(self, world, seconds):
        for number in range(len(world.webs)):
            world.restart(number, seconds)


class StallStore(Kind):
    is_outage, loses_players, voids_after = True, True, 28

    def strike(self, world, seconds):
        world.store.stalled_until = max(world.store.stalled_until, world.time.now + seconds)


class StopStore(Kind):
    lengths = (*Kind.lengths, 35)
    is_outage, loses_players, voids_after = True, True, 28

    def strike(self, world, seconds):
        world.store.down_until = max(world.store.down_until, world.time.now + seconds)


class StallOneBesideSlowStore(StallOne):
    """The others reach the store with 70 ms more round trip, so they are slow to notice."""

    lengths = (3, 5)

    def strike(self, world, seconds):
        super().strike(world, seconds)
        for web in filter(None, world.webs):
            web.round_trip += 0.07
            world.time.after(seconds, _speed_up, web, 0.07)


class SlowStore(Kind):
    lengths = (10, 20)

    def strike(self, world, seconds):
        for web in filter(None, world.webs):
            web.round_trip += (more := world.rng.choice([0.02, 0.07, 0.15]))
            world.time.after(seconds, _speed_up, web, more)


def _speed_up(web, seconds):
    web.round_trip -= seconds


class StopRedis(Kind):
    lengths = (5, 15)

    def strike(self, world, seconds):
        world.redis.down_until = world.time.now + seconds


class StopWorker(Kind):
    lengths, stops_the_clock = (5, 15), False

    def strike(self, world, seconds):
        world.worker.loop.is_dead = True
        world.time.after(seconds, lambda: setattr(world, "worker", Worker(world)))


class KillProxy(Kind):
    lengths = (1, 5, 25, 50, 70)
    cuts_players_off, voids_after = True, 56

    def strike(self, world, seconds):
        world.proxy.go_down(seconds, world.rng.choice([1001, 1006]))


class SilenceProxy(KillProxy):
    voids_after = 52  # A page may take 6 s more to give up an attempt.

    def strike(self, world, seconds):
        world.proxy.go_silent(seconds)


class SilenceWifi(SilenceProxy):
    """Each table's, at a moment of its own."""

    def strike(self, world, seconds):
        for table in world.tables:
            late = world.rng.uniform(0, min(seconds / 2, 3))
            world.time.after(late, table.wifi.go_silent, seconds - late)


class ShortBreak(SilenceProxy):
    """About as long as the grace, so it may be over before anybody seems cut off."""

    lengths = (1.5, 1.8, 2.1, 2.5, 3, 3.5, 4)


class StepClock(Kind):
    lengths, stops_the_clock = (0,), False

    def strike(self, world, seconds):
        world.clock_step += world.rng.choice([-120, -5, -0.5, 0.5, 5, 120])


class Flood(Kind):
    """Not the site's fault, and no excuse for anything."""

    lengths, stops_the_clock = (2,), False

    def strike(self, world, seconds):
        for number in range(100):
            Flooder(world, number, world.tables[number % 2].first_match, world.time.now + 1)


KINDS = [
    *(StallOne, StallAll, StallOneBesideSlowStore, KillOne, KillAll),
    *(StallStore, StopStore, SlowStore, StopRedis, StopWorker),
    *(KillProxy, SilenceProxy, SilenceWifi, ShortBreak, StepClock, Flood),
]
_OF_ALL = {StallOne: StallAll, StallOneBesideSlowStore: StallAll, KillOne: KillAll}


def plan(rng, webs, kinds=KINDS):
    """One to three faults, which may overlap."""
    faults, begins = [], rng.uniform(4, 22)
    for _ in range(rng.choice([1, 1, 2, 3])):
        kind = rng.choice(kinds)
        seconds = rng.choice(kind.lengths) * rng.uniform(0.9, 1.1)
        faults.append(Fault(_OF_ALL.get(kind, kind) if webs == 1 else kind, begins, seconds))
        begins += rng.uniform(0, seconds + 5)
    return faults
