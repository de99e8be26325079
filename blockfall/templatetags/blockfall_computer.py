"""What the "Play the computer" form shows, so that any page can include it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django import template
from django.template import RequestContext

from blockfall.computer import seating
from blockfall.conf import config
from blockfall.guests import sessions
from blockfall.models import Player, Seat
from blockfall.models.computer import STRENGTH_LABELS

register = template.Library()


@register.simple_tag(takes_context=True)
def computer_offer(context: RequestContext) -> dict[str, Any] | None:
    if not config().COMPUTER_MATCHES:
        return None
    player = sessions.player_of(context.request)
    chosen = seating.last_strength(player) if player else seating.FIRST_STRENGTH
    return {"strengths": STRENGTH_LABELS, "chosen": chosen, "notice": seating.why_unavailable()}


@register.simple_tag
def next_strength(seats: Sequence[Seat]) -> dict[str, Any] | None:
    """The one above that of the computer in these seats, if there is such a one."""
    for seat in seats:
        if seat.player.kind == Player.Kind.COMPUTER:
            name = dict(pairwise(STRENGTH_LABELS)).get(seat.player.computer.strength)
            return {"name": name, "label": STRENGTH_LABELS[name]} if name else None
    return None
