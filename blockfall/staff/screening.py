"""Looks through finished rated games for signs of unfair play, and puts flags in the queue."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import takewhile
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q

from blockfall import clock
from blockfall.engine.analysis.engine_use import rhythm_of
from blockfall.ladder.ratings import result_of
from blockfall.models import Match, Report, Screening, Seat
from blockfall.models.match import MatchQuerySet
from blockfall.models.upkeep import ONLY_ROW
from blockfall.rules.events import other
from blockfall.scoring import fair_play
from blockfall.scoring.farming import NEW_UP_TO
from blockfall.staff.engines import Times, engine_runs, placement_times
from blockfall.staff.farms import farm_of, withdraw_cleared

BATCH = 200
# A batch ends early at this many steady players' games. Measuring one can take seconds, and
# deliveries, which expire, wait for the same worker.
MOST_STEADY = 5
# A younger match may have an elder whose transaction has not committed yet.
SETTLED_AFTER = timedelta(seconds=5)
RUN_WITHIN = timedelta(days=7)
MOST_EVIDENCE = 50


class Finding(NamedTuple):
    kind: Report.Kind
    match: Match
    suspect_id: int
    evidence: list[dict[str, Any]]


def screen() -> None:
    """Screen the next batch. Each game is screened once, however often or late this runs."""
    place, _ = Screening.objects.get_or_create(pk=ONLY_ROW)
    settled = clock.now() - SETTLED_AFTER
    newer = Match.objects.filter(pk__gt=place.reached).order_by("pk")
    made = takewhile(lambda row: row[1] <= settled, newer.values_list("pk", "created_at")[:BATCH])
    ids = [*place.unfinished, *(pk for pk, _ in made)]
    batch = Match.objects.filter(pk__in=ids)
    unfinished = sorted(batch.unfinished().values_list("pk", flat=True))
    reached = max([place.reached, *ids])
    if (reached, unfinished) == (place.reached, place.unfinished):
        return
    counting = batch.exclude(pk__in=unfinished).counting_for_ratings()
    games = list(counting.prefetch_related("seats__player"))
    times = placement_times([match.pk for match in games])
    rhythms = {side: rhythm_of(each) for side, each in times.items()}
    steady = sorted(pk for (pk, _), rhythm in rhythms.items() if rhythm and rhythm.is_steady)
    if len(steady) > MOST_STEADY:
        put_off = steady[MOST_STEADY]
        games = [match for match in games if match.pk < put_off]
        reached = max(place.reached, put_off - 1)
        unfinished = [pk for pk in unfinished if pk < put_off]
        unfinished += [pk for pk in place.unfinished if pk >= put_off]
    findings = [*_paces(games, times), *filter(None, map(_run, games)), *_farms(games)]
    findings += [Finding(Report.Kind.ENGINE, *run) for run in engine_runs(games, rhythms)]
    with transaction.atomic():
        now_at = Screening.objects.select_for_update().get(pk=ONLY_ROW)
        if (now_at.reached, now_at.unfinished) == (place.reached, place.unfinished):
            Screening.objects.update(reached=reached, unfinished=unfinished)
            for finding in findings:
                _flag(finding)
    withdraw_cleared({seat.player_id for match in games for seat in match.seats.all()})


def _paces(games: Sequence[Match], times: Times) -> Iterator[Finding]:
    for match in games:
        for seat in match.seats.all():
            if stretch := fair_play.inhuman_stretch(
                times[match.pk, seat.number], abs(match.shift_ms)
            ):
                pace = round(stretch.pieces_a_second, 1)
                evidence = {"match": match.pk, "pace": pace, **stretch._asdict()}
                yield Finding(Report.Kind.PACE, match, seat.player_id, [evidence])


def _run(match: Match) -> Finding | None:
    if match.winner is None or not _ending(match).is_instant:
        return None
    together = _between_players_of(match).counting_for_ratings()
    recent = together.filter(pk__lte=match.pk, created_at__gte=match.created_at - RUN_WITHIN)
    # What staff have looked at and closed does not count a second time.
    closed = Report.objects.filter(
        kind=Report.Kind.QUICK_LOSSES, match__in=_between_players_of(match), closed_by__isnull=False
    )
    judged = max((game["match"] for flag in closed for game in flag.evidence), default=0)
    latest = recent.filter(pk__gt=judged).reverse().prefetch_related("seats")[: fair_play.RUN_AMONG]
    run = fair_play.run_of_instant_losses([_ending(game) for game in reversed(list(latest))])
    if not run:
        return None
    winner = match.seats.all()[match.winner].player_id
    return Finding(Report.Kind.QUICK_LOSSES, match, winner, [ending._asdict() for ending in run])


def _farms(games: Sequence[Match]) -> Iterator[Finding]:
    for match in games:
        if match.winner is None:
            continue
        seats = list(match.seats.all())
        winner, loser = seats[match.winner].player_id, seats[other(match.winner)].player
        could_be = loser.rated_games <= NEW_UP_TO or result_of(match, seats).is_thrown
        if could_be and (farm := farm_of(winner, match.pk)):
            yield Finding(Report.Kind.FARMING, match, winner, [gain._asdict() for gain in farm])


def _is_flagged_as_a_pair(finding: Finding) -> bool:
    """Whether a farm is only two players, whose instant losses have a flag of their own."""
    together = _between_players_of(finding.match)
    ids = [game["match"] for game in finding.evidence]
    flags = Report.objects.filter(kind=Report.Kind.QUICK_LOSSES, match__in=together)
    covered = flags.filter(Q(closed_by=None) | Q(match__gte=ids[0]))
    return covered.exists() and together.filter(pk__in=ids).count() == len(ids)


def _ending(match: Match) -> fair_play.Ending:
    pieces = min(seat.pieces for seat in match.seats.all() if seat.number != match.winner)
    return fair_play.Ending(match.pk, match.reason, match.duration_ms, pieces)


def _between_players_of(match: Match) -> MatchQuerySet:
    matches = Match.objects.all()
    for seat in match.seats.all():
        matches = matches.filter(pk__in=Seat.objects.filter(player=seat.player_id).values("match"))
    return matches


def _flag(finding: Finding) -> None:
    """More of the same goes into the flag that is waiting, so one offender is one case."""
    kind, match, suspect_id, evidence = finding
    if kind == Report.Kind.FARMING and _is_flagged_as_a_pair(finding):
        return
    waiting = Report.objects.waiting().select_for_update().filter(kind=kind)
    if kind == Report.Kind.QUICK_LOSSES:
        flag = waiting.filter(match__in=_between_players_of(match)).first()
    else:
        flag = waiting.filter(suspect_id=suspect_id).first()
    flag = flag or Report(kind=kind, match=match, suspect_id=suspect_id)
    by_match = {game["match"]: game for game in [*flag.evidence, *evidence]}
    flag.evidence = [by_match[pk] for pk in sorted(by_match)][-MOST_EVIDENCE:]
    flag.save()
