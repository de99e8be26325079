"""What the "Play the computer" form shows, so that any page can include it."""

from typing import Any

from django import template
from django.template import RequestContext

from blockfall.computer import seating
from blockfall.conf import config
from blockfall.guests import sessions
from blockfall.models.computer import STRENGTH_LABELS

register = template.Library()


@register.simple_tag(takes_context=True)
def computer_offer(context: RequestContext) -> dict[str, Any] | None:
    if not config().COMPUTER_MATCHES:
        return None
    player = sessions.player_of(context.request)
    chosen = seating.last_strength(player) if player else seating.FIRST_STRENGTH
    return {"strengths": STRENGTH_LABELS, "chosen": chosen, "notice": seating.why_unavailable()}
