"""What must hold after any faults."""

from collections import Counter

from blockfall import clock
from blockfall.matches.records import record_of
from blockfall.matches.uptime import RETURN_MS
from blockfall.models import LogEntry, Match, Outage, Report, Seat
from blockfall.models.match import Cause
from blockfall.record.verifying import Invalid, verify
from blockfall.record.writing import event_json
from blockfall.rules.events import CalledOff, Outcome, Place, Reason


def outages():
    return {(clock.to_ms(o.began_at), clock.to_ms(o.ended_at)) for o in Outage.objects.all()}


def broken_promises(tables, deployment, outages):
    logs = {match: LogEntry.objects.read(match.pk) for match in Match.objects.all()}
    for match, log in logs.items():
        for problem in _problems_of(match, log, outages):
            yield f"Match {match.pk}: {problem}"
    yield from _problems_with_what_was_heard(tables, {m.pk: log for m, log in logs.items()})
    if flags := Report.objects.filter(kind=Report.Kind.PACE).count():
        yield f"{flags} honest players were flagged for their pace"
    if stuck := Seat.objects.filter(engaged=True).count():
        yield f"{stuck} members are stuck in a match"
    rebuild = deployment.manage("rebuild_ratings", "--check", check=False)
    if rebuild.returncode:
        yield f"rebuild_ratings --check: {rebuild.stdout}{rebuild.stderr}"


def _problems_of(match, log, outages):
    def was_down(at, slack=0):
        return any(began < at <= ended + slack for began, ended in outages)

    if not match.is_finished:
        yield "never ended"
        return
    if (endings := sum(isinstance(entry, Outcome | CalledOff) for entry in log)) != 1:
        yield f"has {endings} endings"
    if isinstance(verdict := verify(record_of(match, log=log)), Invalid):
        yield verdict.error
    is_void = match.reason == Reason.VOID and match.cause != Cause.NOT_THERE
    if is_void and not was_down(clock.to_ms(match.ended_at), RETURN_MS):
        yield "is void, though the site was up"
    if match.reason == Reason.FORFEIT:
        yield "was forfeited, though both players press Ready as soon as they can"


def _problems_with_what_was_heard(tables, logs):
    for table in tables:
        for match_id, seq, event in table.heard:
            if [event_json(entry) for entry in logs[match_id][seq - 1 : seq]] != [event]:
                yield f"Match {match_id}: entry {seq} is not what a player was told"
        # A placement that went in twice would be one more than its player made.
        for seat, made in enumerate(table.placements):
            for match_id, pieces in Counter(match_id for match_id, _ in made).items():
                logged = sum(isinstance(e, Place) and e.seat == seat for e in logs[match_id])
                if logged > pieces:
                    yield f"Match {match_id}: seat {seat} made {pieces} placements, not {logged}"
