from django import template
from django.template import RequestContext

from blockfall.guests import sessions
from blockfall.models import Player

register = template.Library()
register.simple_tag(sessions.are_welcome, name="guests_are_welcome")


@register.simple_tag(takes_context=True)
def own_guest(context: RequestContext) -> Player | None:
    request = context["request"]  # The calls tag renders this with a plain context.
    return None if request.user.is_authenticated else sessions.guest_of(request)
