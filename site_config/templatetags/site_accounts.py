from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.template import RequestContext

register = template.Library()


@register.simple_tag(takes_context=True)
def return_query(context: RequestContext) -> str:
    """The query string that brings a visitor back here once they have logged in or signed up."""
    request = context.request
    if request.path.startswith("/accounts/"):
        target = request.GET.get("next") or request.POST.get("next")
    else:
        target = request.get_full_path()
    return f"?{urlencode({'next': target}, safe='/')}" if target and target != "/" else ""


@register.simple_tag
def sends_mail() -> bool:
    return settings.SENDS_MAIL
