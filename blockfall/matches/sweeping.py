"""Runs the clock for matches that no player's socket is attending."""

import logging
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet

from blockfall import bus, clock
from blockfall.live.timing.contact import WAIT_FOR_LOST_MS
from blockfall.live.timing.outages import (
    RETURN_MS,
    owed_for_ready,
    owed_for_return,
    past_jumps,
    set_back_by,
)
from blockfall.matches import log, pauses, seats, uptime
from blockfall.models import Heartbeat, Match, Seat
from blockfall.rules.duel import Duel, Outage

logger = logging.getLogger(__name__)

# A web process may still be committing a move that came in time.
MARGIN_MS = 2000
# For a game that waits for its players. Each look replays its log.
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
    if due and _may_have_stepped(now, last_run):
        # If the clock was set ahead, every lease only seems to have lapsed. Let them be renewed.
        heard = Seat.objects.filter(match=OuterRef("pk"), heard_at__isnull=False).exclude(socket="")
        if not uptime.is_up():  # The web processes may be stalled as well.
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


def _may_have_stepped(now: int, last_run: datetime | None) -> bool:
    """The sweep or a web process has just met a long gap, whichever came round first."""
    gaps = [ended - began for began, ended in uptime.recorded(now - RETURN_MS)]
    return max([now - clock.to_ms(last_run) if last_run else 0, *gaps]) > WAIT_FOR_LOST_MS


def _advance(match: Match, until: int) -> None:
    # Read first: an outage that is recorded meanwhile must be given back before it is judged by.
    outages, known_until = uptime.seen_from_outside(clock.to_ms(match.created_at) + match.shift_ms)
    until = min(until, known_until)
    duel, rows = with_time_given_back(match, until), list(match.seats.all())
    if any(map(seats.holder, rows)):
        return  # A room has renewed its lease since the match was read, and knows its clock better.
    if wait := seats.wait_for_players(rows):
        wait = past_jumps(wait, uptime.recorded(wait.began_at))
        # Its web process may be stalled and about to go on, or its players on their way back.
        if until < wait.ended_at:
            _postpone(match, min(wait.ended_at, until + LOOK_AGAIN_MS))
            return
        outages.append(Outage(duel.made_at, until))
    until = uptime.next_stop(duel.due_at, until)
    if steps := duel.advance(until, seats.saved_poses(rows), outages):
        log.append(match.pk, steps)
        bus.publish_on_commit(bus.match_topic(match.pk), {"kind": "changed"})
        duel = steps[-1].duel
    if duel.due_at is not None:
        _postpone(match, duel.due_at)


def with_time_given_back(match: Match, until: int) -> Duel:
    """Stores the pause that is owed, if a deadline has passed by `until`."""
    duel = log.load_duel(match)
    ms = -set_back_by(duel, clock.now_ms())
    if duel.due_at is not None and duel.due_at <= until:
        outages = uptime.recorded(clock.to_ms(match.created_at))
        ms = owed_for_ready(duel, match.shift_ms, outages)
        ms += owed_for_return(duel.later_by(ms), outages)
    if not ms:
        return duel
    pauses.store(match.pk, match.shift_ms, match.shift_ms + ms)
    match.refresh_from_db()
    return log.load_duel(match)


def _postpone(match: Match, due_at: int) -> None:
    # Unless a socket has come meanwhile, or the match has ended.
    Match.objects.filter(pk=match.pk, due_at=match.due_at).update(due_at=clock.from_ms(due_at))
