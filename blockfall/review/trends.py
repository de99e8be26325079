"""How a player's reviewed games have gone over time, for blockfall/review/trends.html."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from django.utils.translation import gettext as _

from blockfall.models import Player, SeatReview

GAMES = 30
# Fewer say more about how the game ended than about its player.
LEAST_PLACEMENTS = 10


class Trend(NamedTuple):
    label: str
    digits: int
    values: list[float]  # One for each game, oldest first.

    @property
    def earlier(self) -> float | None:
        """The mean of the first half of the games."""
        return fmean(self.values[: len(self.values) // 2]) if len(self.values) > 1 else None

    @property
    def lately(self) -> float:
        return fmean(self.values[len(self.values) // 2 :])

    @property
    def line(self) -> str:
        """Points in percent of the plot. A string, so that no decimal comma gets in."""
        lowest, highest = min(self.values), max(self.values)
        span, step = highest - lowest, 100 / max(len(self.values) - 1, 1)
        downs = (100 * (highest - value) / span if span else 50 for value in self.values)
        return " ".join(f"{n * step:.1f},{down:.1f}" for n, down in enumerate(downs))


def reviewed_games(player: Player) -> list[SeatReview]:
    """The latest, oldest first."""
    reviews = SeatReview.objects.filter(seat__player=player, placements__gte=LEAST_PLACEMENTS)
    return list(reviews.select_related("seat__match").order_by("-seat__match_id")[:GAMES])[::-1]


def trends_of(games: Sequence[SeatReview]) -> list[Trend]:
    figures: list[tuple[str, int, Callable[[SeatReview], float]]] = [
        (_("Accuracy"), 1, lambda game: game.accuracy),
        (_("Spare keys a piece"), 2, lambda game: game.spare_keys / game.placements),
        (_("Seconds a piece"), 2, lambda game: game.ms_a_piece / 1000),
        (_("Garbage cancelled"), 1, lambda game: game.cancelled),
        (_("Garbage taken"), 1, lambda game: game.taken),
    ]
    return [Trend(label, digits, list(map(of, games))) for label, digits, of in figures]
