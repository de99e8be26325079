"""Tags for the frame around every page."""

from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.shortcuts import resolve_url
from django.template import RequestContext

register = template.Library()


@register.simple_block_tag
def capture(content: str) -> str:
    """`{% capture as name %}...{% endcapture %}` keeps what it renders in a variable."""
    return content


@register.simple_tag(takes_context=True)
def login_url(context: RequestContext) -> str:
    """The site's login page, set to lead back to this one."""
    query = urlencode({"next": context.request.get_full_path()}, safe="/")
    return f"{resolve_url(settings.LOGIN_URL)}?{query}"
