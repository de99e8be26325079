"""A player's rating, game by game."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Max, QuerySet, Window
from django.db.models.functions import Mod, RowNumber

from blockfall.models import Player, RatingChange
from blockfall.rating import PROVISIONAL_DEVIATION


class Moment(NamedTuple):
    at: datetime
    before: float
    after: float


def changes(player: Player) -> QuerySet[RatingChange]:
    """Newest first."""
    return RatingChange.objects.filter(seat__player=player).order_by("-seat__match_id")


def moments(player: Player, most: int, *, whole: bool) -> list[Moment]:
    """The latest changes or, with `whole`, as many spread evenly over all. Oldest first."""
    chosen = changes(player)
    if whole and player.rated_games > most:
        step = -(-player.rated_games // most)
        place = Window(RowNumber(), order_by=F("seat__match_id").desc())
        chosen = chosen.alias(since_last=Mod(place - 1, step)).filter(since_last=0)
    rows = chosen.values_list("seat__match__ended_at", "before", "after")[:most]
    return [Moment(at, before, after) for at, before, after in rows if at][::-1]


def peak(player: Player) -> float | None:
    """The highest settled rating. A provisional one is too wild a guess to count."""
    settled = changes(player).filter(deviation__lt=PROVISIONAL_DEVIATION)
    highest: float | None = settled.aggregate(highest=Max("after"))["highest"]
    return highest
