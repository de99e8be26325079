"""Turns a player's request into a step of the rules, or raises `IllegalError`.

The caller has already advanced the duel's clock to `now`.
"""

from blockfall.protocol import requests
from blockfall.rules import events
from blockfall.rules.duel import Duel, LastPose, Step
from blockfall.rules.errors import Fault, IllegalError


def judge(duel: Duel, seat: int, request: requests.Logged, now: int) -> list[Step]:
    """The request's step, followed by the log's closing entry if it ended the game."""
    step = duel.step(_entry(duel, seat, request, now))
    return [step, *step.duel.advance(now)] if step.duel.game.outcome else [step]


def judge_pose(duel: Duel, seat: int, request: requests.Tell, now: int) -> LastPose:
    """Whether the pose can be reached matters only to a drop, so that is left until then."""
    t = _check_is_current(duel, seat, request, now)
    player = duel.game.players[seat]
    if request.piece != player.piece:
        raise IllegalError(Fault.WRONG_PIECE, f"The piece is {player.piece}, not {request.piece}.")
    if not player.stack.fits(request.piece, request.pose):
        raise IllegalError(Fault.ILLEGAL_POSE, "The piece does not fit there.")
    return LastPose(player.appearance, request.pose, t)


def _entry(duel: Duel, seat: int, request: requests.Logged, now: int) -> events.Entry:
    match request:
        case requests.Place():
            t = _check_is_current(duel, seat, request, now)
            seen = max(request.seen, duel.game.players[seat].least_seen(t))
            return events.Place(t, seat, request.piece, request.pose, request.keys, seen)
        case requests.Hold():
            return events.Hold(_check_is_current(duel, seat, request, now), seat)
        case requests.Ready():
            return duel.press_ready(seat, now)
        case requests.Resign():
            return duel.resign(seat, now)


def _check_is_current(duel: Duel, seat: int, move: requests.Move, now: int) -> int:
    """Gives the move's game time, if it was made on the true piece and stack."""
    t, player = duel.game_time(now), duel.game.players[seat]
    if move.n < player.pieces:
        raise IllegalError(Fault.REPEATED, f"Piece {move.n} has locked already.")
    duel.game.falling_piece(seat)
    if move.n > player.pieces or move.stack != player.stack.checksum:
        raise IllegalError(Fault.OUT_OF_DATE, "That move was made on another piece or stack.")
    return t
