"""Finds players by the start of their name."""

from django.db.models import Value
from django.db.models.functions import Lower

from blockfall.models import Player

MOST_FOUND = 20


def starting_with(start: str) -> list[Player]:
    """Reads the index of names onward from `start`, where LIKE would read the whole table."""
    players = Player.objects.listed().alias(folded=Lower("name"))
    onward = players.filter(folded__gte=Lower(Value(start))).order_by("folded")[:MOST_FOUND]
    return [player for player in onward if player.name.lower().startswith(start.lower())]
