"""An arena as its stored results have it. Two queries, however large it is."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from blockfall.models import Entrant, Player, Seat, Tournament
from blockfall.rules.events import Reason, other
from blockfall.tournaments import scoring

PODIUM_PLACES = 3


class Game(NamedTuple):
    """One player's side of one of the arena's matches."""

    match_id: int
    seat: int
    player_id: int
    opponent_id: int
    score: float | None
    is_annulled: bool
    is_no_show: bool
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None


@dataclass(frozen=True)
class Row:
    place: int
    entrant: Entrant
    sheet: scoring.Sheet
    games: list[Game]

    @property
    def player(self) -> Player:
        return self.entrant.player

    @property
    def points(self) -> int:
        return self.sheet.points

    @property
    def live_game(self) -> Game | None:
        return self.games[-1] if self.games and not self.games[-1].ended_at else None

    @property
    def status(self) -> str:
        """`playing`, `no_show`, or the entrant's own status."""
        if self.live_game:
            return "playing"
        last = self.games[-1] if self.games else None
        missed_at = last.ended_at if last and last.is_no_show else None
        is_active = self.entrant.status == Entrant.Status.ACTIVE
        if is_active and missed_at and missed_at > self.entrant.active_since:
            return "no_show"
        return self.entrant.status


class Standings:
    """`rows` leaves out those who were removed, and cheats, whose games count for nobody."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        # Games first, so that nobody who has one is missing from the entrants.
        self.games = _read_games(tournament)
        found = tournament.entrants.select_related("player").order_by("pk")
        self.entrants = {entrant.player_id: entrant for entrant in found}
        counted = [pk for pk, entrant in self.entrants.items() if not entrant.player.is_cheat]
        sheets = scoring.rank(counted, self._results(set(counted)))
        games = defaultdict(list)
        for game in self.games:
            games[game.player_id].append(game)
        ranked = [pk for pk in sheets if self.entrants[pk].status != Entrant.Status.REMOVED]
        self.rows = [
            Row(place, self.entrants[pk], sheets[pk], games[pk])
            for place, pk in enumerate(ranked, 1)
        ]
        self.by_player = {row.entrant.player_id: row for row in self.rows}

    @property
    def podium(self) -> list[Row]:
        return [row for row in self.rows[:PODIUM_PLACES] if row.points]

    @property
    def live_pairs(self) -> list[tuple[Game, Row, Row]]:
        """The games that are on, the leading one first."""
        return [
            (game, row, rival)
            for row in self.rows
            if (game := row.live_game)
            and (rival := self.by_player.get(game.opponent_id))
            and row.place < rival.place
        ]

    def _results(self, counted: set[int]) -> list[scoring.Result]:
        return [
            scoring.Result(game.player_id, game.opponent_id, game.match_id, game.score)
            for game in self.games
            if game.score is not None
            and not game.is_annulled
            and game.player_id in counted
            and game.opponent_id in counted
        ]


def _read_games(tournament: Tournament) -> list[Game]:
    of_match = ["annulled", "reason", "winner", "created_at", "started_at", "ended_at"]
    seats = Seat.objects.filter(match__tournament=tournament).order_by("match_id", "number")
    rows = list(seats.values_list("match", "player", "score", *(f"match__{n}" for n in of_match)))
    games = []
    for both in zip(rows[::2], rows[1::2], strict=True):
        for seat, (match_id, player_id, score, annulled, reason, winner, *times) in enumerate(both):
            is_unready = reason not in ("", Reason.VOID) and times[1] is None
            opponent_id, is_no_show = both[other(seat)][1], is_unready and winner != seat
            games.append(
                Game(match_id, seat, player_id, opponent_id, score, annulled, is_no_show, *times)
            )
    return games
