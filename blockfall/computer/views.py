from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_POST

from blockfall.bots.strengths import STRENGTHS
from blockfall.computer import seating
from blockfall.matches import making
from blockfall.models import Player


@require_POST
@csrf_protect
def play(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(reverse("blockfall:lobby"))
    player = Player.objects.for_user(request.user, publish=False)
    strength = request.POST.get("strength") or seating.last_strength(player)
    if strength not in STRENGTHS:
        messages.error(request, _("Choose one of the computer's strengths."))
        return redirect("blockfall:lobby")
    try:
        return redirect(seating.start(player, strength))
    except making.CannotPlayError as error:
        # A double click, or a second tab, belongs in the game that the first one started.
        if match := making.current_match(player):
            return redirect(match)
        messages.error(request, _explained(error))
        return redirect("blockfall:lobby")


def _explained(error: making.CannotPlayError) -> str:
    if not error.link:
        return str(error)
    return format_html('{} <a href="{}">{}</a>', str(error), error.link, error.link_text)
