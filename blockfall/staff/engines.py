"""Reads players' latest games for `blockfall.engine.analysis.engine_use` to judge."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from subprocess import CalledProcessError
from typing import Any

from blockfall.engine.analysis import engine_use
from blockfall.engine.analysis.engine_use import Rhythm
from blockfall.matches.records import record_of
from blockfall.models import LogEntry, Match, Report, Seat
from blockfall.models.log_entry import Kind
from blockfall.staff import accuracy_process

logger = logging.getLogger(__name__)

Side = tuple[int, int]  # A match's id, and a seat in it.
Times = dict[Side, list[int]]
Rhythms = dict[Side, Rhythm | None]


def placement_times(match_ids: Collection[int]) -> Times:
    times: Times = defaultdict(list)
    placements = LogEntry.objects.filter(match__in=match_ids, kind=Kind.PLACE)
    for match_id, seat, t in placements.order_by("match", "seq").values_list("match", "seat", "t"):
        times[match_id, seat or 0].append(t)
    return times


def engine_runs(
    games: Sequence[Match], rhythms: Rhythms
) -> Iterator[tuple[Match, int, list[dict[str, Any]]]]:
    """Each game that ends a run beyond people's play, with the player's id and the evidence."""
    runs = [
        (match, seat.player_id, run)
        for match in games
        for seat in match.seats.all()
        if (run := _steady_run(seat, rhythms))
    ]
    if not runs:
        return
    try:
        accuracies = _accuracies(runs)
    except (OSError, CalledProcessError):
        # The other flags must not wait for this. A player's next game looks back over these.
        logger.exception("Accuracy could not be measured")
        return
    for match, player_id, run in runs:
        figures = [(rhythm.pieces, accuracies[side]) for side, rhythm in run.items()]
        if engine_use.overall_accuracy(figures) >= engine_use.LEAST_ACCURACY:
            evidence = [
                {"match": side[0], "seat": side[1], "accuracy": accuracies[side], **each._asdict()}
                for side, each in run.items()
            ]
            yield match, player_id, evidence


def _steady_run(seat: Seat, rhythms: Rhythms) -> dict[Side, Rhythm]:
    """It adds the earlier games that it reads to `rhythms`."""
    newest = rhythms.get((seat.match_id, seat.number))
    if not (newest and newest.is_steady):
        return {}
    # What staff have looked at and closed does not count a second time.
    closed = Report.objects.filter(
        kind=Report.Kind.ENGINE, suspect_id=seat.player_id, closed_by__isnull=False
    )
    judged = max((game["match"] for flag in closed for game in flag.evidence), default=0)
    own = Seat.objects.filter(
        player=seat.player_id,
        match__id__range=(judged + 1, seat.match_id),
        match__in=Match.objects.counting_for_ratings(),
        pieces__gte=engine_use.LEAST_PIECES,
    )
    latest = own.order_by("-match_id").values_list("match", "number")[: engine_use.LATEST_GAMES]
    sides = sorted(latest)
    unread = [side for side in sides if side not in rhythms]
    times = placement_times([match_id for match_id, _ in unread])
    rhythms.update({side: engine_use.rhythm_of(times[side]) for side in unread})
    run = [sides[index] for index in engine_use.steady_run([rhythms[side] for side in sides])]
    return {side: rhythm for side in run if (rhythm := rhythms[side])}


def _accuracies(runs: Sequence[tuple[Match, int, Mapping[Side, Rhythm]]]) -> dict[Side, float]:
    suspects = {player_id for _, player_id, _ in runs}
    waiting = Report.objects.waiting().filter(kind=Report.Kind.ENGINE, suspect__in=suspects)
    known = {
        (game["match"], game["seat"]): game["accuracy"]
        for flag in waiting
        for game in flag.evidence
    }
    wanted = sorted({side for _, _, run in runs for side in run} - known.keys())
    matches = Match.objects.in_bulk({match_id for match_id, _ in wanted})
    measured = accuracy_process.measure([(record_of(matches[pk]), seat) for pk, seat in wanted])
    return known | dict(zip(wanted, measured, strict=True))
