"""What a room needs to know from the database."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection

from blockfall import clock
from blockfall.live.timing.facts import SeatRow, Stored
from blockfall.matches import log, seats
from blockfall.models import LogEntry, Match, RatingChange, Seat
from blockfall.protocol.replies import RatingShift
from blockfall.rules.duel import Duel, LastPose
from blockfall.rules.events import CalledOff, Entry, Outcome
from blockfall.sockets.stopwatch import STEP_MS

Ratings = Sequence[RatingShift | None]

_UNRATED: Ratings = (None, None)

# Up to four times a second in each process. The ORM takes longer to write it than it takes to run.
_POLL = """
    SELECT s.match_id, (SELECT MAX(seq) FROM blockfall_logentry WHERE match_id = s.match_id),
        m.shift_ms, s.socket, s.leased_until > %s, CAST(s.heard_at AS TEXT), s.quiet_since,
        COALESCE(s.heard_shift, m.shift_ms), ABS(s.clock_offset - %s) > %s
    FROM blockfall_seat s JOIN blockfall_match m ON m.id = s.match_id
    WHERE s.match_id IN ({}) ORDER BY s.match_id, s.number
"""


class Opening(NamedTuple):
    duel: Duel  # In game time.
    player_ids: list[int]
    ratings: Ratings
    cause: str
    stored: Stored


class News(NamedTuple):
    after: int  # The `seq` that the entries follow.
    entries: list[Entry]
    holders: list[str]
    poses: list[LastPose | None]
    ratings: Ratings
    cause: str


class Poll(NamedTuple):
    """Enough of a match to tell whether a room has missed anything."""

    seq: int
    holders: list[str]
    stored: Stored


def read_opening(match_id: int) -> Opening | None:
    if (match := Match.objects.filter(pk=match_id).first()) is None:
        return None
    duel, rows = log.load_duel(match).later_by(-match.shift_ms), list(match.seats.all())
    stored = seats.to_rows(rows)
    return Opening(
        duel,
        [seat.player_id for seat in rows],
        *_read_ending(match_id, duel.outcome is not None),
        stored=Stored(match.shift_ms, stored),
    )


def read_player_ids(match_id: int) -> list[int]:
    return list(Seat.objects.filter(match_id=match_id).values_list("player", flat=True))


def read_news(match_id: int, after: int) -> News:
    entries = LogEntry.objects.read(match_id, after)
    columns = ("socket", "leased_until", "last_pose")
    rows: list[Any] = list(Seat.objects.filter(match=match_id).values_list(*columns, named=True))
    has_ended = bool(entries) and isinstance(entries[-1], Outcome | CalledOff)
    holders = [seats.holder(seat) for seat in rows]
    ending = _read_ending(match_id, has_ended)
    return News(after, entries, holders, seats.saved_poses(rows), *ending)


def _read_ending(match_id: int, has_ended: bool) -> tuple[Ratings, str]:
    if not has_ended:
        return _UNRATED, ""
    return read_ratings(match_id), Match.objects.values_list("cause", flat=True).get(pk=match_id)


def read_ratings(match_id: int) -> Ratings:
    changes = RatingChange.objects.filter(seat__match_id=match_id).order_by("seat__number")
    shifts = [
        RatingShift(round(change.before), round(change.after), change.rating.is_provisional)
        for change in changes
    ]
    return shifts or _UNRATED


def poll_matches(match_ids: Collection[int]) -> dict[int, Poll]:
    if not match_ids:
        return {}
    now = connection.ops.adapt_datetimefield_value(clock.now())
    query = _POLL.format(", ".join(map(str, map(int, match_ids))))
    with connection.cursor() as cursor:
        cursor.execute(query, [now, clock.offset_ms(), STEP_MS])
        rows = cursor.fetchall()
    polls = {}
    for both in zip(rows[::2], rows[1::2], strict=True):
        match_id, seq, shift = both[0][:3]
        holders, stored = [], []
        for _, _, _, socket, is_leased, heard, quiet_since, heard_shift, in_doubt in both:
            holders.append(socket if is_leased else "")
            heard_at = heard and _ms_of(heard)
            in_game = heard_at - heard_shift if heard_at else 0
            stored.append(SeatRow(socket, heard_at, quiet_since, in_game, bool(in_doubt)))
        polls[match_id] = Poll(seq or 0, holders, Stored(shift, stored))
    return polls


@lru_cache(maxsize=32)
def _ms_of(text: str) -> int:
    """A process's seats are all heard at the same moment. SQLite stores no time zone."""
    moment = datetime.fromisoformat(text)
    return clock.to_ms(moment if moment.tzinfo else moment.replace(tzinfo=connection.timezone))
