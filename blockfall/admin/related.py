"""Rows that several pages look up beside their own."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from blockfall.models import AuditEntry, Player, Report, Seat

SHOWN = 20


def case_history(
    request: HttpRequest, entries: QuerySet[AuditEntry], reports: QuerySet[Report]
) -> dict[str, Any]:
    """Context for `case_history.html`, as far as the user may see it."""
    context: dict[str, Any] = {}
    if request.user.has_perm("blockfall.view_auditentry"):
        context["entries"] = entries.select_related("actor", "player").order_by("-pk")[:SHOWN]
    if request.user.has_perm("blockfall.view_report"):
        context["reports"] = reports.select_related("reporter").order_by("-pk")[:SHOWN]
    return context


def seats_by_name(name: str) -> QuerySet[Seat]:
    """Of the player with just this name or, if there is none, of all whose names contain it."""
    players = Player.objects.named(name)
    if not players.exists():
        players = Player.objects.filter(name__icontains=name)
    return Seat.objects.filter(player__in=players)
