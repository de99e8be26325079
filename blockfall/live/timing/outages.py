"""Time that no room saw. Here all moments are by the app's clock, and so is the `Duel`."""

from collections.abc import Iterable, Sequence

from blockfall.live.timing import contact
from blockfall.live.timing.facts import SeatRow
from blockfall.rules.duel import Duel, Outage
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


def wait_for_players(seats: Sequence[SeatRow], now: int) -> Outage | None:
    """From when to when the game waits, if the site lost a player or both were cut off."""
    come = [(row, row.heard_at) for row in seats if row.heard_at is not None]
    if lost := [at for row, at in come if row.socket and now - at > contact.LOST_MS]:
        return Outage(min(lost), min(lost) + contact.WAIT_FOR_LOST_MS)
    if contact.went_together([row.quiet_since for row, _ in come]):
        heard = [at for _, at in come]
        return Outage(min(heard), max(heard) + contact.WAIT_FOR_BOTH_MS)
    return None


def past_jumps(wait: Outage, outages: Iterable[Outage]) -> Outage:
    """The wait for players, without the time that never passed."""
    until = wait.ended_at
    for began, ended in sorted(_jumps(outages)):
        if began < until:  # The wait may have begun by the clock's new time.
            until = max(until, min(until + ended - began, ended + contact.WAIT_FOR_BOTH_MS))
    return Outage(wait.began_at, until)


def seem_lost_by_a_jump(seats: Sequence[SeatRow], now: int, outages: Iterable[Outage]) -> bool:
    """Whether a process has yet to vouch for its seat, and has hardly had time to."""
    is_stale = any(row.socket and now - (row.heard_at or now) > contact.LOST_MS for row in seats)
    return is_stale and any(now - ended < contact.LOST_MS for _, ended in _jumps(outages))


def resumes_at(duel: Duel, seat: int, row: SeatRow, now: int, age: int) -> int:
    """The game time for a player who was lost `age` ago. Here `duel` and `now` are in game time.

    A page plays on alone, so it needs only the grace, to resend. But time that may never have
    passed is all given back.
    """
    player, starts_at = duel.game.players[seat], duel.starts_at or now
    attacks = [starts_at + batch.t for batch in player.incoming]
    at = max(min(now, (duel.due_at or now) - GRACE_MS, *attacks), now - age)
    if row.heard_in_game is None:
        return at
    return min(at, max(row.heard_in_game, starts_at + player.appeared_at))


def waited_for(row: SeatRow, now: int, age: int, outages: Sequence[Outage]) -> int:
    """How long a lost player has been waited for. Just after a step, every player seems lost."""
    age -= sum(max(min(ended, now) - max(began, now - age), 0) for began, ended in _jumps(outages))
    if row.heard_in_game is not None and is_inside(now - contact.LOST_MS, outages):
        return min(age, contact.WAIT_FOR_LOST_MS - 2 * contact.LOST_MS)
    return age


def with_time_to_return(outages: Iterable[Outage]) -> list[Outage]:
    """For a player who is not back yet, the site is down a little longer than its heartbeat."""
    return [Outage(began, ended + RETURN_MS) for began, ended in outages]


def before(moment: int, outages: Iterable[Outage]) -> list[Outage]:
    earlier = (each for each in outages if each.began_at < moment)
    return [each._replace(ended_at=min(each.ended_at, moment)) for each in earlier]


def owed_for_return(duel: Duel, outages: Sequence[Outage], back_at: int | None = None) -> int:
    """The pause for a deadline in a jump, or just after an outage if its player is not back."""
    if (due_at := duel.due_at) is None or duel.game.someone_is_out:
        return 0
    moved_to, to_act = due_at, LEAST_FOR_READY_MS if duel.starts_at is None else GRACE_MS
    for began, ended in sorted(outages):
        is_too_soon = (back_at or 0) < ended < moved_to <= ended + RETURN_MS
        if (is_too_soon or began < moved_to <= ended) and not voids(moved_to, outages):
            moved_to = ended + RETURN_MS + to_act
    return moved_to - due_at


def owed_for_ready(duel: Duel, shift: int, outages: Sequence[Outage]) -> int:
    """The part of the time for Ready that outages took, and that no pause has given back."""
    if duel.starts_at is not None or voids(duel.ready_by, outages):
        return 0
    made_at = duel.made_at - shift
    spans = (ended - max(began, made_at) for began, ended in outages if began < duel.ready_by)
    return max(sum(max(ms, 0) for ms in spans) - max(shift, 0), 0)


def set_back_by(duel: Duel, now: int) -> int:
    """How far the system's clock must have been set back for it to be `now`, or 0."""
    behind = (duel.made_at if duel.starts_at is None else duel.starts_at + duel.game.t) - now
    return behind if behind > _SET_BACK_MS else 0


def is_inside(moment: int | None, outages: Iterable[Outage]) -> bool:
    return moment is not None and any(began < moment <= ended for began, ended in outages)


def voids(due_at: int | None, outages: Iterable[Outage]) -> bool:
    return is_inside(due_at, (each for each in outages if not isinstance(each, Jump)))


def _jumps(outages: Iterable[Outage]) -> list[Outage]:
    return [each for each in outages if isinstance(each, Jump)]
