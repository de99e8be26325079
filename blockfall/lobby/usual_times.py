"""When people have lately played each other. The page finds the pattern, in its own time zone."""

from datetime import timedelta

from blockfall import clock
from blockfall.models import Match, Player

LOOKS_BACK = timedelta(weeks=6)
FEWEST_GAMES = 10
MOST_GAMES = 5000
# Some time zones are half an hour off.
SLOT_SECONDS = 30 * 60


def slots_with_play() -> list[int]:
    """The half hours in which a game began, in seconds since 1970. None if the games are few."""
    played = Match.objects.filter(
        created_at__gt=clock.now() - LOOKS_BACK, started_at__isnull=False, annulled=False
    ).exclude(seats__player__kind__in=[Player.Kind.COMPUTER, Player.Kind.BOT])
    moments = played.order_by("-created_at").values_list("created_at", flat=True)[:MOST_GAMES]
    if len(moments) < FEWEST_GAMES:
        return []
    return sorted({int(moment.timestamp()) // SLOT_SECONDS * SLOT_SECONDS for moment in moments})
