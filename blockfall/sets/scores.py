"""A set's score follows from its stored results, so an annulment needs no special case."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Count, Max, Q

from blockfall.matches.lists import prefetch_seats
from blockfall.matches.results import SCORES
from blockfall.models import Match, MatchSet, Player, Seat
from blockfall.rules.events import SEATS, other


class Scoreboard(NamedTuple):
    match_set: MatchSet
    games: list[Match]  # Oldest first, with their seats. There is always one.

    @property
    def players(self) -> list[Player]:
        return [seat.player for seat in self.games[0].seats.all()]

    @property
    def wins(self) -> list[int]:
        counted = Counter(game.winner for game in self.games if not game.annulled)
        return [counted[seat] for seat in SEATS]

    @property
    def winner(self) -> int | None:
        return winner_of(self.wins, self.match_set.first_to, self.conceded_by)

    @property
    def conceded_by(self) -> int | None:
        """Annulling the last game takes back the concession that followed it."""
        return None if self.games[-1].annulled else self.match_set.conceded_by

    @property
    def winning_player(self) -> Player | None:
        return None if self.winner is None else self.players[self.winner]

    @property
    def conceding_player(self) -> Player | None:
        seat = self.conceded_by
        return None if seat is None else self.players[seat]


def winner_of(wins: Iterable[int], first_to: int, conceded_by: int | None) -> int | None:
    if conceded_by is not None:
        return other(conceded_by)
    return next((seat for seat, count in enumerate(wins) if count >= first_to), None)


def scoreboard(match_set: MatchSet) -> Scoreboard:
    games = match_set.matches.order_by("pk").prefetch_related(prefetch_seats())
    return Scoreboard(match_set, list(games))


def head_to_head(player: Player, opponent_ids: Collection[int]) -> dict[int, tuple[int, int]]:
    """The sets that the player has won and lost against each of these, by the opponent's id."""
    in_sets = player.seats.filter(match__match_set__ended_at__isnull=False).values("match_id")
    theirs = Seat.objects.filter(match__in=in_sets, player__in=opponent_ids).order_by()
    of_set = [f"match__match_set__{name}" for name in ("id", "first_to", "conceded_by")]
    counts = {
        name: Count("pk", filter=Q(score=SCORES[name], match__annulled=False))
        for name in ("win", "loss")
    }
    results: Counter[tuple[int, bool]] = Counter()
    rows = theirs.values_list("player", "number", *of_set).annotate(
        **counts, last=Max("match"), annulled=Max("match", filter=Q(match__annulled=True))
    )
    for opponent_id, seat, _, first_to, conceded_by, won, lost, last, annulled in rows:
        wins = (lost, won) if seat else (won, lost)
        winner = winner_of(wins, first_to, None if last == annulled else conceded_by)
        if winner is not None:
            results[opponent_id, winner != seat] += 1
    return {pk: (results[pk, True], results[pk, False]) for pk, _ in results}
