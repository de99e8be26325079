from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_POST, require_safe

from blockfall.guests import sessions
from blockfall.lobby import invites


@require_safe
@never_cache
def status(request: HttpRequest, code: str) -> HttpResponse:
    """For a guest, who cannot challenge the sender and so waits for them."""
    found = invites.read(code)
    return JsonResponse({"open": bool(found and found.open_offer)})


@require_POST
@csrf_protect
def become_guest(request: HttpRequest, code: str) -> HttpResponse:
    """The page that follows accepts, as a member's does: on a socket, which can be called."""
    found = invites.read(code)
    if found and found.open_offer and not found.rated and not request.user.is_authenticated:
        try:
            sessions.admit(request)
        except sessions.NoGuestError as error:
            messages.error(request, str(error))
    return redirect("blockfall:invitation", code)
