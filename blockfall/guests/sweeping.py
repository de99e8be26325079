"""Forgets the guests who do not come back."""

from contextlib import suppress
from datetime import timedelta
from importlib import import_module

from django.conf import settings
from django.db import transaction
from django.db.models import ProtectedError

from blockfall import clock
from blockfall.guests.sessions import HOUR
from blockfall.models import Guest, Match, Player

KEPT_FOR = timedelta(days=30)
BATCH = 50


def sweep() -> None:
    due = Guest.objects.filter(due_at__lte=clock.now()).order_by("due_at")
    ids = list(due.values_list("pk", flat=True)[:BATCH])
    for player_id in ids:
        _review(player_id)
    if ids:
        # Each guest leaves a session behind, and a site need not run `clearsessions`.
        with suppress(NotImplementedError):
            import_module(settings.SESSION_ENGINE).SessionStore.clear_expired()


@transaction.atomic
def _review(player_id: int) -> None:
    player = Player.objects.lock(player_id).get(player_id)
    if player is None:
        return
    now, guest = clock.now(), Guest.objects.filter(player=player)
    matches = Match.objects.filter(seats__player=player)
    played = matches.filter(started_at__isnull=False).order_by("-pk")
    played_at = played.values_list("created_at", flat=True).first()
    if matches.unfinished().exists():
        guest.update(address="", due_at=now + HOUR)
    elif played_at and played_at + KEPT_FOR > now:
        guest.update(address="", due_at=played_at + KEPT_FOR)
    else:
        guest.delete()
        _erase(player)


def _erase(player: Player) -> None:
    """A game stays if it is somebody else's too, or staff have dealt with it. Then so does this."""
    own = Match.objects.filter(seats__player=player)
    # Newest first, since a rematch protects the game before it.
    for match in own.filter(seats__player__kind=Player.Kind.COMPUTER).order_by("-pk"):
        with suppress(ProtectedError):
            match.delete()
    with suppress(ProtectedError):
        player.delete()
