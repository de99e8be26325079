"""Which socket holds a seat, and where its piece was when that socket left."""

from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from itertools import chain
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from django.db.models.expressions import RawSQL

from blockfall import clock
from blockfall.live.timing import outages
from blockfall.live.timing.facts import SeatRow
from blockfall.models import Match, Seat
from blockfall.rules.duel import LastPose
from blockfall.rules.pieces import Pose

LEASE = timedelta(seconds=10)
# In a socket's token, between its page's id and the number of that page's attempt to connect.
ATTEMPT_MARK = "-"
_SHIFT = "(SELECT shift_ms FROM blockfall_match WHERE id = match_id)"


@transaction.atomic
def take(match_id: int, number: int, socket: str, only_from: str = "", at: int = 0) -> None:
    """With `only_from`, take it from no socket but one whose token begins with that.

    The socket counts as heard until `at`, which by default is now.
    """
    now = clock.now()
    heard_at = clock.from_ms(at) if at else now
    # Moves can bring the clock's next act forward, so the sweep must work it out afresh.
    if Match.objects.unfinished().filter(pk=match_id).update(due_at=now):
        seat = Seat.objects.filter(match_id=match_id, number=number)
        is_free = Q(leased_until=None) | Q(leased_until__lte=now)
        seat = seat.filter(is_free | Q(socket__startswith=only_from))
        if page := socket[: socket.find(ATTEMPT_MARK) + 1]:
            # A proxy that was stuck passes on attempts that their page gave up long ago.
            seat = seat.filter(is_free | ~Q(socket__startswith=page, socket__gt=socket))
        taken = {"socket": socket, "leased_until": now + LEASE, "clock_offset": clock.offset_ms()}
        seat.update(**taken, heard_at=heard_at, heard_shift=RawSQL(_SHIFT, ()), quiet_since=None)


def leave(match_id: int, socket: str, row: SeatRow, last_pose: LastPose | None) -> None:
    """Let go of the seat, unless another socket has taken it over."""
    Seat.objects.filter(match_id=match_id, socket=socket).update(
        socket="",
        leased_until=None,
        heard_at=clock.now() if row.heard_at is None else clock.from_ms(row.heard_at),
        quiet_since=row.quiet_since,
        last_pose=last_pose,
    )


def lose(match_id: int, socket: str, last_pose: LastPose | None) -> None:
    """Let go of the seat by the site's own fault, so that the game waits for its player."""
    seat, now = Seat.objects.filter(match_id=match_id, socket=socket), clock.now()
    seat.update(leased_until=now, heard_at=now, heard_shift=RawSQL(_SHIFT, ()), last_pose=last_pose)


def renew(shifts: Mapping[int, int], sockets: Collection[str], at: int | None = None) -> None:
    """Vouch that the sockets could be heard until `at`, which by default is now.

    `shifts` gives, by match, how far `at` is ahead of the game time when they were last heard.
    """
    now = clock.now()
    times = now + LEASE, now if at is None else clock.from_ms(at)
    values = map(connection.ops.adapt_datetimefield_value, times)
    cases = "".join(f"WHEN {pk:d} THEN {ms:d} " for pk, ms in shifts.items() if ms)
    shift = f"CASE match_id {cases}ELSE 0 END" if cases else "0"
    _report(shifts, sockets, f"leased_until = %s, heard_at = %s, heard_shift = {shift}", values)


def note_quiet(match_ids: Collection[int], since: Mapping[str, int | None]) -> None:
    """Given by socket."""
    change = f"quiet_since = CASE socket {'WHEN %s THEN %s ' * len(since)} ELSE quiet_since END"
    _report(match_ids, since, change, chain.from_iterable(since.items()))


def _report(
    match_ids: Collection[int], sockets: Collection[str], change: str, values: Iterable[Any]
) -> None:
    # For every seat, twice a second. The games would wait while the ORM wrote this.
    if connection.vendor == "postgresql":
        # A seat that is locked is being changed by something that outranks a report.
        held, tokens = "= ANY(string_to_array(%s, ',')) FOR UPDATE SKIP LOCKED", [",".join(sockets)]
    else:
        held, tokens = f"IN ({', '.join(['%s'] * len(sockets))})", [*sockets]
    ids = ", ".join(map(str, map(int, match_ids)))
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE blockfall_seat SET {change} WHERE id IN"
            f" (SELECT id FROM blockfall_seat WHERE match_id IN ({ids}) AND socket {held})",
            [*values, *tokens],
        )


def holder(seat: Seat) -> str:
    """The socket that holds the seat, or an empty string."""
    return seat.socket if seat.leased_until and seat.leased_until > clock.now() else ""


def _to_row(seat: Seat) -> SeatRow:
    if seat.heard_at is None:
        return SeatRow(seat.socket, None, seat.quiet_since)
    heard_at = clock.to_ms(seat.heard_at)
    return SeatRow(seat.socket, heard_at, seat.quiet_since, heard_at - (seat.heard_shift or 0))


def to_rows(seats: Iterable[Seat]) -> list[SeatRow]:
    return [_to_row(seat) for seat in seats]


def are_awaited(seats: Iterable[Seat]) -> bool:
    """Whether the game waits, because the site cannot hear players who have not left."""
    return outages.wait_left(to_rows(seats), clock.now_ms()) is not None


def saved_poses(seats: Iterable[Seat]) -> list[LastPose | None]:
    return [seat.last_pose and pose_from_json(seat.last_pose) for seat in seats]


def pose_from_json(saved: tuple[int, Iterable[int], int]) -> LastPose:
    appearance, pose, t = saved
    return LastPose(appearance, Pose(*pose), t)
