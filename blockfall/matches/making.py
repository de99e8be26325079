"""Makes a match. However two players found each other, it ends here."""

import logging
import secrets

from django.db import transaction

from blockfall import bus, clock
from blockfall.matches import eligibility, gate
from blockfall.matches.eligibility import CannotPlayError
from blockfall.matches.terms import Terms
from blockfall.models import Match, MatchSet, Player, Seat
from blockfall.rules.seed import SEED_BYTES, Seed
from blockfall.rules.timing import READY_MS

__all__ = ["CannotPlayError", "check_can_play", "current_match", "make_match"]

logger = logging.getLogger(__name__)


def current_match(player: Player) -> Match | None:
    return Match.objects.filter(seats__player=player, seats__engaged=True).first()


def check_can_play(player: Player, *, rated: bool) -> None:
    eligibility.check_player(player, Terms(rated=rated))


@gate.asks_first
@transaction.atomic
def make_match(
    first: Player,
    second: Player,
    terms: Terms | None = None,
    *,
    rated: bool | None = None,
    rematch_of: Match | None = None,
) -> Match:
    """Seat two players and call them, or raise `CannotPlayError`.

    `rated` and `rematch_of` can stand for `terms`. The seed is never the caller's to choose.
    """
    if terms is None and rated is not None:
        terms = Terms(rated=rated, rematch_of_id=rematch_of.pk if rematch_of else None)
    elif terms is None or rated is not None or rematch_of:
        raise TypeError("make_match() takes either `terms` or `rated`.")
    # Locked before the match gets its id, so that each player's ids rise in the order of play.
    locked = Player.objects.lock(first.pk, second.pk)
    players = [locked[first.pk], locked[second.pk]]
    gate.require_answers(players, terms)
    for player in players:
        eligibility.check_player(player, terms)
    eligibility.check_opponent(players[0], players[1], terms)
    seed, now = Seed(secrets.token_hex(SEED_BYTES)), clock.now_ms()
    match_set_id = terms.match_set_id
    if terms.first_to > 1 and match_set_id is None:
        match_set_id = MatchSet.objects.create(first_to=terms.first_to).pk
    match = Match.objects.create(
        seed=seed.reveal(),
        commitment=seed.commitment,
        rated=terms.rated,
        source=terms.source,
        agreed=terms.agreed,
        rematch_of_id=terms.rematch_of_id,
        match_set_id=match_set_id,
        tournament_id=terms.tournament_id,
        created_at=clock.from_ms(now),
        due_at=clock.from_ms(now + READY_MS),
    )
    Seat.objects.bulk_create(
        Seat(match=match, number=number, player=player, engaged=player.kind != Player.Kind.COMPUTER)
        for number, player in enumerate(players)
    )
    for player in players:
        player.publish()
        bus.publish_on_commit(bus.player_topic(player.pk), {"kind": "match", "match": match.pk})
    bus.publish_on_commit(bus.MATCHES, {"kind": "made", "match": match.pk})
    logger.info("Match %d made for players %d and %d", match.pk, first.pk, second.pk)
    return match
