from django.contrib.auth.decorators import login_required
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_POST, require_safe

from blockfall.lobby import offers, usual_times
from blockfall.models import Player

TIMES_KEPT_SECONDS = 600


@require_POST
@csrf_protect
@login_required
def hide(request: HttpRequest) -> HttpResponse:
    player = Player.objects.for_user(request.user, publish=False)
    player.hides_presence = request.POST.get("hidden") != "false"
    player.save(update_fields=["hides_presence"])
    offers.announce()
    return redirect("blockfall:lobby")


@require_safe
@cache_control(private=True, max_age=TIMES_KEPT_SECONDS)
def times(request: HttpRequest) -> HttpResponse:
    key = "blockfall.usual_times"
    # A site with too few games to say is also quick to ask.
    if not (slots := cache.get(key)) and (slots := usual_times.slots_with_play()):
        cache.set(key, slots, TIMES_KEPT_SECONDS)
    return JsonResponse({"slots": slots})
