"""Holds the runs that compete on a table to the duel's limits on pace and engine use."""

import logging
from collections.abc import Sequence
from subprocess import CalledProcessError
from typing import Any, NamedTuple

from django.db import transaction

from blockfall.engine.analysis import engine_use
from blockfall.models import Report, Run
from blockfall.models.run import RunKind
from blockfall.scoring import fair_play
from blockfall.staff import accuracy_process
from blockfall.staff.screening import BATCH, MOST_EVIDENCE, MOST_STEADY

logger = logging.getLogger(__name__)


class Finding(NamedTuple):
    kind: Report.Kind
    run: Run
    evidence: list[dict[str, Any]]


def screen() -> None:
    """Screen the next batch. Each run is screened once, however often or late this runs."""
    batch = list(Run.objects.filter(is_screened=False).order_by("pk")[:BATCH])
    if not batch:
        return
    competing = [run for run in batch if run.kind != RunKind.RACE and not run.is_struck]
    steady = [run for run in competing if (rhythm := _rhythm(run)) and rhythm.is_steady]
    if len(steady) > MOST_STEADY:
        batch = batch[: batch.index(steady[MOST_STEADY])]
    findings = [finding for run in competing if run in batch and (finding := _pace(run))]
    # A player's latest steady run looks back over their others.
    latest = {run.player_id: run for run in steady[:MOST_STEADY]}
    findings += [finding for run in latest.values() if (finding := _engine_use(run))]
    with transaction.atomic():
        waiting = Run.objects.filter(pk__in=[run.pk for run in batch], is_screened=False)
        mine = set(waiting.select_for_update().order_by("pk").values_list("pk", flat=True))
        waiting.update(is_screened=True)
        for finding in findings:
            if finding.run.pk in mine:
                _flag(finding)


def _times(run: Run) -> list[int]:
    return [event["t"] for event in run.log if event["type"] == "place"]


def _rhythm(run: Run) -> engine_use.Rhythm | None:
    return engine_use.rhythm_of(_times(run))


def _pace(run: Run) -> Finding | None:
    if not (stretch := fair_play.inhuman_run(_times(run))):
        return None
    evidence = {"run": run.pk, "pace": round(stretch.pieces_a_second, 1), **stretch._asdict()}
    return Finding(Report.Kind.RUN_PACE, run, [evidence])


def _engine_use(newest: Run) -> Finding | None:
    flags = Report.objects.filter(kind=Report.Kind.RUN_ENGINE, suspect=newest.player_id)
    # What staff have looked at and closed does not count a second time.
    closed = flags.filter(closed_by__isnull=False)
    judged = max((each["run"] for flag in closed for each in flag.evidence), default=0)
    own = Run.objects.counting().filter(player=newest.player_id, pk__range=(judged + 1, newest.pk))
    latest = list(own.exclude(kind=RunKind.RACE).order_by("-pk")[: engine_use.LATEST_GAMES])[::-1]
    rhythms = [_rhythm(run) for run in latest]
    steady = {latest[n]: rhythm for n in engine_use.steady_run(rhythms) if (rhythm := rhythms[n])}
    if not steady:
        return None
    known = {each["run"]: each["accuracy"] for flag in flags.waiting() for each in flag.evidence}
    try:
        known |= _accuracies([run for run in steady if run.pk not in known])
    except (OSError, CalledProcessError):
        logger.exception("Accuracy could not be measured")  # The next run looks back over these.
        return None
    figures = [(rhythm.pieces, known[run.pk]) for run, rhythm in steady.items()]
    if engine_use.overall_accuracy(figures) < engine_use.LEAST_ACCURACY:
        return None
    evidence = [
        {"run": run.pk, "accuracy": known[run.pk], **rhythm._asdict()}
        for run, rhythm in steady.items()
    ]
    return Finding(Report.Kind.RUN_ENGINE, newest, evidence)


def _accuracies(runs: Sequence[Run]) -> dict[int, float]:
    measured = accuracy_process.measure([(run.record(), 0) for run in runs])
    return dict(zip([run.pk for run in runs], measured, strict=True))


def _flag(finding: Finding) -> None:
    """More of the same goes into the flag that is waiting, so one offender is one case."""
    kind, run, evidence = finding
    waiting = Report.objects.waiting().select_for_update().filter(kind=kind, suspect=run.player_id)
    flag = waiting.first() or Report(kind=kind, run=run, suspect_id=run.player_id)
    by_run = {each["run"]: each for each in [*flag.evidence, *evidence]}
    flag.evidence = [by_run[pk] for pk in sorted(by_run)][-MOST_EVIDENCE:]
    flag.save()
    Run.objects.filter(pk__in=by_run).update(due_at=None)  # The sweep leaves evidence alone.
