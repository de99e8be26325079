"""The published record of a stored match."""

from collections.abc import Iterable, Sequence

from blockfall.models import LogEntry, Match, Seat
from blockfall.record.writing import JsonObject, record_json
from blockfall.rules.events import Entry


def record_of(
    match: Match, seats: Sequence[Seat] | None = None, log: Iterable[Entry] | None = None
) -> JsonObject:
    """Pass the seats (with their players) or the log if they are loaded already."""
    if match.outcome is None:
        raise ValueError("A match has no record, and its seed is secret, until it ends.")
    return record_json(
        seed=match.seed,
        commitment=match.commitment,
        names=[seat.player.name for seat in seats or match.seats.select_related("player")],
        started_at=match.started_at,
        log=LogEntry.objects.read(match.pk) if log is None else log,
        outcome=match.outcome,
    )
