"""Puts reviews on the replay and the profile."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.template import RequestContext

from blockfall.models import Match, Player, Seat
from blockfall.review import trends
from blockfall.review.panel import panel_of

register = template.Library()


@register.inclusion_tag("blockfall/review/panel.html", takes_context=True)
def review_panel(context: RequestContext, match: Match, seats: Sequence[Seat]) -> dict[str, Any]:
    return panel_of(context.request, match, seats)


@register.inclusion_tag("blockfall/review/trends.html", takes_context=True)
def review_trends(context: RequestContext, player: Player) -> dict[str, Any]:
    # The computer is in too many games to look through for a page.
    games = [] if player.kind == Player.Kind.COMPUTER else trends.reviewed_games(player)
    return {"games": games, "trends": trends.trends_of(games), "is_own": context.get("is_own")}
