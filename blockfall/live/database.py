"""Runs the ORM off the event loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

_P = ParamSpec("_P")
_T = TypeVar("_T")

# Channels would put the queries of every socket in one queue, behind the slowest of them.
_threads = ThreadPoolExecutor(max_workers=4, thread_name_prefix="blockfall-database")


async def query(function: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
    run = DatabaseSyncToAsync(function, thread_sensitive=False, executor=_threads)
    return await run(*args, **kwargs)
