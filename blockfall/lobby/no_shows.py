"""The wait earned by leaving opponents at the Ready screen. It follows from the results."""

from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils.translation import ngettext

from blockfall import clock
from blockfall.models import Player, Seat
from blockfall.rules.events import Reason

LATEST_MATCHES = 10
REMEMBERED_FOR = timedelta(days=1)
FIRST_WAIT = timedelta(minutes=2)
LONGEST_WAIT = timedelta(hours=1)


class Wait(NamedTuple):
    no_shows: int
    until: datetime

    @property
    def explanation(self) -> str:
        minutes = ceil((self.until - clock.now()) / timedelta(minutes=1))
        return ngettext(
            "You did not press Ready in %(games)d of your latest games, which kept others waiting. "
            "You can play people again in %(minutes)d minute. Each further miss makes the wait "
            "longer. The computer and solo play stay open.",
            "You did not press Ready in %(games)d of your latest games, which kept others waiting. "
            "You can play people again in %(minutes)d minutes. Each further miss makes the wait "
            "longer. The computer and solo play stay open.",
            minutes,
        ) % {"games": self.no_shows, "minutes": minutes}


def wait_for(player: Player) -> Wait | None:
    """One miss is free. The second costs `FIRST_WAIT`, and each one after that doubles it."""
    now = clock.now()
    against_computer = Seat.objects.filter(
        match=OuterRef("match"), player__kind=Player.Kind.COMPUTER
    )
    agreed_to = Seat.objects.filter(~Exists(against_computer), player=player, match__agreed=True)
    seats = agreed_to.select_related("match")
    missed = [
        ended_at
        for seat in seats.order_by("-match_id")[:LATEST_MATCHES]
        if (ended_at := seat.match.ended_at) and now - ended_at < REMEMBERED_FOR and _missed(seat)
    ]
    if len(missed) < 2:
        return None
    until = max(missed) + min(FIRST_WAIT * 2 ** (len(missed) - 2), LONGEST_WAIT)
    return Wait(len(missed), until) if until > now else None


def _missed(seat: Seat) -> bool:
    """If neither was ready, nobody was kept waiting, and the site may have been out of reach."""
    match = seat.match
    return match.reason == Reason.FORFEIT and match.winner != seat.number and not match.annulled
