from http import HTTPStatus

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_http_methods, require_safe

from blockfall.guests.sessions import player_of
from blockfall.matches.lists import seats_of
from blockfall.models import Match, Review
from blockfall.review import asking
from blockfall.review.panel import panel_of


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@csrf_protect
def review(request: HttpRequest, match_id: int) -> HttpResponse:
    """Leads to the game's replay, which shows its review. A POST first asks for one."""
    match = get_object_or_404(Match, pk=match_id)
    if request.method == "POST":
        if player := player_of(request):
            try:
                asking.ask(match, player)
            except asking.NotReviewableError as error:
                return _refusal(request, match, error, HTTPStatus.CONFLICT)
            except asking.TooManyReviewsError as error:
                return _refusal(request, match, error, HTTPStatus.TOO_MANY_REQUESTS)
        elif not Review.objects.filter(match=match).exists():
            return redirect_to_login(match.get_absolute_url())
    return redirect(match)


@require_safe
@never_cache
def panel(request: HttpRequest, match_id: int) -> HttpResponse:
    """For a replay that is waiting for its review."""
    match = get_object_or_404(Match.objects.finished(), pk=match_id)
    return render(request, "blockfall/review/panel.html", panel_of(request, match, seats_of(match)))


def _refusal(request: HttpRequest, match: Match, error: Exception, status: int) -> HttpResponse:
    context = {"match": match, "problem": str(error)}
    return render(request, "blockfall/review/refused.html", context, status=status)
