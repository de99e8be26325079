"""The writes of a lobby's round: leases, dead offers and pairing."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from blockfall import clock
from blockfall.lobby import offers, pairing
from blockfall.lobby.survey import Survey
from blockfall.models import Match, Offer


def tend(sockets: Collection[str], player_ids: Collection[int]) -> Survey:
    """A process's round, given the pages that it has just heard from: renew, tidy and pair."""
    survey = Survey()
    standing = [offer for offer in survey.offers.values() if not offer.match_id]
    until = clock.now() + offers.LEASE
    renew_before = until - offers.LEASE / 4
    held = [o for o in standing if o.socket in sockets and o.leased_until < renew_before]
    shown = [
        offer
        for offer in standing
        if offer.opponent_id in player_ids
        and offer.is_open
        and (offer.shown_until is None or offer.shown_until < renew_before)
    ]
    if held or shown or survey.dead or survey.unanswerable:
        with transaction.atomic():
            _unlocked([offer.pk for offer in held]).update(leased_until=until)
            _unlocked([offer.pk for offer in shown]).update(shown_until=until)
            _unlocked(survey.unanswerable).update(declined=True)
            # One that was fulfilled between the survey's two reads only seemed dead.
            _unlocked(survey.dead).exclude(match__in=Match.objects.unfinished()).delete()
        survey = Survey()
    return Survey() if pairing.pair_all(survey.seeks, survey.kept_apart) else survey


def _unlocked(ids: Collection[int]) -> QuerySet[Offer]:
    """A row that is being changed is left for the next round, so rounds can never deadlock."""
    free = Offer.objects.select_for_update(skip_locked=True).filter(pk__in=ids)
    return Offer.objects.filter(pk__in=free.values("pk"))
