"""Runs the ORM off the event loop, in queues that keep players from waiting behind a crowd.

Channels would put the queries of every socket in one queue, behind the slowest of them.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from channels.db import database_sync_to_async
from django.db import connection

from blockfall import metrics
from blockfall.web.paths import use_script_prefix

_P = ParamSpec("_P")
_T = TypeVar("_T")


class QueryQueue:
    """Work whose caller is cancelled before it begins, as when its socket closes, is dropped."""

    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=f"blockfall-{name}")
        self._queued_at: dict[object, float] = {}
        self._waits = metrics.QUERY_WAIT.labels(name)
        metrics.QUERIES_WAITING.labels(name).set_function(lambda: len(self._queued_at))

    @property
    def wait_seconds(self) -> float:
        """How long the oldest work has waited to begin."""
        now = time.monotonic()
        return now - min(self._queued_at.copy().values(), default=now)

    async def run(self, function: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        def work() -> _T:
            self._queued_at.pop(ticket, None)
            self._waits.observe(time.monotonic() - queued_at)
            use_script_prefix()
            try:
                return function(*args, **kwargs)
            finally:
                _keep_connection()

        ticket = object()  # Not `work`, which would then refer to itself and outlive the query.
        queued_at = self._queued_at[ticket] = time.monotonic()
        run = database_sync_to_async(work, thread_sensitive=False, executor=self._threads)
        try:
            async with self._turn(asyncio.get_running_loop()):
                return await run()
        finally:
            self._queued_at.pop(ticket, None)

    def _turn(self, loop: object) -> AbstractAsyncContextManager[None]:
        return nullcontext()


class ThrottledQueue(QueryQueue):
    """The event loop hands out each piece of work, so the busier it is, the fewer run.

    The loop lets go of the interpreter at every read and write. Beside threads that always have
    work it must wait for it each time, and a turn that would take 50 ms takes seconds.
    """

    def __init__(self, name: str, threads: int) -> None:
        super().__init__(name, threads)
        self._size = threads
        self._turns: WeakKeyDictionary[object, asyncio.Semaphore] = WeakKeyDictionary()

    def _turn(self, loop: object) -> AbstractAsyncContextManager[None]:
        return self._turns.setdefault(loop, asyncio.Semaphore(self._size))


def _keep_connection() -> None:
    """Without a pool, opening a PostgreSQL connection for each query is too slow for games."""
    if connection.vendor == "postgresql" and not connection.settings_dict["OPTIONS"].get("pool"):
        connection.close_at = None


GAMES = QueryQueue("games", threads=4)  # Rooms, and the sockets that open them.
# Apart, since it is when `GAMES` is stuck that a room must learn that another process is too.
POLLS = QueryQueue("polls", threads=1)
OFFERS = ThrottledQueue("offers", threads=2)  # What a member asks of the lobby.
ROUNDS = QueryQueue("rounds", threads=1)  # The lobby's rounds.
FEEDS = QueryQueue("feeds", threads=1)  # The rounds of arenas and sets.
TABS = ThrottledQueue("tabs", threads=1)  # Opening other sockets, and checking idle ones.
GATE = QueryQueue("gate", threads=8)  # The site's `MAY_PLAY`, which may be slow.
# The log's writer keeps its connection open, and never waits behind a slow query.
WRITER = ThreadPoolExecutor(1, thread_name_prefix="blockfall-writer")
