"""Plain lists of what has happened."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from blockfall.admin.read_only import ReadOnlyAdmin, link_to
from blockfall.models import Outage, RatingChange


@admin.register(RatingChange)
class RatingChangeAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "points", "player", "match")
    list_select_related = ("seat__player", "seat__match")
    lookups = ("seat__player",)
    ordering = ("-seat_id",)

    @admin.display(description=_("change"))
    def points(self, change: RatingChange) -> str:
        return f"{change.difference:+d}"

    @admin.display(description=_("player"))
    def player(self, change: RatingChange) -> str | None:
        return link_to(change.seat.player)

    @admin.display(description=_("match"))
    def match(self, change: RatingChange) -> str | None:
        return link_to(change.seat.match)


@admin.register(Outage)
class OutageAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "began_at", "ended_at")
    ordering = ("-ended_at",)
