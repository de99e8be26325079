from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from blockfall.controls.storage import controls_of
from blockfall.matches.lists import seats_of
from blockfall.tv import featuring


@require_safe
@never_cache
def tv(request: HttpRequest) -> HttpResponse:
    return render(request, "blockfall/tv/tv.html", {"controls": controls_of(request.user)})


@require_safe
@never_cache
def programme(request: HttpRequest) -> HttpResponse:
    """The page asks for this while it shows no live game."""
    if match := featuring.best_live_game():
        names = [seat.player.name for seat in seats_of(match)]
        return JsonResponse({"featured": {"match": match.pk, "names": names}, "replays": []})
    return JsonResponse({"featured": None, "replays": featuring.recent_replays()})
