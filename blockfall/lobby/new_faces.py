"""Who has just played whom, so that pairing can prefer somebody new."""

from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import datetime, timedelta
from functools import cached_property

from blockfall.models import Match, Offer, Player, Seat

# A meeting longer ago than this is not felt as a repeat.
REMEMBERED_FOR = timedelta(minutes=10)
# How long two who have just met wait for others, and how long others take to seek after a game.
WAIT = timedelta(seconds=8)
# Enough to find one who is not blocked.
_MOST_OTHERS = 20


class NewFaces:
    """Makes three queries at most, and none until two seeks fit."""

    def __init__(
        self, seeks: Sequence[Offer], kept_apart: Container[frozenset[int]], now: datetime
    ) -> None:
        self._seeks, self._kept_apart, self._now = seeks, kept_apart, now

    def is_repeat(self, first: Offer, second: Offer) -> bool:
        """Whether either had their latest game between people against the other."""
        latest, one, other = self._latest_opponents, first.player_id, second.player_id
        return latest.get(one) == other or latest.get(other) == one

    def should_wait(self, first: Offer, second: Offer) -> bool:
        waited = self._now - max(first.created_at, second.created_at)
        if not self.is_repeat(first, second) or not timedelta(0) <= waited < WAIT:
            return False
        both = {first.player_id, second.player_id}
        return any(
            frozenset((player_id, other)) not in self._kept_apart
            for other in self._others[first.rated] - both
            for player_id in both
        )

    @cached_property
    def _latest_opponents(self) -> dict[int, int]:
        recent = Match.objects.filter(ended_at__gt=self._now - REMEMBERED_FOR)
        seats = Seat.objects.filter(
            match__in=recent, player__in=[seek.player_id for seek in self._seeks]
        )
        people = Seat.objects.filter(match__in=seats.values("match")).exclude(
            player__kind=Player.Kind.COMPUTER
        )
        players: dict[int, list[int]] = defaultdict(list)
        for match_id, player_id in people.order_by("match_id").values_list("match", "player"):
            players[match_id].append(player_id)
        pairs = [pair for pair in players.values() if len(pair) == 2]
        return {one: other for pair in pairs for one, other in (pair, pair[::-1])}

    @cached_property
    def _others(self) -> dict[bool, set[int]]:
        """By `rated`: who seeks, or is in or just out of a game that they sought."""
        others: dict[bool, set[int]] = {True: set(), False: set()}
        for seek in self._seeks:
            others[seek.rated].add(seek.player_id)
        just_ended = Match.objects.filter(ended_at__gt=self._now - WAIT)
        for matches in (Match.objects.unfinished(), just_ended):
            seats = Seat.objects.filter(match__in=matches.filter(source=Match.Source.SEEK))
            rows = seats.order_by().values_list("match__rated", "player")
            for rated, player_id in rows[:_MOST_OTHERS]:
                others[rated].add(player_id)
        return others
