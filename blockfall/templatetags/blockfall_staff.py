from django import template
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet

from blockfall.models import Notice, Player
from blockfall.models.notice import REBUILD_IS_NEWS_FOR as REBUILD_IS_NEWS_FOR

register = template.Library()

MOST_NOTICES = 30


@register.simple_tag
def notices_of(player: Player) -> QuerySet[Notice]:
    notices = Notice.objects.current().filter(player=player)
    return notices.select_related("entry__player").order_by("-pk")[:MOST_NOTICES]


@register.simple_tag(takes_context=True)
def unread_notices(context: template.Context, user: AbstractBaseUser) -> int:
    context["request"].blockfall_counted_notices = True  # So that the page does not add its own.
    return Notice.objects.unread().filter(player__user_id=user.pk).count()
