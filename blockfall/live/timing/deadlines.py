"""When being late next counts in a duel, and against whom. Moments are in game time."""

from collections.abc import Iterator, Sequence

from blockfall.rules import timing
from blockfall.rules.duel import Duel
from blockfall.rules.events import SEATS
from blockfall.rules.game import Deadline


def awaited(duel: Duel) -> Sequence[int]:
    """The seats whose being late the rules act on at `duel.due_at`."""
    if duel.starts_at is None:
        return [seat for seat in SEATS if not duel.ready[seat]]
    due = duel.game.next_due()
    return [due.seat] if isinstance(due, Deadline) else SEATS


def start_after(moment: int, duel: Duel) -> int | None:
    """The end of the countdown, if that is running."""
    return None if duel.has_started(moment) else duel.starts_at


def of_garbage(duel: Duel) -> Iterator[tuple[int, int]]:
    """When each waiting batch counts as seen, even if it was not, and its victim's seat."""
    for seat, player in enumerate(duel.game.players):
        for batch in player.incoming if player.is_playing else ():
            yield (duel.starts_at or 0) + batch.t + timing.OVERDUE_MS, seat


def before(moment: int, duel: Duel, due_at: int | None) -> list[tuple[int, Sequence[int]]]:
    """Those of both kinds. The caller knows `duel.due_at`, which takes time to work out."""
    found: list[tuple[int, Sequence[int]]] = [
        (at, [seat]) for at, seat in of_garbage(duel) if at < moment
    ]
    if due_at is not None and due_at < moment:
        found.append((due_at, awaited(duel)))
    return found
