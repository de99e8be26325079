"""Matches with a known seed, waiting or already under way, for a page to join."""

from dataclasses import dataclass
from functools import cache

from blockfall.models import Match
from blockfall.rules.events import Event
from tests.support.clock import shared_clock
from tests.support.games import Style, random_game, random_seed
from tests.support.matches import new_match, new_player, start, write

SEED = random_seed(6)


@dataclass
class Staged:
    match: Match
    users: list
    coming: Event | None = None  # What happened next in the game that was cut short.


def unstarted(names=(None, None)):
    players = [new_player(name) for name in names]
    return Staged(new_match(*players, seed=SEED), [player.user for player in players])


def under_way(until=lambda before, after: True, names=(None, None)):
    """A seeded game, up to the first event for which `until` holds. The clock is left frozen."""
    shared_clock().freeze()
    played = played_game()
    count = next(n for n in range(len(played.events)) if until(*played.states[n : n + 2]))
    staged = unstarted(names)
    staged.coming = played.events[count]
    start(staged.match)
    if count:
        write(staged.match, *played.events[:count])
    shared_clock().advance(staged.coming.t)
    return staged


@cache
def played_game():
    return random_game(6, seed=SEED, styles=[Style(), Style()])
