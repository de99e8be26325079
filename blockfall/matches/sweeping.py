"""Runs the clock for matches that no player's socket is attending."""

import logging
from datetime import timedelta

from django.db.models import Exists, OuterRef

from blockfall import bus, clock
from blockfall.matches import log, seats, uptime
from blockfall.models import Heartbeat, Match, Seat

logger = logging.getLogger(__name__)

# A web process may still be committing a move that came in time.
MARGIN_MS = 2000
RETRY_BROKEN_AFTER = timedelta(minutes=1)


def sweep() -> None:
    """Safe to run late, twice or in parallel: the log's constraint lets one writer through."""
    now = clock.now_ms()
    attended = Seat.objects.filter(match=OuterRef("pk"), leased_until__gt=clock.from_ms(now))
    due = Match.objects.filter(~Exists(attended), due_at__lte=clock.from_ms(now - MARGIN_MS))
    for match in due.order_by("due_at"):
        try:
            _advance(match, now - MARGIN_MS)
        except log.ConflictError:
            continue  # Someone else is on it; the next sweep looks again.
        except Exception:
            logger.exception("The sweep cannot advance match %d", match.pk)
            _postpone(match, clock.to_ms(clock.now() + RETRY_BROKEN_AFTER))
    Heartbeat.objects.update_or_create(pk=Heartbeat.Part.SWEEP, defaults={"at": clock.now()})


def _advance(match: Match, until: int) -> None:
    duel = log.load_duel(match)
    outages, known_until = uptime.seen_from_outside(duel.made_at)
    poses = seats.saved_poses(match.seats.all())
    if steps := duel.advance(min(until, known_until), poses, outages):
        log.append(match.pk, steps)
        bus.publish_on_commit(bus.match_topic(match.pk), {"kind": "changed"})
        duel = steps[-1].duel
    if duel.due_at is not None:
        _postpone(match, duel.due_at)


def _postpone(match: Match, due_at: int) -> None:
    # Unless a socket has come meanwhile, or the match has ended.
    Match.objects.filter(pk=match.pk, due_at=match.due_at).update(due_at=clock.from_ms(due_at))
