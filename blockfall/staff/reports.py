"""Members' reports, and the closing of any case in the queue."""

from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from blockfall import clock, metrics
from blockfall.conf import config
from blockfall.models import Match, Player, Report
from blockfall.models.audit_entry import Action
from blockfall.staff.moderation import Decision, RefusedError


class TooManyReportsError(Exception):
    pass


@transaction.atomic
def file(reporter: Player, match: Match, kind: str, text: str, suspect: Player | None) -> Report:
    """The very same report again, as from a double click, gives the first."""
    Player.objects.lock(reporter.pk)
    same = reporter.reports_made.filter(match=match, kind=kind, text=text, suspect=suspect)
    if earlier := same.first():
        return earlier
    today = reporter.reports_made.filter(created_at__gt=clock.now() - timedelta(days=1))
    if today.count() >= config().REPORTS_A_DAY:
        metrics.LIMITS_HIT.labels("REPORTS_A_DAY").inc()
        raise TooManyReportsError
    return reporter.reports_made.create(match=match, kind=kind, text=text, suspect=suspect)


@transaction.atomic
def close(report: Report, decision: Decision) -> None:
    report = Report.objects.select_for_update().get(pk=report.pk)
    if not report.is_open:
        raise RefusedError(_("It is closed already."))
    tell = [report.reporter_id] if report.reporter_id else []
    report.closed_by = decision.record(Action.CLOSE_REPORT, tell, match_id=report.match_id)
    report.save(update_fields=["closed_by"])
