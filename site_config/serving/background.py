"""The site's Celery, inside the web process."""

from blockfall.schedule import HEAVY_QUEUE
from blockfall.serving.background import QUEUES, start_threads
from site_config.celery import app, make_app

__all__ = ["HEAVY_QUEUE", "QUEUES", "app", "start_celery"]


def start_celery() -> None:
    start_threads(make_app)
