"""A game's clock stands still while the site cannot hear its players.

The log holds only game time, so a pause is stored as a shift: the match counts as made that much
later. When the system's clock is set back, the shift goes down by as much.
"""

from collections.abc import Iterable

from django.db import transaction

from blockfall import clock
from blockfall.models import Match
from blockfall.rules.duel import Duel, Outage

# How long a game waits for a player whom the site has lost. Then it is void.
LONGEST_WAIT_MS = 30_000
# A pause can put the time this far before the log's last entry. Further, the clock was set back.
_SET_BACK_MS = 5000


@transaction.atomic
def store(match_id: int, known: int, ms: int) -> tuple[int, int]:
    """Add `ms` to a shift that was `known` when last read.

    Gives the shift as stored, and how much longer than the caller some other process has paused.
    """
    match = Match.objects.unfinished().filter(pk=match_id)
    stored = match.select_for_update(no_key=True).values_list("shift_ms", flat=True).first()
    if stored is None:
        return known, 0
    others = stored - known
    # Two processes that met the same stall or step count it once.
    shared = min(ms, others, key=abs) if ms * others > 0 else 0
    if ms != shared:
        match.update(shift_ms=stored + ms - shared, due_at=clock.now())
    return stored + ms - shared, max(others - shared, 0)


def last_logged_at(duel: Duel) -> int:
    return duel.made_at if duel.starts_at is None else duel.starts_at + duel.game.t


def set_back_by(duel: Duel, now: int) -> int:
    """How far the clock must have been set back for it to be `now`, or 0."""
    behind = last_logged_at(duel) - now
    return behind if behind > _SET_BACK_MS else 0


def owed_for_ready(duel: Duel, shift_ms: int, outages: Iterable[Outage]) -> int:
    """The part of the time for Ready that outages took, and that no pause has given back."""
    made_at, spans = duel.made_at - shift_ms, list(outages)
    if duel.starts_at is not None or is_inside(duel.ready_by, spans):
        return 0
    down = sum(
        max(ended - max(began, made_at), 0) for began, ended in spans if began < duel.ready_by
    )
    return max(down - max(shift_ms, 0), 0)


def is_inside(moment: int | None, outages: Iterable[Outage]) -> bool:
    return moment is not None and any(began < moment <= ended for began, ended in outages)
