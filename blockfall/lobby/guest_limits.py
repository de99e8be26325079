"""Anybody can become a guest, so a guest reaches only those who have asked for it."""

from datetime import timedelta

from django.utils.translation import gettext as _

from blockfall import clock
from blockfall.lobby import invites, offers
from blockfall.models import Match, Offer, Player
from blockfall.protocol import lobby as messages

REMATCH_WITHIN = timedelta(minutes=5)


def check(guest: Player, request: messages.Action) -> None:
    """Raise `RefusedError` unless a guest may ask for this."""
    match request:
        case messages.Seek() | messages.Challenge() | messages.Invite():
            explanation = _("That needs an account. A guest plays the computer, or by invitation.")
            raise offers.RefusedError(offers.Refusal.CANNOT_PLAY, explanation)
        case messages.Join(code) if not ((found := invites.read(code)) and found.open_offer):
            raise offers.gone()
        case messages.Rematch(match_id) if _is_too_late(guest, match_id):
            explanation = _("A guest can offer a rematch only just after the game.")
            raise offers.RefusedError(offers.Refusal.GONE, explanation)


def _is_too_late(guest: Player, match_id: int) -> bool:
    old = Match.objects.filter(pk=match_id, ended_at__lt=clock.now() - REMATCH_WITHIN)
    is_asked = Offer.objects.open().filter(opponent=guest, rematch_of=match_id).exists()
    return not is_asked and old.exclude(seats__player__kind=Player.Kind.COMPUTER).exists()
