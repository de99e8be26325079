from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from blockfall.ladder import ranking
from blockfall.models import Player
from blockfall.paging import page_number, page_of

PLAYERS_A_PAGE = 50
PROVISIONAL_BESIDE = 10


def page_with(rank: int) -> int:
    """The number of the leaderboard's page that shows this rank."""
    return (rank - 1) // PLAYERS_A_PAGE + 1


@require_safe
@never_cache
def leaderboard(request: HttpRequest) -> HttpResponse:
    viewer, number = Player.objects.signed_in(request.user), page_number(request.GET.get("page"))
    rank = viewer and ranking.rank_of(viewer)
    context = {
        "page": page_of(ranking.settled(), number, PLAYERS_A_PAGE),
        "provisional": page_of(ranking.provisional(), 1, PROVISIONAL_BESIDE),
        "viewer": viewer,
        "rank": rank,
        "rank_page": rank and page_with(rank),
    }
    return render(request, "blockfall/players/leaderboard.html", context)


@require_safe
@never_cache
def provisional(request: HttpRequest) -> HttpResponse:
    page = page_of(ranking.provisional(), page_number(request.GET.get("page")), PLAYERS_A_PAGE)
    context = {"page": page, "viewer": Player.objects.signed_in(request.user)}
    return render(request, "blockfall/players/provisional.html", context)
