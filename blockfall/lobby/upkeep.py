"""The writes of a lobby's round: leases, dead offers, missed answers and pairing."""

from collections.abc import Callable, Collection

from django.db import transaction
from django.db.models import QuerySet

from blockfall import clock, metrics
from blockfall.lobby import answers, confirmations, offers, pairing
from blockfall.lobby.survey import Survey
from blockfall.matches import pacing
from blockfall.matches.gate import Plan, Runner
from blockfall.models import Confirmation, Match, Offer


def run_round(
    sockets: Collection[str],
    player_ids: Collection[int],
    lasting_ids: Collection[int] = (),
    *,
    is_excused: Callable[[int], bool] = lambda player_id: False,
    is_strained: bool = False,
    run: Runner = Plan.run,
) -> Survey:
    """A process's round, given the pages that it has just heard from: renew, tidy and pair.

    `lasting_ids` are those of `player_ids` who have a page that keeps lasting offers.
    `is_excused` says whether a member's silence may be this process's fault.
    """
    survey = Survey()
    standing = [offer for offer in survey.offers.values() if not offer.match_id]
    until = clock.now() + offers.LEASE
    renew_before = until - offers.LEASE / 4
    own = [
        offer
        for offer in standing
        if (offer.player_id in lasting_ids if offer.lasting else offer.socket in sockets)
    ]
    held = [offer for offer in own if offer.leased_until < renew_before]
    shown = [
        offer
        for offer in standing
        if offer.opponent_id in (lasting_ids if offer.opponent_id in survey.calls else player_ids)
        and offer.is_open
        and (offer.shown_until is None or offer.shown_until < renew_before)
    ]
    if any(offer.leased_until > until + offers.LEASE for offer in standing):
        _catch_up_with_clock()
    if held or shown or survey.dead or survey.unanswerable:
        with transaction.atomic():
            _unlocked([offer.pk for offer in held]).update(leased_until=until)
            _unlocked([offer.pk for offer in shown]).update(shown_until=until)
            _unlocked(survey.unanswerable).update(declined=True)
            # One that was fulfilled between the survey's two reads only seemed dead.
            _unlocked(survey.dead).exclude(match__in=Match.objects.unfinished()).delete()
        survey = Survey()
    if _end_confirmations(survey, {offer.player_id for offer in own}, is_excused):
        survey = Survey()
    rows = [side.row for side in survey.sides.values()]
    asked_at = [clock.to_ms(row.created_at) for row in rows if row.player_id < row.opponent_id]
    room = pacing.room_for_matches(
        survey.calls.values(), is_strained=is_strained, asked_at=asked_at
    )
    pairs = pairing.best_pairs(survey.free_seeks, survey.kept_apart)[:room] if room else []
    made = [pair for pair in pairs if run(pairing.plan_game(*pair))]
    survey = Survey() if made else survey
    survey.is_busy = len(made) == room and len(survey.free_seeks) > 1
    if survey.is_busy:
        metrics.PAIRS_PUT_OFF.inc()
    return survey


def _end_confirmations(
    survey: Survey, maker_ids: set[int], is_excused: Callable[[int], bool]
) -> bool:
    """Whether any were over. Only the process that has a maker's page knows why they are silent."""
    sides = [side for pk, side in survey.sides.items() if pk in maker_ids or not side.is_maker]
    overdue = [side.row for side in sides if side.is_overdue]
    for row in overdue:
        own = maker_ids & {row.player_id, row.opponent_id}
        answers.time_out(row, at_fault={pk for pk in own if not is_excused(pk)})
    stuck = [side.row.pk for side in survey.sides.values() if _is_stuck(side, survey)]
    if over := survey.fallen_through + stuck:
        with transaction.atomic():
            free = Confirmation.objects.select_for_update(skip_locked=True).filter(pk__in=over)
            Confirmation.objects.filter(pk__in=free.values("pk")).delete()
    return bool(overdue or over)


def _is_stuck(side: confirmations.Side, survey: Survey) -> bool:
    """Its process died between the last yes and the match, or the clock has been set back."""
    other = survey.sides[side.row.opponent_id]
    if due := side.row.answer_by or other.row.answer_by:
        return due > clock.now() + 2 * confirmations.TIME_TO_ANSWER
    return not side.is_there()


@transaction.atomic
def _catch_up_with_clock() -> None:
    """The clock has been set back, which must not let an offer outlive its page."""
    now = clock.now()
    ahead = Offer.objects.filter(leased_until__gt=now + 2 * offers.LEASE)
    offers_ahead = _unlocked(list(ahead.values_list("pk", flat=True)))
    offers_ahead.update(created_at=now, leased_until=now + offers.LEASE, shown_until=None)


def _unlocked(ids: Collection[int]) -> QuerySet[Offer]:
    """A row that is being changed is left for the next round, so rounds can never deadlock."""
    free = Offer.objects.select_for_update(skip_locked=True).filter(pk__in=ids)
    return Offer.objects.filter(pk__in=free.values("pk"))
