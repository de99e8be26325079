"""What a player's games add up to. Annulled games and those without a result count nowhere."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery

from blockfall.matches import results
from blockfall.matches.results import SCORES
from blockfall.models import Match, Player, Seat

RECENT_GAMES = 50
RIVALS = 5


class Tally(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return sum(self)


class Pace(NamedTuple):
    games: int
    pieces_a_second: float
    lines_sent_a_minute: float
    lines_sent_a_piece: float
    keys_a_piece: float


class Rivalry(NamedTuple):
    opponent: Player
    tally: Tally


def _tallies(seats: QuerySet[Seat], by: str) -> dict[object, Tally]:
    counts = {name: Count("pk", filter=Q(score=score)) for name, score in SCORES.items()}
    rows = seats.order_by().values(by).annotate(**counts).values_list(by, *counts)
    return {key: Tally(*numbers) for key, *numbers in rows}


def tallies(player: Player) -> dict[str, Tally]:
    # Looked up seat by seat. For a join, PostgreSQL reads every match of the site.
    match = Match.objects.filter(pk=OuterRef("match_id"), annulled=False)
    by_rated = _tallies(player.seats.annotate(rated=Subquery(match.values("rated"))), "rated")
    rated, casual = by_rated.get(True, Tally()), by_rated.get(False, Tally())
    return {
        "all": Tally(*map(sum, zip(rated, casual, strict=True))),
        "rated": rated,
        "casual": casual,
    }


def pace(player: Player) -> Pace | None:
    """Over the latest games in which the player pressed a key: the rest were the clock's."""
    played = results.of_player(player).filter(keys__gt=0, pieces__gt=0, match__duration_ms__gt=0)
    rows = played.values_list("match__duration_ms", "pieces", "sent", "keys")[:RECENT_GAMES]
    if not rows:
        return None
    ms, pieces, sent, keys = map(sum, zip(*rows, strict=True))
    return Pace(len(rows), pieces * 1000 / ms, sent * 60_000 / ms, sent / pieces, keys / pieces)


def head_to_head(player: Player, opponent_ids: Collection[int]) -> dict[object, Tally]:
    """The player's results against each of these that they have met, by the opponent's id."""
    met = results.of_player(player).filter(match__seats__player__in=opponent_ids)
    return _tallies(met, "match__seats__player")


def rivalries(player: Player) -> list[Rivalry]:
    """Whom the player has met most often of late, with the results of all their games."""
    recent = results.of_player(player).values("match_id")[:RECENT_GAMES]
    others = Seat.objects.filter(match__in=recent).exclude(player=player).order_by("-match_id")
    others = others.exclude(player__kind=Player.Kind.GUEST)
    met = Counter(seat.player for seat in others.select_related("player"))
    opponents = [opponent for opponent, _ in met.most_common(RIVALS)]
    scores = head_to_head(player, [opponent.pk for opponent in opponents])
    found = [Rivalry(opponent, scores.get(opponent.pk, Tally())) for opponent in opponents]
    return sorted(found, key=lambda rivalry: -rivalry.tally.games)
