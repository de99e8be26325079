import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_POST, require_safe

from blockfall.controls.storage import Change, change_controls, controls_of
from blockfall.models import Player


@require_safe
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    context = {"controls": controls_of(request.user)}
    return render(request, "blockfall/controls/page.html", context)


@require_safe
@never_cache
def stored(request: HttpRequest) -> HttpResponse:
    """For a page that has been in the background while another tab or device made changes."""
    if not request.user.is_authenticated:
        return _log_in()
    return JsonResponse(controls_of(request.user) or {})


@require_POST
@csrf_protect
def save(request: HttpRequest) -> HttpResponse:
    """Takes a JSON object with the settings that have changed."""
    if not request.user.is_authenticated:
        return _log_in()
    try:
        changes = msgspec.json.decode(request.body, type=Change)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        return JsonResponse({"error": str(error)}, status=400)
    change_controls(Player.objects.for_user(request.user, publish=False), changes)
    return HttpResponse(status=204)


def _log_in() -> HttpResponse:
    return JsonResponse({"error": _("Log in to keep controls with an account.")}, status=403)
