"""The drills' pages, and members' best times. js/practice/drills.js has the drills themselves."""

from http import HTTPStatus

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_POST, require_safe

from blockfall import clock
from blockfall.controls.storage import controls_of
from blockfall.models import PersonalBest, Player
from blockfall.models.practice import Drill
from blockfall.practice.forms import BestForm


def with_bests(player: Player | None) -> dict[Drill, PersonalBest | None]:
    bests = {best.drill: best for best in player.personal_bests.all()} if player else {}
    return {drill: bests.get(drill) for drill in Drill}


@require_safe
@never_cache
def page(request: HttpRequest, drill: str) -> HttpResponse:
    chosen, player = _named(drill), Player.objects.signed_in(request.user)
    context = {
        "drill": chosen,
        "player": player,
        "best": with_bests(player)[chosen],
        "controls": controls_of(request.user),
    }
    return render(request, "blockfall/practice/drill.html", context)


@require_POST
@csrf_protect
def save_best(request: HttpRequest, drill: str) -> HttpResponse:
    """Keeps the time if it is the member's best, and answers with whichever is."""
    chosen, player = _named(drill), Player.objects.signed_in(request.user)
    if player is None:
        problem = _("Log in to keep best times with an account.")
        return JsonResponse({"error": problem}, status=HTTPStatus.FORBIDDEN)
    form = BestForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"error": form.errors["ms"][0]}, status=HTTPStatus.BAD_REQUEST)
    ms = form.cleaned_data["ms"]
    best = player.personal_bests.get_or_create(drill=chosen, defaults={"ms": ms})[0]
    PersonalBest.objects.filter(pk=best.pk, ms__gt=ms).update(ms=ms, set_at=clock.now())
    return JsonResponse({"ms": min(ms, best.ms)})


def _named(drill: str) -> Drill:
    if drill not in Drill.values:
        raise Http404
    return Drill(drill)
