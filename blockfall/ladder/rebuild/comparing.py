"""Rates the stored results afresh, and says where the database disagrees. Writes nothing."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet

from blockfall.ladder.ratings import Change, rate
from blockfall.models import Player, RatingChange
from blockfall.models.match import MatchQuerySet


class Standing(NamedTuple):
    """A player's `RATING_FIELDS`."""

    rating: float
    deviation: float
    volatility: float
    rated_games: int
    rated_at: datetime | None
    settled_until: datetime | None


class WrongChange(NamedTuple):
    seat_id: int
    match_id: int
    stored: Change | None
    right: Change | None


class WrongStanding(NamedTuple):
    player_id: int
    stored: Standing
    right: Standing


class Ladder:
    """Everyone's rating after the games that it has been given. It keeps nothing of a game."""

    def __init__(self) -> None:
        self._players: dict[int, Player] = {}
        self._newcomer = Player()

    def play(self, matches: MatchQuerySet) -> list[WrongChange]:
        """Rate those that count. Each player's matches must come in the order of play."""
        history = RatingChange.objects.filter(seat__match__in=matches)
        stored = {
            seat_id: (match_id, Change(*change))
            for seat_id, match_id, *change in history.values_list(
                "seat_id", "seat__match_id", *Change._fields
            )
        }
        wrong = []
        for seat_id, match_id, right in self._rate(matches):
            _, found = stored.pop(seat_id, (match_id, None))
            if found != right:
                wrong.append(WrongChange(seat_id, match_id, found, right))
        return wrong + [WrongChange(seat_id, *stray, None) for seat_id, stray in stored.items()]

    def compare(self, players: QuerySet[Player]) -> list[WrongStanding]:
        wrong = []
        for player_id, *stored in players.values_list("pk", *Standing._fields):
            player = self._players.get(player_id, self._newcomer)
            right = Standing(*(getattr(player, field) for field in Standing._fields))
            if Standing(*stored) != right:
                wrong.append(WrongStanding(player_id, Standing(*stored), right))
        return wrong

    def _rate(self, matches: MatchQuerySet) -> Iterator[tuple[int, int, Change]]:
        seats: list[Any] = list(
            matches.counting_for_ratings()
            .order_by("pk", "seats__number")
            .values_list("seats__pk", "seats__player_id", "pk", "winner", "ended_at")
        )
        for first, second in zip(seats[::2], seats[1::2], strict=True):
            match_id, winner, ended_at = first[2:]
            changes = rate([self._player(first[1]), self._player(second[1])], winner, ended_at)
            yield first[0], match_id, changes[0]
            yield second[0], match_id, changes[1]

    def _player(self, player_id: int) -> Player:
        if player_id not in self._players:
            self._players[player_id] = Player(pk=player_id)
        return self._players[player_id]
