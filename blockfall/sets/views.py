from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_POST, require_safe

from blockfall.guests.sessions import guest_of
from blockfall.models import MatchSet, Player
from blockfall.sets import progress, scores


@require_safe
@never_cache
def match_set(request: HttpRequest, set_id: int) -> HttpResponse:
    board = scores.scoreboard(get_object_or_404(MatchSet, pk=set_id))
    context = {"set_board": board, "is_own": _viewer(request) in board.players}
    return render(request, "blockfall/sets/set.html", context)


@require_POST
@csrf_protect
def concede(request: HttpRequest, set_id: int) -> HttpResponse:
    found, viewer = get_object_or_404(MatchSet, pk=set_id), _viewer(request)
    if not found.ended_at and not (viewer and progress.concede(found, viewer)):
        messages.error(request, _("Only its players can concede a set, and only between games."))
    return redirect(found)


def _viewer(request: HttpRequest) -> Player | None:
    return Player.objects.signed_in(request.user) or guest_of(request)
