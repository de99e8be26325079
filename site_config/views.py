import logging

from django.contrib import admin
from django.db import Error, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from blockfall.live import heartbeat
from blockfall.matches import log

logger = logging.getLogger(__name__)

ROBOTS = "User-agent: *\nDisallow: /accounts/\nDisallow: /admin/\n"


@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Whether this process can store a move. That needs the database, but not Redis or Celery."""
    try:
        if heartbeat.is_stuck():
            raise OperationalError("the heartbeat's write has not come back")
        log.check_is_writable()
    except Error as error:
        logger.error("The database does not answer: %s", error)
        return HttpResponse("database unavailable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse(ROBOTS, content_type="text/plain")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    """For pages that name no icon, such as the admin's."""
    return redirect(static("blockfall/img/icon.svg"))


@never_cache
def missing_file(request: HttpRequest, name: str) -> HttpResponse:
    """The site's usual 404 needs the database, and static files must never wait for that."""
    return HttpResponse("no such file\n", content_type="text/plain", status=404)


def admin_autocomplete(request: HttpRequest) -> HttpResponse:
    if "\x00" in request.GET.get("term", ""):
        raise Http404
    response: HttpResponse = admin.site.admin_view(admin.site.autocomplete_view)(request)
    return response
