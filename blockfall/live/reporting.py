"""What a process tells the database at each poll: its pauses, and whom it can hear."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from blockfall.live import reading
from blockfall.live.table import Table
from blockfall.matches import pauses, seats
from blockfall.sockets.stopwatch import stopwatch

# A room vouches for its players until this long after it last knew all of the log.
KNOWN_FOR_MS = 750
# A smaller change waits for a larger one, or for the room to close.
LEAST_SHIFT_MS = 100


class Report(NamedTuple):
    """One room's."""

    shift: tuple[int, int] | None  # As last read, and as it is now. None if there is no change.
    sockets: list[str]
    heard_at: int
    heard_shift: int  # `heard_at` less the room's game time.
    quiet_since: dict[str, int | None]  # By socket, where it has changed.


def report_of(table: Table, now: int) -> Report:
    clock, players = table.clock(), table.audience.players
    quiet_since = {
        socket.token: since
        for seat, socket in players.items()
        if (since := clock.quiet_since(seat)) != table.stored.seats[seat].quiet_since
    }
    sockets = [] if clock.is_behind else [socket.token for socket in players.values()]
    heard_at = min(now, table.known_at + stopwatch.stepped + KNOWN_FOR_MS)
    # The room has read the time a little after `now`. Most games' shift is 0, and stays so.
    heard_shift = ahead if abs(ahead := heard_at - clock.now) >= LEAST_SHIFT_MS else 0
    return Report(table.unsaved_shift(LEAST_SHIFT_MS), sockets, heard_at, heard_shift, quiet_since)


def report_and_poll(
    reports: Mapping[int, Report], match_ids: Collection[int]
) -> dict[int, reading.Poll]:
    """No query is made for each game: a slow poll pauses them all, and would keep itself slow."""
    # Pauses first: a process that reads how far a seat was heard must know by which clock.
    if shifts := {pk: report.shift for pk, report in reports.items() if report.shift}:
        pauses.store_all(shifts)
    if quiet := dict(item for report in reports.values() for item in report.quiet_since.items()):
        seats.note_quiet(reports, quiet)
    heard: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for pk, report in reports.items():
        if report.sockets:
            heard[report.heard_at][pk] = report.heard_shift
    for heard_at, ahead in heard.items():
        seats.renew(ahead, [socket for pk in ahead for socket in reports[pk].sockets], heard_at)
    return reading.poll_matches(match_ids)
