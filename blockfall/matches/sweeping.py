"""Runs the clock for matches that no player's socket is attending."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from blockfall import bus, clock
from blockfall.live.timing import outages
from blockfall.live.timing.clock import GameClock
from blockfall.live.timing.contact import WAIT_FOR_LOST_MS
from blockfall.live.timing.facts import Stored, Time
from blockfall.matches import log, seats, uptime
from blockfall.models import Heartbeat, Match, Seat
from blockfall.rules.duel import Duel, Outage, Step

logger = logging.getLogger(__name__)

# A web process may still be committing a move that came in time.
MARGIN_MS = 2000
# For a game that waits for its players.
LOOK_AGAIN_MS = 10_000
RETRY_BROKEN_AFTER = timedelta(minutes=1)


def sweep() -> None:
    began = clock.now()  # So that the next sweep notices a step of the clock during this one.
    advance_deserted(Match.objects.all(), uptime.last_seen(Heartbeat.Part.SWEEP))
    Heartbeat.objects.update_or_create(pk=Heartbeat.Part.SWEEP, defaults={"at": began})


def advance_deserted(matches: QuerySet[Match], last_run: datetime | None) -> None:
    """Safe to run late, twice or in parallel: the log's constraint lets one writer through."""
    now = clock.now_ms()
    attended = Seat.objects.filter(match=OuterRef("pk"), leased_until__gt=clock.from_ms(now))
    due = matches.filter(~Exists(attended), due_at__lte=clock.from_ms(now - MARGIN_MS))
    due = due.order_by("due_at")
    is_own_gap = last_run is not None and now - clock.to_ms(last_run) > WAIT_FOR_LOST_MS
    if due and ((is_webs_gap := _has_web_met_a_gap(now)) or is_own_gap):
        # If the clock was set ahead, every lease only seems to have lapsed. Let them be renewed.
        heard = Seat.objects.filter(match=OuterRef("pk"), heard_at__isnull=False).exclude(socket="")
        if not (is_webs_gap and uptime.is_up()):  # The web processes may be stalled as well.
            for match in due.filter(Exists(heard)):
                _postpone(match, now + WAIT_FOR_LOST_MS)
        due = due.filter(~Exists(heard))
    for match in due:
        try:
            _advance(match, now - MARGIN_MS)
        except log.ConflictError:
            continue  # Someone else is on it; the next sweep looks again.
        except Exception:
            logger.exception("The sweep cannot advance match %d", match.pk)
            _postpone(match, clock.to_ms(clock.now() + RETRY_BROKEN_AFTER))


def _has_web_met_a_gap(now: int) -> bool:
    just_over = uptime.recorded(now - outages.RETURN_MS)
    return any(ended - began > WAIT_FOR_LOST_MS for began, ended in just_over)


def _advance(match: Match, until: int) -> None:
    down, known_until = uptime.seen_from_outside(_earliest(match))
    until, rows = min(until, known_until), list(match.seats.all())
    if any(map(seats.holder, rows)):
        return  # A room has renewed its lease since the match was read, and knows its clock better.
    now = clock.now_ms()
    left = outages.wait_left(seats.to_rows(rows), now, down)
    if left is not None and until < now + left:
        # Its web process may be stalled and about to go on, or its players on their way back.
        _postpone(match, min(now + left, until + LOOK_AGAIN_MS))
        return
    duel = log.load_duel(match)
    if left is not None:  # The wait is over, so the next deadline voids the game.
        down = [Outage(0, max(duel.due_at or 0, until))]
    duel, steps = overdue(match, duel, until, down)
    store(match, duel, steps)
    if duel.due_at is not None:
        _postpone(match, duel.due_at)


def hand_to_room(match_id: int, stored: Stored, down: list[Outage]) -> Stored:
    """Settle what happened while no room ran the game. Gives the clock that a room starts from.

    Once a seat is taken nothing shows that the game was waiting, so this is stored first.
    """
    now, rows = clock.now_ms(), stored.seats
    is_attended = any(row.socket and not outages.is_lost(row, now) for row in rows)
    is_waiting = outages.wait_left(rows, now) is not None
    if is_attended or not (is_waiting or down):
        return stored
    match = Match.objects.get(pk=match_id)
    duel, until, lost = log.load_duel(match), now, [bool(row.socket) for row in rows]
    if duel.outcome:
        return stored
    if is_waiting and not (any(lost) and outages.voids(duel.due_at, down)):
        game = duel.later_by(-match.shift_ms)
        duel = game.later_by(GameClock(game, Stored(match.shift_ms, rows), Time(now)).shift)
        # No deadline counts while it waits. Only a player who is not lost needs time to return.
        until, down = 0, [] if all(lost) else down
    return Stored(store(match, *overdue(match, duel, until, down)), rows)


def overdue(match: Match, duel: Duel, until: int, down: list[Outage]) -> tuple[Duel, list[Step]]:
    """The steps that are due by `until`, and the duel after them and any pause. For `store`."""
    duel = duel.later_by(-outages.set_back_by(duel, clock.now_ms()))
    poses = seats.saved_poses(match.seats.all())
    return outages.catch_up(duel, _shift_of(match, duel), until, down, poses)


@transaction.atomic
def store(match: Match, duel: Duel, steps: Sequence[Step], cause: str = "") -> int:
    """Gives the shift. Raises `ConflictError` if the log or the clock changed since it was read."""
    if steps:
        log.append(match.pk, steps, cause)
        bus.publish_on_commit(bus.match_topic(match.pk), {"kind": "changed"})
    matches = Match.objects.all() if steps else Match.objects.unfinished()
    unchanged = matches.filter(pk=match.pk, shift_ms=match.shift_ms)
    shift = _shift_of(match, duel)
    if shift != match.shift_ms and not unchanged.update(shift_ms=shift):
        raise log.ConflictError
    return shift


def _shift_of(match: Match, duel: Duel) -> int:
    return duel.made_at - clock.to_ms(match.created_at)


def _earliest(match: Match) -> int:
    return clock.to_ms(match.created_at) + min(match.shift_ms, 0)


def _postpone(match: Match, due_at: int) -> None:
    # Unless a socket has come meanwhile, or the match has ended.
    Match.objects.filter(pk=match.pk, due_at=match.due_at).update(due_at=clock.from_ms(due_at))
