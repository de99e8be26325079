"""Who is on the leaderboard, and where."""

from django.db.models import Q, QuerySet

from blockfall import clock
from blockfall.models import Player


def _eligible() -> QuerySet[Player]:
    members = Player.objects.listed().filter(kind=Player.Kind.MEMBER, is_cheat=False)
    return members.order_by("-rating", "pk")


def settled() -> QuerySet[Player]:
    return _eligible().filter(settled_until__gt=clock.now())


def provisional() -> QuerySet[Player]:
    """Those with a rated game whose rating has not settled yet, or has gone stale."""
    unsettled = Q(settled_until=None) | Q(settled_until__lte=clock.now())
    return _eligible().filter(unsettled, rated_games__gt=0)


def rank_of(player: Player) -> int | None:
    """The player's place among the settled ratings, if they have one."""
    if player.is_provisional or player.is_cheat or player.closed_at or not player.is_member:
        return None
    if player.is_deactivated:
        return None
    ahead = settled().filter(rating__gte=player.rating)
    return ahead.exclude(rating=player.rating, pk__gte=player.pk).count() + 1
