from typing import Any

from celery import current_app, shared_task
from celery.signals import worker_init

from blockfall import timeouts
from blockfall.ladder.rebuild import queueing
from blockfall.matches import sweeping
from blockfall.staff import screening


@worker_init.connect
def _enforce_timeouts(**kwargs: Any) -> None:
    timeouts.enforce()


@shared_task(name="blockfall.sweep", ignore_result=True)
def sweep() -> None:
    sweeping.sweep()


@shared_task(name="blockfall.screen", ignore_result=True)
def screen() -> None:
    screening.screen()


@shared_task(name="blockfall.queue_rebuild", ignore_result=True)
def queue_rebuild() -> None:
    if queueing.is_due():
        rebuild_ratings.apply_async(expires=queueing.LEASE.total_seconds())


@shared_task(name="blockfall.rebuild_ratings", ignore_result=True)
def rebuild_ratings() -> None:
    # A broker in memory means a worker inside the web process, whose games need the interpreter.
    conf = current_app.conf
    embedded = str(conf.broker_url).startswith("memory:") and not conf.task_always_eager
    queueing.run_if_due(in_child=embedded)
