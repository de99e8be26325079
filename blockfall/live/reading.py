"""What a room needs to know from the database."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from blockfall import clock
from blockfall.matches import log, seats
from blockfall.models import LogEntry, Match, RatingChange, Seat
from blockfall.protocol.replies import RatingShift
from blockfall.rules.duel import Duel, LastPose
from blockfall.rules.events import CalledOff, Entry, Outcome

Ratings = Sequence[RatingShift | None]

_UNRATED: Ratings = (None, None)


class Opening(NamedTuple):
    duel: Duel
    player_ids: list[int]
    ratings: Ratings
    cause: str = ""


class News(NamedTuple):
    entries: list[Entry]
    holders: list[str]
    poses: list[LastPose | None]
    ratings: Ratings
    cause: str = ""


class Glance(NamedTuple):
    """Enough of a match to tell whether a room has missed anything."""

    seq: int
    holders: list[str]


def read_opening(match_id: int) -> Opening | None:
    if (match := Match.objects.filter(pk=match_id).first()) is None:
        return None
    duel = log.load_duel(match)
    player_ids = list(match.seats.values_list("player_id", flat=True))
    return Opening(duel, player_ids, *_read_ending(match_id, duel.outcome is not None))


def read_news(match_id: int, after: int) -> News:
    entries = LogEntry.objects.read(match_id, after)
    rows = list(Seat.objects.filter(match_id=match_id))
    has_ended = bool(entries) and isinstance(entries[-1], Outcome | CalledOff)
    holders = [seats.holder(seat) for seat in rows]
    return News(entries, holders, seats.saved_poses(rows), *_read_ending(match_id, has_ended))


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


def glance_at(match_ids: Collection[int]) -> dict[int, Glance]:
    latest = LogEntry.objects.filter(match_id=OuterRef("match_id")).order_by("-seq")
    rows = Seat.objects.filter(match_id__in=match_ids).annotate(
        seq=Subquery(latest.values("seq")[:1])
    )
    now = clock.now()
    glances: dict[int, Glance] = {}
    for match_id, seq, socket, until in rows.values_list(
        "match_id", "seq", "socket", "leased_until"
    ):
        holders = glances.setdefault(match_id, Glance(seq or 0, [])).holders
        holders.append(socket if until and until > now else "")
    return glances
