import re
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from blockfall import clock
from blockfall.matches.lists import prefetch_seats
from blockfall.matches.verification import fault_in
from blockfall.models import Match, Outage, Player, Seat
from blockfall.staff.admin import powers
from blockfall.staff.admin.acts import ActingAdmin
from blockfall.staff.admin.export import export_action
from blockfall.staff.admin.filters import DaysFilter, MatchStateFilter
from blockfall.staff.admin.match_log import annotated_log
from blockfall.staff.admin.read_only import page_of
from blockfall.staff.admin.related import acts_on_match, case_history, seats_by_name

MOST_VERIFIED = 50

# As the site's own pages write a match: "Match 12", "Game #12: Ada vs Bo", "Ada · Bo".
_NUMBER = re.compile(r"(?:(?:match|game|partie)\s*)?#?(\d{1,18})(?:\s*:.*)?", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(
    r"\s+(?:vs?\.?|versus|against|contre|and|-)\s+|\s*[,·]\s*", re.IGNORECASE
)


def _names_in(term: str) -> list[str]:
    if Player.objects.named(term).exists():  # A name can hold spaces on some sites.
        return [term]
    names = _BETWEEN_NAMES.split(term, maxsplit=1)
    return names if len(names) == 2 else term.split(maxsplit=1)


def _name_in_seat(number: int) -> Subquery:
    return Subquery(Seat.objects.filter(match=OuterRef("pk"), number=number).values("player__name"))


@admin.register(Match)
class MatchAdmin(ActingAdmin):
    list_display = ("__str__", "players", "ending", "counts", "created_at")
    list_filter = (MatchStateFilter, DaysFilter, "reason", "cause", "rated", "annulled")
    lookups = (
        *("state", *DaysFilter.PARAMETERS, "seats__player"),
        *("reason__exact", "cause__exact", "rated__exact", "annulled__exact"),
    )
    search_fields = ("id",)  # Only shows the box: see `get_search_results`.
    search_help_text = _("A player's name, two names (“Ada vs Bo”), or a number (“Match 12”).")
    ordering = ("-id",)
    change_form_template = "blockfall/admin/match.html"
    fields = ("ending", "counts", "created_at", "started_at", "ended_at", "commitment", "secret")
    acts = powers.ON_MATCHES
    actions = (
        "verify",
        export_action(
            {"match": "pk", "seat 0": _name_in_seat(0), "seat 1": _name_in_seat(1)}
            | {name: name for name in ("winner", "reason", "rated", "annulled")}
            | {name: name for name in ("created_at", "ended_at", "duration_ms", "cause")}
        ),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return Match.objects.order_by("-id").prefetch_related(prefetch_seats())

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Match], search_term: str
    ) -> tuple[QuerySet[Match], bool]:
        term = search_term.strip()
        if not term:
            return queryset, False
        names = _names_in(term)
        found = Q(*(Q(pk__in=seats_by_name(name).values("match_id")) for name in names))
        if number := _NUMBER.fullmatch(term):
            found |= Q(pk=int(number[1]))
        return queryset.filter(found), False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.verify_view)
        return [path("<int:pk>/verify/", view, name="blockfall_match_verify"), *super().get_urls()]

    def page_context(self, request: HttpRequest, obj: Match) -> dict[str, Any]:
        log = annotated_log(obj)
        during = Q(ended_at__gte=obj.created_at, began_at__lte=obj.ended_at or clock.now())
        sides = [(s, log.stacks[s.number], log.missed_deadlines(s.number)) for s in obj.seats.all()]
        return {
            **super().page_context(request, obj),
            **case_history(request, acts_on_match(obj), obj.reports.all()),
            "sides": sides,
            "log": log,
            "outages": Outage.objects.filter(during).order_by("began_at"),
        }

    def describe(self, obj: Match) -> str:
        return format_html(
            str(_("{match}: {players} ({ending})")),
            match=obj,
            players=self.players(obj),
            ending=self.ending(obj),
        )

    @admin.display(description=_("players (winner in bold)"))
    def players(self, match: Match) -> str:
        names = ((("b" if s.score == 1 else "span"), s.player) for s in match.seats.all())
        return format_html_join(" · ", "<{0}><bdi>{1}</bdi></{0}>", names)

    @admin.display(description=_("ending"), ordering="reason")
    def ending(self, match: Match) -> Any:
        if match.is_finished:
            return match.ending
        return _("live") if match.started_at else _("waiting for Ready")

    @admin.display(description=_("rated"))
    def counts(self, match: Match) -> Any:
        if match.annulled:
            return _("annulled")
        return _("rated") if match.rated else _("unrated")

    @admin.display(description=_("seed"))
    def secret(self, match: Match) -> Any:
        return match.seed if match.is_finished else _("Hidden until the game ends.")

    @method_decorator(require_POST)
    def verify_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        match = get_object_or_404(Match, pk=pk)
        self.verify(request, Match.objects.filter(pk=pk))
        return HttpResponseRedirect(page_of(match))

    @admin.action(description=_("Verify again"), permissions=["view"])
    def verify(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        if matches.count() > MOST_VERIFIED:
            self.message_user(request, _("Choose at most %d at a time.") % MOST_VERIFIED, "error")
            return
        valid = []
        for match in matches:
            if not match.is_finished:
                self.message_user(request, _("%s is not over yet.") % match, "warning")
            elif fault := fault_in(match):
                words = _("%(match)s is not valid. %(fault)s") % {"match": match, "fault": fault}
                self.message_user(request, words, "error")
            else:
                valid.append(str(match))
        if valid:
            verdict = _("Valid: %s. The seed and the log lead to the stored result.")
            self.message_user(request, verdict % ", ".join(valid), "success")
