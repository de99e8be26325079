"""What the "Play the computer" form shows, so that any page can include it."""

from typing import Any

from django import template
from django.template import RequestContext

from blockfall.computer import seating
from blockfall.conf import config
from blockfall.models import Player
from blockfall.models.computer import STRENGTH_LABELS

register = template.Library()


@register.simple_tag(takes_context=True)
def computer_offer(context: RequestContext) -> dict[str, Any] | None:
    if not config().COMPUTER_MATCHES:
        return None
    user, chosen = context.request.user, seating.FIRST_STRENGTH
    if user.is_authenticated:
        chosen = seating.last_strength(Player.objects.for_user(user, publish=False))
    return {"strengths": STRENGTH_LABELS, "chosen": chosen, "notice": seating.why_unavailable()}
