from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_http_methods

from blockfall.conf import config
from blockfall.models import Match, Player, Report
from blockfall.models.report import TEXT_LENGTH
from blockfall.staff import reports
from blockfall.staff.fields import TextAreaField


class ReportForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What went wrong?"),
        choices=[(kind.value, kind.label) for kind in Report.MEMBERS_KINDS],
        widget=forms.RadioSelect,
    )
    suspect = forms.ChoiceField(label=_("Whom is it about?"), required=False)
    text = TextAreaField(
        label=_("What happened?"),
        max_length=TEXT_LENGTH,
        help_text=_("Say when in the game it was, if you can. Only staff read this."),
        widget=forms.Textarea(attrs={"rows": 5}),
    )

    def __init__(self, data: Any, others: Sequence[Player]) -> None:
        """`others` are the game's players but for the reporter."""
        super().__init__(data)
        self._others = {str(player.pk): player for player in others}
        if len(others) == 1:
            del self.fields["suspect"]
        else:
            names = [(pk, player.name) for pk, player in self._others.items()]
            field: Any = self.fields["suspect"]
            field.choices = [("", _("Both, or neither")), *names]

    def chosen_suspect(self) -> Player | None:
        if self.cleaned_data["kind"] == Report.Kind.SERVER:
            return None
        return self._others.get(self.cleaned_data.get("suspect", next(iter(self._others))))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
@csrf_protect
def report(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match, pk=match_id)
    reporter = Player.objects.for_user(request.user, publish=False)
    players = [seat.player for seat in match.seats.select_related("player")]
    others = [player for player in players if player != reporter]
    form, status = ReportForm(request.POST if request.method == "POST" else None, others), 200
    if form.is_valid():
        kind, text = form.cleaned_data["kind"], form.cleaned_data["text"]
        try:
            reports.file(reporter, match, kind, text, form.chosen_suspect())
            return redirect("blockfall:report", match.pk)
        except reports.TooManyReportsError:
            words = _("You have reached the limit of reports a day (%d). Try again tomorrow.")
            form.add_error(None, words % config().REPORTS_A_DAY)
            status = 429
    made = list(
        reporter.reports_made.filter(match=match).select_related("closed_by").order_by("pk")
    )
    context = {"match": match, "players": players, "form": form, "reports": made}
    context["filed"] = made[-1] if made and not form.is_bound else None
    return render(request, "blockfall/staff/report.html", context, status=status)
