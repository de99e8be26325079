"""What must hold after any faults."""

from collections import Counter

from blockfall import clock
from blockfall.matches.records import record_of
from blockfall.models import LogEntry, Match, Outage, Report, Seat
from blockfall.models.match import Cause
from blockfall.record.verifying import Invalid, verify
from blockfall.record.writing import event_json
from blockfall.rules.events import CalledOff, Outcome, Place, Reason

# As docs/stalls.md has them. A player measures the wait from their last answer, a moment earlier.
RETURN_MS = 7000
WAIT_FOR_LOST_SECONDS = 30


def recorded_outages():
    return {(clock.to_ms(o.began_at), clock.to_ms(o.ended_at)) for o in Outage.objects.all()}


def broken_promises(tables, deployment, outages, deserted):
    """Given the outages in which every web process was dead.

    `deserted` has the ids of the games that never had a player. Any outage may void those.
    """
    every_outage = recorded_outages() | outages
    waits = [each for table in tables for each in table.longest_waits.items()]
    waited_for = {match_id for match_id, seconds in waits if seconds >= WAIT_FOR_LOST_SECONDS}
    logs = {match: LogEntry.objects.read(match.pk) for match in Match.objects.all()}
    for match, log in logs.items():
        for problem in _problems_of(match, log):
            yield f"Match {match.pk}: {problem}"
        excuses = every_outage if match.pk in deserted else outages
        if _is_void(match) and match.pk not in waited_for and not _ended_in(match, excuses):
            yield f"Match {match.pk}: is void, though the site could hear its players"
            print(_story_of(match, log), sorted(outages), flush=True)
    yield from _problems_with_what_was_heard(tables, {m.pk: log for m, log in logs.items()})
    if flags := Report.objects.filter(kind=Report.Kind.PACE).count():
        yield f"{flags} honest players were flagged for their pace"
    if stuck := Seat.objects.filter(engaged=True).count():
        yield f"{stuck} members are stuck in a match"
    rebuild = deployment.manage("rebuild_ratings", "--check", check=False)
    if rebuild.returncode:
        yield f"rebuild_ratings --check: {rebuild.stdout}{rebuild.stderr}"


def _story_of(match, log):
    facts = ("source", "cause", "created_at", "started_at", "ended_at", "shift_ms")
    seats = list(match.seats.values_list("socket", "heard_at", "quiet_since"))
    return {name: str(getattr(match, name)) for name in facts}, seats, len(log), log[-3:]


def _is_void(match):
    return match.reason == Reason.VOID and match.cause != Cause.NOT_THERE


def _ended_in(match, outages):
    at = clock.to_ms(match.ended_at)
    return any(began < at <= ended + RETURN_MS for began, ended in outages)


def _problems_of(match, log):
    if not match.is_finished:
        yield "never ended"
        return
    if (endings := sum(isinstance(entry, Outcome | CalledOff) for entry in log)) != 1:
        yield f"has {endings} endings"
    if isinstance(verdict := verify(record_of(match, log=log)), Invalid):
        yield verdict.error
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
