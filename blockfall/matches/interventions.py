"""Ends a match from outside its sockets: for staff, or for a member who is leaving."""

from collections.abc import Callable

from blockfall import clock
from blockfall.matches import log, seats, sweeping, uptime
from blockfall.models import Match, Player, Seat
from blockfall.models.match import Cause
from blockfall.rules.duel import Duel
from blockfall.rules.errors import Fault, IllegalError
from blockfall.rules.events import Entry

# Call these before locking any player. An ending takes its place in the log first and locks the
# players second, so the other order can deadlock with a game that is just ending by itself.


def void(match: Match) -> bool:
    """Stop the game with no result. False if it is over, or decided because a player is out."""
    return _intervene(match, Duel.void, Cause.STAFF)


def leave_computer(match: Match) -> bool:
    """As `void`, for a game against the computer whose player has found a person."""
    return _intervene(match, Duel.void, Cause.LEFT_FOR_PERSON)


def call_off(match: Match) -> bool:
    """As `void`, for a match that a player is not there for. False too if it has started."""

    def void_unless_started(duel: Duel, now: int) -> Entry:
        if duel.starts_at is not None:
            raise IllegalError(Fault.OUT_OF_DATE, "Both players are ready.")
        return duel.void(now)

    return _intervene(match, void_unless_started, Cause.NOT_THERE)


def resign_current_match(player: Player) -> bool:
    """False if the player has no match, or one that is decided already.

    If the player is closed or suspended, that is stored as the cause.
    """
    seat = Seat.objects.filter(player=player, engaged=True).select_related("match").first()
    if seat is None:
        return False
    cause = Cause.SUSPENSION if player.is_suspended else ""
    cause = Cause.CLOSED_ACCOUNT if player.closed_at else cause
    return _intervene(seat.match, lambda duel, now: duel.resign(seat.number, now), cause)


def _intervene(match: Match, entry_for: Callable[[Duel, int], Entry], cause: str) -> bool:
    while True:
        match.refresh_from_db(fields=["shift_ms"])
        duel, now = log.load_duel(match), clock.now_ms()
        down = uptime.seen_from_outside(clock.to_ms(match.created_at)).outages
        if duel.due_at is not None and seats.are_awaited(match.seats.all()):
            now, down = min(now, duel.due_at - 1), []  # No deadline counts while the game waits.
        duel, steps = sweeping.overdue(match, duel, now, down)
        try:
            step = duel.step(entry_for(duel, now))
        except IllegalError:
            return False
        try:
            sweeping.store(match, duel, [*steps, step, *step.duel.advance(now)], cause)
        except log.ConflictError:
            continue
        return True
