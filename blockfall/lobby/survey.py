"""One look at all offers and matches, from which a process answers every lobby socket it has."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from blockfall import clock
from blockfall.lobby import offers
from blockfall.matches import calls, eligibility
from blockfall.matches.gate import Question
from blockfall.models import Block, Match, Offer
from blockfall.protocol.lobby import Incoming, OwnOffer, State, Status

# Until then an offer whose lease has run out comes back if its page speaks again.
_FORGOTTEN_AFTER = timedelta(minutes=5)


class Survey:
    # Set when seeks that could be paired have been left waiting.
    is_busy = False
    # For each pair that waits for the site's gate, what is to be asked.
    unasked: Sequence[tuple[Question, ...]] = ()

    def __init__(self) -> None:
        # Offers first: one that has just become a match is then never missing from both.
        found = list(Offer.objects.select_related("player", "opponent").order_by("pk"))
        self.calls = calls.by_player()
        self._matches = {player_id: call.match_id for player_id, call in self.calls.items()}
        self.dead = {offer.pk for offer in found if self._is_dead(offer)}
        self.offers = {offer.player_id: offer for offer in found if offer.pk not in self.dead}
        standing = [offer for offer in self.offers.values() if offer.is_open]
        self.unanswerable = [offer.pk for offer in standing if _is_unavailable(offer)]
        self.seeks = [offer for offer in standing if offer.kind == Offer.Kind.SEEK]
        self.kept_apart = Block.objects.kept_apart([seek.player_id for seek in self.seeks])

        self._incoming: dict[int | None, list[Offer]] = defaultdict(list)
        for offer in standing:
            self._incoming[offer.opponent_id].append(offer)
        self._hidden: dict[int, list[int]] = defaultdict(list)
        seek_ids = {seek.player_id: seek.pk for seek in self.seeks}
        for first, second in self.kept_apart:
            for seeker, viewer in ((first, second), (second, first)):
                if seeker in seek_ids:
                    self._hidden[viewer].append(seek_ids[seeker])

    def state_for(self, player_id: int, socket: str) -> State:
        match, offer = self._matches.get(player_id), self.offers.get(player_id)
        is_shown = offer and not match and (offer.socket == socket or offer.is_open)
        return State(
            match=match,
            offer=self._describe(offer, socket) if offer and is_shown else None,
            challenges=[] if match else [*map(_incoming, self._incoming.get(player_id, ()))],
            hidden=sorted(self._hidden.get(player_id, ())),
            called=match is not None and self.calls[player_id].is_ringing,
            busy=self.is_busy and offer is not None and offer.kind == Offer.Kind.SEEK and not match,
        )

    def found_for(self, player_id: int, socket: str) -> int | None:
        """The match that an offer of this very socket has become."""
        offer = self.offers.get(player_id)
        return offer.match_id if offer and offer.socket == socket else None

    def unasked_for(self, player_id: int, since: int) -> int | None:
        """The match that calls the player, if no page asked for it and it was made since then."""
        call = self.calls.get(player_id)
        if call and call.is_ringing and call.source == Match.Source.CODE and call.made_at >= since:
            return call.match_id
        return None

    def _is_dead(self, offer: Offer) -> bool:
        player = offer.player
        is_forgotten = not offer.match_id and offer.leased_until + _FORGOTTEN_AFTER < clock.now()
        is_barred = bool(eligibility.why_barred(player, offers.terms_of(offer)))
        return is_forgotten or is_barred or offer.match_id != self._matches.get(player.pk)

    def _describe(self, offer: Offer, socket: str) -> OwnOffer:
        status: Status = "waiting"
        if offer.declined or _is_unavailable(offer):
            status = "declined"
        elif offer.opponent_id in self._matches:
            status = "playing"
        elif offer.opponent and not _has_reached(offer):
            status = "away"
        return OwnOffer(
            id=offer.pk,
            kind=offer.kind,
            rated=offer.rated,
            opponent=offer.opponent.name if offer.opponent else None,
            rematch_of=offer.rematch_of_id,
            code=offer.code,
            status=status,
            here=offer.socket == socket,
            unavailable=_is_unavailable(offer),
        )


def _is_unavailable(offer: Offer) -> bool:
    """Whether its opponent's account has been closed or barred since it was made."""
    return bool(offer.opponent and eligibility.why_barred(offer.opponent, offers.terms_of(offer)))


def _has_reached(offer: Offer) -> bool:
    """A new offer is given the time that another process may need to notice it."""
    return (offer.shown_until or offer.created_at + offers.LEASE / 4) > clock.now()


def _incoming(offer: Offer) -> Incoming:
    rating = offer.player.shown_rating if offer.player.is_member else None
    return Incoming(offer.pk, offer.player.name, rating, offer.rated, offer.rematch_of_id)
