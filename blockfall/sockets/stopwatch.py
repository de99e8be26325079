"""Notices when this process stood still, and when the clock was set.

It compares the app's clock with the monotonic one. A test's clock that is stopped, or moved ahead
to let time pass, is neither a stall nor a step.
"""

import asyncio
import time
from contextvars import Context

from blockfall import clock, metrics

TICK_MS = 50
# A turn of the event loop that takes longer than this is a stall.
STALL_MS = 250
# The two clocks are read one after the other, so they may differ this much without a step.
STEP_MS = 100
_ROUNDING_MS = 2


class Stopwatch:
    """`ran`, `stalled`, `stepped` and `skipped` are totals in ms, as of the latest `look`."""

    def __init__(self) -> None:
        self.now = self.ran = self.stalled = self.stepped = self.skipped = 0
        self.usual_lag = 0.0
        self._looked_at: int | None = None
        self._ticked_at = self._last_lag = self._counted = 0
        self._ticking: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self._ticking is not None

    @property
    def steady(self) -> int:
        """`now`, had the clock never been set."""
        return self.now - self.stepped

    @property
    def lag(self) -> int:
        """How long a message that is read now may have waited for the event loop."""
        return max(self.ran - self._ticked_at - TICK_MS, self._last_lag)

    @property
    def unattended_ms(self) -> int:
        """How long the event loop has not come round. Any thread may ask."""
        looked_at = self._looked_at
        return _monotonic_ms() - looked_at if self._ticking and looked_at else 0

    def start(self) -> None:
        if self._ticking is None:
            self._looked_at = None
            self.look()
            self._ticked_at, self._counted = self.ran, 0
            self._ticking = asyncio.create_task(self._keep_ticking(), context=Context())

    def stop(self) -> None:
        """With no game on, a slow turn harms nobody, and an idle process should not wake up."""
        if self._ticking:
            self._ticking.cancel()
        self._ticking, self.usual_lag, self._last_lag = None, 0, 0

    def look(self) -> None:
        now, monotonic = clock.now_ms(), _monotonic_ms()
        if self._looked_at is not None:
            passed, real = now - self.now, monotonic - self._looked_at
            real = 0 if clock.is_stopped() else real
            is_running = real > 0 and abs(passed - real) <= _ROUNDING_MS
            if is_running or clock.is_real() or passed < -STEP_MS:
                self.ran += real if passed else 0
                self.stepped += passed - real if abs(passed - real) > STEP_MS else 0
            else:
                self.skipped += passed
        self.now, self._looked_at = now, monotonic
        if (since_tick := self.ran - self._ticked_at) > STALL_MS:
            self.stalled += since_tick - self._counted
            self._counted = since_tick

    def tick(self) -> None:
        """Once for each turn of the loop that was asked for."""
        self.look()
        self._last_lag = max(self.ran - self._ticked_at - TICK_MS, 0)
        self._ticked_at, self._counted = self.ran, 0
        self.usual_lag += (min(self._last_lag, STALL_MS) - self.usual_lag) / 10
        metrics.LOOP_LAG.observe(self._last_lag / 1000)

    async def _keep_ticking(self) -> None:
        while True:
            await asyncio.sleep(TICK_MS / 1000)
            self.tick()


def _monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


stopwatch = Stopwatch()
