from celery import shared_task

from blockfall.services import sweeping


@shared_task(name="blockfall.sweep", ignore_result=True)
def sweep() -> None:
    sweeping.sweep()
