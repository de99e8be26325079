from typing import Any

from django.contrib import admin
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from blockfall import clock
from blockfall.admin.match_log import annotated_log
from blockfall.admin.read_only import ReadOnlyAdmin
from blockfall.models import Match, Outage, Seat


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    list_display = ("id", "players", "reason", "rated", "annulled", "created_at")
    list_filter = ("reason", "rated", "annulled")
    lookups = ("reason__exact", "rated__exact", "annulled__exact")
    search_fields = ("seats__player__name",)
    ordering = ("-id",)
    change_form_template = "blockfall/admin/match.html"
    fields = ("reason", "rated", "created_at", "started_at", "ended_at", "commitment", "shown_seed")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        seats = Seat.objects.select_related("player", "rating_change")
        return Match.objects.order_by("-id").prefetch_related(Prefetch("seats", seats))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields

    @admin.display(description=_("players"))
    def players(self, match: Match) -> str:
        return format_html_join(" · ", "<bdi>{}</bdi>", ([s.player] for s in match.seats.all()))

    @admin.display(description=_("seed"))
    def shown_seed(self, match: Match) -> str:
        return match.seed if match.is_finished else str(_("Hidden until the game ends."))

    def page_context(self, request: HttpRequest, match: Match) -> dict[str, Any]:
        log = annotated_log(match)
        during = Q(ended_at__gte=match.created_at, began_at__lte=match.ended_at or clock.now())
        return {
            "sides": [
                (seat, log.stacks[seat.number], log.missed_deadlines(seat.number))
                for seat in match.seats.all()
            ],
            "log": log,
            "outages": Outage.objects.filter(during).order_by("began_at"),
        }
