"""Real Celery beat and workers, as threads of the web process."""

import threading

from celery import Celery
from celery.beat import Service

from blockfall.schedule import HEAVY_QUEUE
from site_config.celery import app, make_app

QUEUES = ("celery", HEAVY_QUEUE)


def start_celery() -> None:
    """The threads end with the process: every task is safe to cut short."""
    for queue in QUEUES:
        # A Celery app listens to one choice of queues, so each worker needs its own.
        _start_worker(make_app(), queue)
    beat = Service(app, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=beat.start, name="beat", daemon=True).start()


def _start_worker(worker_app: Celery, queue: str) -> None:
    worker_app.conf.worker_enable_remote_control = False
    worker = worker_app.WorkController(
        hostname=f"{queue}@embedded",
        queues=[queue],
        pool="solo",
        concurrency=1,
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )

    def work() -> None:
        worker_app.set_current()
        worker.start()

    threading.Thread(target=work, name=f"worker-{queue}", daemon=True).start()
