"""A scheduler for Celery beat that goes on when the system's clock is set back."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """Celery's own would wait until the clock has passed each task's last run again."""

    def tick(self, *args: Any, **kwargs: Any) -> float:
        now = self.app.now()
        if ahead := [entry for entry in self.schedule.values() if (entry.last_run_at or now) > now]:
            for entry in ahead:
                entry.last_run_at = now
            self.populate_heap()
        return float(super().tick(*args, **kwargs))
