"""A bounded queue of requests. It lives on the event loop, so waiting takes no thread."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

from blockfall import metrics
from blockfall.sockets import load

# Past this, the request ahead is probably waiting for something other than the interpreter.
LONGEST_ALONE_SECONDS = 2


@dataclass(frozen=True)
class Limits:
    at_once: int
    waiting: int
    seconds: float
    # Whether only one runs while games are held up. The event loop lets go of the interpreter at
    # every write, and waits longer to get it back for each thread that wants it.
    narrows: bool = False


class Queue:
    def __init__(self, name: str, limits: Limits) -> None:
        self.name, self.limits = name, limits
        self.slots = asyncio.Semaphore(limits.at_once)
        self.single_file = asyncio.Lock()
        self.waiting = 0


class Turn:
    """One request's place in a queue, and then its slot."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._loop = asyncio.get_running_loop()
        self._has_slot = self._is_alone = False
        # In processor time, as its thread counts it.
        self.thread_began: float | None = None
        self.cost = 0.0

    async def wait(self, departure: Awaitable[object], seconds: float) -> str | None:
        """None once the turn has come, else why it will not: `full`, `timeout` or `gone`."""
        queue, began = self._queue, monotonic()
        gone = asyncio.ensure_future(departure)
        if queue.waiting >= queue.limits.waiting:
            gone.cancel()
            return "full"
        either = [taken := asyncio.create_task(self.take()), gone]
        queue.waiting += 1
        try:
            with metrics.REQUESTS_WAITING.labels(queue.name).track_inprogress():
                await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            metrics.REQUEST_WAIT.labels(queue.name).observe(monotonic() - began)
            return "gone" if gone.done() else None if taken.done() else "timeout"
        finally:
            queue.waiting -= 1
            for task in either:
                task.cancel()

    async def take(self) -> None:
        await self._queue.slots.acquire()
        self._has_slot = True
        if self._queue.limits.narrows and load.is_lagging():
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_ALONE_SECONDS):
                    self._is_alone = await self._queue.single_file.acquire()

    def end(self) -> None:
        self._let_next_run()
        if self._has_slot:
            self._has_slot = False
            self._queue.slots.release()

    def end_after(self, seconds: float) -> None:
        if seconds:
            self._let_next_run()
            self._loop.call_later(seconds, self.end)
        else:
            self.end()

    def end_from_thread(self) -> None:
        self._loop.call_soon_threadsafe(self.end)

    def _let_next_run(self) -> None:
        if self._is_alone:
            self._is_alone = False
            self._queue.single_file.release()


current_turn: ContextVar[Turn | None] = ContextVar("current_turn", default=None)
