"""A game that no room is running. Here moments are by the app's clock, and so is the `Duel`.

A room stands still through any outage that it lives through, so it need not know of them.
"""

from collections.abc import Iterable, Sequence

from blockfall.live.timing import contact
from blockfall.live.timing.facts import SeatRow
from blockfall.rules.duel import Duel, LastPose, Outage, Step
from blockfall.rules.timing import GRACE_MS

# For the server to listen, the proxy to notice it, and a page's next attempt to connect.
RETURN_MS = 7000
# For a player whom the site has kept from the game until now.
LEAST_FOR_READY_MS = 10_000
# A pause can put the time up to a piece's whole time before the log's last entry. If it is further
# back than this, the clock was set back.
_SET_BACK_MS = 20_000


class Jump(Outage):
    """A jump ahead of the system's clock. It voids no game, since the site was not down."""

    __slots__ = ()


def catch_up(
    duel: Duel, shift: int, until: int, outages: Sequence[Outage], poses: Sequence[LastPose | None]
) -> tuple[Duel, list[Step]]:
    """Apply the deadlines up to `until`. Each is first moved by what outages owe its player."""
    steps: list[Step] = []
    while (due_at := duel.due_at) is not None:
        pause = _moved(due_at, duel, shift, outages) - due_at
        duel, shift = duel.later_by(pause), shift + pause
        if due_at + pause > until:
            break
        steps += duel.advance(due_at + pause, poses, _without_jumps(outages))
        duel = steps[-1].duel
    return duel, steps


def _moved(due_at: int, duel: Duel, shift: int, outages: Sequence[Outage]) -> int:
    """A deadline just after an outage leaves time to return and act. One inside it voids."""
    made_at, ready_by = duel.made_at - max(shift, 0), duel.ready_by - max(shift, 0)
    for outage in () if duel.game.someone_is_out else sorted(outages):
        if due_at <= outage.began_at or voids(due_at, [outage]):
            break
        if duel.starts_at is None:  # Ready gets the whole outage back, unless a pause has done so.
            ready_by += max(outage.ended_at - max(outage.began_at, made_at), 0)
            due_at = max(due_at, ready_by)
        if due_at <= (back_at := outage.ended_at + RETURN_MS):
            due_at = back_at + (LEAST_FOR_READY_MS if duel.starts_at is None else GRACE_MS)
    return due_at


def voids(due_at: int | None, outages: Iterable[Outage]) -> bool:
    return any(began < (due_at or 0) <= ended for began, ended in _without_jumps(outages))


def wait_left(seats: Sequence[SeatRow], now: int, outages: Sequence[Outage] = ()) -> int | None:
    """How much longer the game waits for a lost player, or for two who were cut off, or None."""
    come = [row for row in seats if row.heard_at is not None]
    if lost := [row for row in come if is_lost(row, now)]:
        return contact.WAIT_FOR_LOST_MS - max(age_of(row, now, outages) for row in lost)
    if contact.went_together([row.quiet_since for row in come]):
        return contact.WAIT_FOR_BOTH_MS - min(age_of(row, now, outages) for row in come)
    return None


def is_lost(row: SeatRow, now: int) -> bool:
    return bool(row.socket) and age_of(row, now) > contact.LOST_MS


def age_of(row: SeatRow, now: int, outages: Sequence[Outage] = ()) -> int:
    """How long ago the seat was last heard, less the time that the clock jumped over."""
    heard_at = now if row.heard_at is None else min(row.heard_at, now)
    jumps = (each for each in outages if isinstance(each, Jump))
    return now - heard_at - sum(max(min(end, now) - max(at, heard_at), 0) for at, end in jumps)


def resumes_at(duel: Duel, seat: int, row: SeatRow, now: int) -> int:
    """The game time for a player whose loss no room saw. Here `duel` and `now` are in game time.

    A page plays on alone, so it needs only the grace, to resend. But time that may never have
    passed is all given back.
    """
    player, starts_at = duel.game.players[seat], duel.starts_at or now
    attacks = [starts_at + batch.t for batch in player.incoming]
    at = min(now, max(min([(duel.due_at or now) - GRACE_MS, *attacks]), row.heard_in_game))
    if row.is_age_in_doubt:
        return min(at, max(row.heard_in_game, starts_at + player.appeared_at))
    return at


def set_back_by(duel: Duel, now: int) -> int:
    """How far the system's clock must have been set back for it to be `now`, or 0."""
    behind = (duel.made_at if duel.starts_at is None else duel.starts_at + duel.game.t) - now
    return behind if behind > _SET_BACK_MS else 0


def with_time_to_return(outages: Iterable[Outage]) -> list[Outage]:
    """For a player who is not back yet, the site is down a little longer than its heartbeat."""
    return [Outage(began, ended + RETURN_MS) for began, ended in outages]


def _without_jumps(outages: Iterable[Outage]) -> list[Outage]:
    return [each for each in outages if not isinstance(each, Jump)]
