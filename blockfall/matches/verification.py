"""Checks a stored match against its own seed and log."""

from django.utils.translation import gettext as _

from blockfall.matches import results
from blockfall.matches.records import record_of
from blockfall.models import LogEntry, Match
from blockfall.record.verifying import Invalid, verify

_TOTALS = ("pieces", "rows", "sent", "keys")


def fault_in(match: Match) -> str | None:
    """What is wrong with a finished match, in words, or None if all of it follows by the rules."""
    seats, log = list(match.seats.select_related("player")), LogEntry.objects.read(match.pk)
    verdict = verify(record_of(match, seats, log))
    if isinstance(verdict, Invalid):
        if verdict.event is None:
            return verdict.error
        return _("Move %(number)d: %(error)s") % {
            "number": verdict.event + 1,
            "error": verdict.error,
        }
    # The moves alone do not say who forfeited, or that staff stopped the game.
    closing = match.log.order_by("seq").values_list("seat", "reason").last()
    if closing != (match.winner, match.reason):
        return _("The log does not end with the stored result.")
    for seat, replayed in zip(seats, verdict.game.players, strict=True):
        score = results.score(verdict.result, seat.number)
        if seat.score != score or any(getattr(seat, n) != getattr(replayed, n) for n in _TOTALS):
            return _("The score or totals of seat %(seat)d are not the log's.") % {
                "seat": seat.number
            }
    return None
