from datetime import timedelta

from django import template
from django.db.models import QuerySet

from blockfall import clock
from blockfall.models import Notice, Player

register = template.Library()

MOST_NOTICES = 30
REBUILD_IS_NEWS_FOR = timedelta(days=30)


@register.simple_tag
def notices_of(player: Player) -> QuerySet[Notice]:
    notices = player.notices.exclude(entry=None, created_at__lt=clock.now() - REBUILD_IS_NEWS_FOR)
    return notices.select_related("entry__player").order_by("-pk")[:MOST_NOTICES]
