"""What follows when a member who is asked says yes, says no, leaves or stays silent."""

from collections.abc import Container
from functools import partial

from django.db import transaction

from blockfall import clock
from blockfall.lobby import confirmations, offers
from blockfall.lobby.confirmations import Side
from blockfall.matches import eligibility, interventions
from blockfall.matches.eligibility import CannotMeetError, CannotPlayError
from blockfall.matches.gate import Plan
from blockfall.matches.terms import Terms
from blockfall.models import Confirmation, Match, Offer, Player


def say_yes(player: Player, socket: str, confirmation_id: int) -> offers.Action | None:
    """The last yes makes the match. One that is late or repeated does nothing."""
    side = confirmations.side_of(player.pk)
    if side is None or side.row.pk != confirmation_id:
        return None
    # The gate is asked about each player as they say yes. A maker whose offer is not lasting
    # never does.
    silent = Player.objects.filter(pk=side.row.opponent_id, offer__lasting=False, offer__match=None)
    terms = offers.terms_of(side.offer)
    return Plan([player, *silent], terms, partial(_carry_out, player, socket, side.row.pk, terms))


def _carry_out(
    player: Player, socket: str, confirmation_id: int, terms: Terms, refusals: list[CannotPlayError]
) -> None:
    try:
        if refusals:
            offers.withdraw_refused(refusals, terms)
            raise refusals[0]
        # An ending must not be written under a player's lock, so it comes between two attempts.
        if computer_games := _confirm(player, socket, confirmation_id):
            for game in computer_games:
                interventions.leave_computer(game)
            _confirm(player, socket, confirmation_id)
    except CannotPlayError as error:
        confirmations.drop(player.pk)
        offers.announce()
        # Why the opponent cannot play is their own business.
        if error.player == player and not isinstance(error, CannotMeetError):
            raise offers.cannot_play(error) from None


@transaction.atomic
def say_no(player: Player, confirmation_id: int) -> None:
    """Ends the offer that was met, if it is the player's own."""
    Player.objects.lock(player.pk)
    if row := Confirmation.objects.filter(pk=confirmation_id, player=player).first():
        Offer.objects.filter(pk=row.offer_id or 0, player=player, match=None).delete()
        row.delete()
        offers.announce()


@transaction.atomic
def take_back(player: Player, socket: str, *, lasting: bool) -> None:
    """A page has closed, and its yes goes with it. The next page may give another."""
    said = Confirmation.objects.filter(player=player, socket=socket)
    Player.objects.lock(player.pk)
    if confirmations.ask_again(said) if lasting else said.delete()[0]:
        offers.announce()


@transaction.atomic
def time_out(confirmation: Confirmation, at_fault: Container[int]) -> None:
    """Whoever did not answer loses their offer if they are `at_fault`, and nothing else."""
    sides = _lock_sides(confirmation)
    if silent := [side for side in sides if side.is_overdue]:
        own = [side.offer.pk for side in silent if side.is_maker and side.row.player_id in at_fault]
        Offer.objects.filter(pk__in=own).update(declined=True, missed=True)
        confirmations.drop(confirmation.player_id, confirmation.opponent_id)
        offers.announce()


@transaction.atomic
def _confirm(player: Player, socket: str, confirmation_id: int) -> list[Match]:
    """Gives the games against the computer that are all that is left in the way."""
    row = Confirmation.objects.filter(pk=confirmation_id, player=player).first()
    sides = _lock_sides(row) if row else []
    if not sides or any(side.is_overdue for side in sides):
        return []
    own, other = sides if sides[0].row.player_id == player.pk else reversed(sides)
    own.row.confirmed_at, own.row.answer_by, own.row.socket = clock.now(), None, socket
    own.row.save()
    offers.announce()
    other_game = eligibility.computer_game(other.row.player_id)
    # A yes from before that game began was no yes to leaving it.
    if not other.is_there(since=other_game.created_at if other_game else None):
        confirmations.ask_again(Confirmation.objects.filter(pk=other.row.pk))
        return []

    first, second = sides[1].row.opponent, sides[0].row.opponent
    if games := [game for game in (eligibility.computer_game(player.pk), other_game) if game]:
        eligibility.check_pair(first, second, offers.terms_of(own.offer))
        return games
    match = offers.fulfil([side.offer for side in sides], first, second)
    for side in sides:
        _send_page(side, match)
    return []


def _lock_sides(row: Confirmation) -> list[Side]:
    """Both sides in the order of their seats, or none if the game has fallen through."""
    both = row.player_id, row.opponent_id
    Player.objects.lock(*both)
    sides = list(confirmations.standing(confirmations.rows().filter(player__in=both)).values())
    return sides if any(side.row.pk == row.pk for side in sides) else []


def _send_page(side: Side, match: Match) -> None:
    """The page that said yes is the one to go to the match, as if it had made the offer."""
    if side.row.socket:
        met = {"socket": side.row.socket, "match": match}
        terms = {"kind": side.offer.kind, "rated": side.offer.rated, "leased_until": clock.now()}
        Offer.objects.update_or_create(met, met | terms, player_id=side.row.player_id)
