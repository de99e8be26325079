from django import template
from django.db.models import QuerySet

from blockfall.models import Player
from blockfall.models.notice import Notice

register = template.Library()

MOST_NOTICES = 30


@register.simple_tag
def notices_of(player: Player) -> QuerySet[Notice]:
    return player.notices.select_related("entry__player").order_by("-pk")[:MOST_NOTICES]
