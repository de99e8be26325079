"""An arena's games and score sheets. A process remembers them, and reads only what is new.

Nothing here is stored. Each read first checks that the remembered games are still as they were.
"""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum

from blockfall.models import Match, Seat, Tournament
from blockfall.rules.events import Reason, other
from blockfall.tournaments import scoring

MOST_REMEMBERED = 8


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
    duration_ms: int


@dataclass(frozen=True)
class History:
    """Shared between threads, so nothing in it is ever changed."""

    cheats: frozenset[int]
    # By player, in the order of play.
    finished: dict[int, tuple[Game, ...]] = field(default_factory=dict)
    sheets: dict[int, scoring.Sheet] = field(default_factory=dict)
    live: dict[int, Game] = field(default_factory=dict)
    # Matches are made under the arena's lock, so none with a lower id is still to come.
    latest_id: int = 0
    checksum: tuple[int, ...] = (0, 0, 0, 0)

    def games_of(self, player_id: int) -> list[Game]:
        live = self.live.get(player_id)
        return [*self.finished.get(player_id, ()), *([live] if live else [])]

    @property
    def live_ids(self) -> set[int]:
        return {game.match_id for game in self.live.values()}


_remembered: OrderedDict[tuple[int, datetime], History] = OrderedDict()
_lock = threading.Lock()


def read(tournament: Tournament) -> History:
    """Games against a cheat count for nobody."""
    key, matches = (tournament.pk, tournament.created_at), tournament.matches.all()
    cheats = tournament.entrants.filter(player__is_cheat=True).values_list("player", flat=True)
    known, blank = _remembered.get(key), History(frozenset(cheats))
    if not known or known.cheats != blank.cheats or known.checksum != _checksum(matches, known):
        known = blank
    news = matches.filter(Q(pk__gt=known.latest_id) | Q(pk__in=known.live_ids))
    history = _extended(known, _read_games(news))
    with _lock:
        _remembered[key] = history
        _remembered.move_to_end(key)
        if len(_remembered) > MOST_REMEMBERED:
            _remembered.popitem(last=False)
    return history


def _extended(known: History, games: list[Game]) -> History:
    finished, sheets, live = dict(known.finished), dict(known.sheets), {}
    checksum = known.checksum
    for game in games:
        if not game.ended_at:
            live[game.player_id] = game
            continue
        finished[game.player_id] = (*finished.get(game.player_id, ()), game)
        is_fair = not known.cheats & {game.player_id, game.opponent_id}
        if game.score is not None and is_fair and not game.is_annulled:
            result = scoring.Result(game.player_id, game.opponent_id, game.match_id, game.score)
            sheets[game.player_id] = sheets.get(game.player_id, scoring.Sheet()).after(result)
        if game.seat == 0:
            annulled = game.match_id * game.is_annulled
            terms = (1, game.duration_ms, annulled, annulled**2)
            checksum = tuple(map(sum, zip(checksum, terms, strict=True)))
    latest_id = max([known.latest_id, *(game.match_id for game in games)])
    return History(known.cheats, finished, sheets, live, latest_id, checksum)


def _checksum(matches: QuerySet[Match], known: History) -> tuple[int, ...]:
    """Of the matches that it has as finished, by what the database has now."""
    annulled = Q(annulled=True)
    finished = matches.filter(pk__lte=known.latest_id, due_at=None).exclude(pk__in=known.live_ids)
    sums = finished.aggregate(
        count=Count("pk"),
        time=Sum("duration_ms", default=0),
        ids=Sum("pk", filter=annulled, default=0),
        squares=Sum(F("pk") * F("pk"), filter=annulled, default=0),
    )
    return tuple(int(sums[name]) for name in ("count", "time", "ids", "squares"))


def _read_games(matches: QuerySet[Match]) -> list[Game]:
    facts = ["annulled", "reason", "winner", "created_at", "started_at", "ended_at", "duration_ms"]
    seats = Seat.objects.filter(match__in=matches).order_by("match_id", "number")
    own = ["match", "player", "score", "heard_at"]
    rows = list(seats.values_list(*own, *(f"match__{name}" for name in facts)))
    games = []
    for both in zip(rows[::2], rows[1::2], strict=True):
        for seat, row in enumerate(both):
            match_id, player_id, score, came_at, annulled, reason, winner, *times = row
            # A player who never opened an abandoned game may have been unable to.
            is_excused = reason == Reason.VOID or (reason == Reason.ABANDONED and not came_at)
            is_unready = bool(reason) and times[1] is None and not is_excused
            opponent_id, is_no_show = both[other(seat)][1], is_unready and winner != seat
            games.append(
                Game(match_id, seat, player_id, opponent_id, score, annulled, is_no_show, *times)
            )
    return games
