"""Makes a match. However two players found each other, it ends here."""

import logging
import secrets

from django.db import transaction
from django.utils.translation import gettext as _

from blockfall import bus, clock
from blockfall.models import Match, Player, Seat
from blockfall.rules.seed import SEED_BYTES, Seed
from blockfall.rules.timing import READY_MS

logger = logging.getLogger(__name__)


class CannotPlayError(Exception):
    """A player cannot be given this match. The text says why, in words fit to show them."""

    def __init__(self, player: Player, explanation: str) -> None:
        super().__init__(explanation)
        self.player = player


def current_match(player: Player) -> Match | None:
    return Match.objects.filter(seats__player=player, seats__engaged=True).first()


def check_can_play(player: Player, *, rated: bool) -> None:
    if player.closed_at:
        raise CannotPlayError(player, _("This account is closed."))
    if player.is_suspended:
        raise CannotPlayError(player, _("This account is suspended from play."))
    if rated and (player.is_cheat or not player.is_member):
        raise CannotPlayError(player, _("This account cannot play rated games."))
    if Seat.objects.filter(player=player, engaged=True).exists():
        raise CannotPlayError(player, _("This account is in a game already."))


@transaction.atomic
def make_match(
    first: Player, second: Player, *, rated: bool, rematch_of: Match | None = None
) -> Match:
    """Seat two players, or raise `CannotPlayError`. The seed is never the caller's to choose."""
    if first == second:
        raise CannotPlayError(first, _("You cannot play against yourself."))
    # Locked before the match gets its id, so that each player's ids rise in the order of play.
    locked = Player.objects.lock(first.pk, second.pk)
    players = [locked[first.pk], locked[second.pk]]
    for player in players:
        check_can_play(player, rated=rated)
    seed, now = Seed(secrets.token_hex(SEED_BYTES)), clock.now_ms()
    match = Match.objects.create(
        seed=seed.reveal(),
        commitment=seed.commitment,
        rated=rated,
        rematch_of=rematch_of,
        created_at=clock.from_ms(now),
        due_at=clock.from_ms(now + READY_MS),
    )
    Seat.objects.bulk_create(
        Seat(match=match, number=number, player=player, engaged=player.kind != Player.Kind.COMPUTER)
        for number, player in enumerate(players)
    )
    for player in players:
        bus.publish_on_commit(bus.player_topic(player.pk), {"kind": "match", "match": match.pk})
    bus.publish_on_commit(bus.MATCHES, {"kind": "made", "match": match.pk})
    logger.info("Match %d made for players %d and %d", match.pk, first.pk, second.pk)
    return match
