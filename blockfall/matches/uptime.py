"""Knows when the site was down, so that an outage never decides a game."""

import logging
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction

from blockfall import clock
from blockfall.live.timing.outages import RETURN_MS, Jump, with_time_to_return
from blockfall.models import Heartbeat, Match, Outage, Seat
from blockfall.rules import duel
from blockfall.rules.events import SEATS

logger = logging.getLogger(__name__)

BEAT_EVERY = timedelta(seconds=1)
LONGEST_SILENCE = timedelta(seconds=3)


class Uptime(NamedTuple):
    outages: list[duel.Outage]
    # Past this, the web processes have been silent for too short a time to call it either way.
    known_until: int


def beat() -> None:
    """Say that a web process is up, and record the outage if it is the first for a while."""
    last = last_seen(Heartbeat.Part.WEB)
    if last and clock.now() - last < BEAT_EVERY / 2:
        return  # Another process has just said so.
    with transaction.atomic():
        heartbeat, _ = Heartbeat.objects.select_for_update().get_or_create(
            pk=Heartbeat.Part.WEB, defaults={"at": clock.now()}
        )
        now, offset = clock.now(), clock.offset_ms()
        if now - heartbeat.at > LONGEST_SILENCE:
            is_jump = _has_jumped(heartbeat, now, offset)
            Outage.objects.create(began_at=heartbeat.at, ended_at=now, is_jump=is_jump)
            what = "The clock has jumped" if is_jump else "The site was down"
            logger.info("%s from %s until now", what, f"{heartbeat.at:%F %T %Z}")
        heartbeat.at, heartbeat.clock_offset = max(heartbeat.at, now), offset
        heartbeat.save(update_fields=["at", "clock_offset"])


def _has_jumped(heartbeat: Heartbeat, now: datetime, offset: int) -> bool:
    """Whether a long silence was short by the machine's monotonic clock."""
    set_by = timedelta(milliseconds=offset - heartbeat.clock_offset)
    return abs(now - heartbeat.at - set_by) <= LONGEST_SILENCE


def is_up() -> bool:
    """Whether any process serves games."""
    last = last_seen(Heartbeat.Part.WEB)
    return last is not None and clock.now() - last <= LONGEST_SILENCE


def may_have_been_down(since: int) -> bool:
    """Whether there has been time for an outage. Makes no query."""
    return clock.now() - clock.from_ms(since) > LONGEST_SILENCE


def is_ahead() -> bool:
    """Whether the last beat is yet to come, as it is after the clock was set back."""
    last = last_seen(Heartbeat.Part.WEB)
    return last is not None and last - clock.now() > BEAT_EVERY


def catch_up_with_clock() -> None:
    """After the clock was set back, nothing may wait for a time that is yet to come again."""
    now = clock.now()
    logger.warning("The clock has been set back")
    Heartbeat.objects.filter(at__gt=now).update(at=now)
    Outage.objects.filter(ended_at__gt=now).delete()
    # Row by row, so that it cannot deadlock with a game that is ending.
    for match_id in list(Match.objects.unfinished().values_list("pk", flat=True)):
        Match.objects.filter(pk=match_id, due_at__gt=now).update(due_at=now)
        for number in SEATS:
            seat = Seat.objects.filter(match=match_id, number=number, heard_at__gt=now)
            seat.update(leased_until=now, heard_at=now)


def last_seen(part: Heartbeat.Part) -> datetime | None:
    return Heartbeat.objects.filter(pk=part).values_list("at", flat=True).first()


def seen_from_web(since: int) -> list[duel.Outage]:
    """The outages after `since`, for a web process: by asking, it proves that the last is over."""
    beat()
    return recorded(since)


def seen_from_outside(since: int) -> Uptime:
    """The outages after `since`, one that is still going on included."""
    # In this order, an outage that ends meanwhile is seen twice rather than not at all.
    now, offset = clock.now(), clock.offset_ms()
    heartbeat = Heartbeat.objects.filter(pk=Heartbeat.Part.WEB).first() or Heartbeat(at=now)
    outages = recorded(since)
    silence = duel.Outage(clock.to_ms(heartbeat.at), clock.to_ms(now))
    if now - heartbeat.at <= LONGEST_SILENCE:
        return Uptime(outages, silence.began_at)
    is_sure = not _has_jumped(heartbeat, now, offset)
    return Uptime([*outages, silence], silence.ended_at if is_sure else silence.began_at)


def up_since(since: datetime) -> datetime:
    """`since`, or the later time by which pages could be back from the last outage."""
    outages = with_time_to_return(seen_from_outside(clock.to_ms(since) - RETURN_MS).outages)
    return max([since, *(clock.from_ms(outage.ended_at) for outage in outages)])


def recorded(since: int) -> list[duel.Outage]:
    spans = Outage.objects.filter(ended_at__gte=clock.from_ms(since))
    return [
        (Jump if span.is_jump else duel.Outage)(*map(clock.to_ms, (span.began_at, span.ended_at)))
        for span in spans
    ]
